"""Corpora that the package composes itself, from smaller pinned or bundled parts."""
