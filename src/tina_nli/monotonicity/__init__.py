"""The NLI-XY paper: its datasets as folders, and its probing study."""
