"""Loading NLI models, and running them without padding."""
