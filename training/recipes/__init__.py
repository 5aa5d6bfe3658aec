"""Training recipes, which ship with the package."""
