"""Everything that computes: plain Python on numpy and polars, with no Django and no Celery."""
