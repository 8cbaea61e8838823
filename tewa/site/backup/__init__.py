"""Saving a whole installation to one file, and loading it into another."""
