"""The history of who did what, in a hash chain."""
