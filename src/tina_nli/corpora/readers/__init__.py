"""Each kind of file or object as a table of raw cells."""
