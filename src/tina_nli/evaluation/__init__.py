"""Evaluating and auditing models, and the audit's page."""
