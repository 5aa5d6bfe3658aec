"""Whole jobs, which join the parts: each backs one command and can be called from Python."""
