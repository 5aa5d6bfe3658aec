"""The NLI-XY probing study."""
