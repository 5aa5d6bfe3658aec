"""The catalogue, readers for users' files and objects, and the one policy on splits."""
