"""Synthetic tracks: flights along waypoints, labelled exercises and the demos."""
