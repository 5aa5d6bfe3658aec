"""Rows derived by negation, kept clear of evaluation rows, and the datasets built of them."""
