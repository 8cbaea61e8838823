"""Entropy-minimum rule learning (Kim): a labelled table in, a `rules` knowledge base out."""
