"""Evaluates the demos, so that a result is waiting after the first sign-in."""
