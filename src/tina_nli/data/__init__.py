"""Corpora, users' files, and the augmented datasets made from them."""
