"""Faster routes to a model's own logits. `forward.py` checks each before it is used."""
