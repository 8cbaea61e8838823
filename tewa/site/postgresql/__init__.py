"""Django's PostgreSQL backend, with transactions that take turns."""
