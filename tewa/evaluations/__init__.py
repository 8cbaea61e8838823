"""Evaluations: scoring a scenario with pinned inputs, and the workspace that shows the scores."""
