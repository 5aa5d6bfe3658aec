"""One `datasets` builder for each published dataset."""
