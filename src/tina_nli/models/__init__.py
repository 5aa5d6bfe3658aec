"""Loading NLI models, knowing their labels by name, and running them."""
