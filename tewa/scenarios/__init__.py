"""Scenarios and defended assets: what an evaluation starts from."""
