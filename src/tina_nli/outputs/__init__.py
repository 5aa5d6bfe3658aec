"""Output folders, and the record in each of how it was made."""
