"""Benchmarks, what a model answers on them, and its scores. No model is loaded here."""
