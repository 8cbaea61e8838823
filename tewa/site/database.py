"""What SQLite and PostgreSQL do differently."""

from django.db import connection

_WRITE_LOCK = int.from_bytes(b"tewa")


def take_turn() -> None:
    """Holds off all other transactions that call this, until the present one ends.

    SQLite does so by itself, since every transaction begins IMMEDIATE.
    """
    assert connection.in_atomic_block
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_WRITE_LOCK])


def storable(text: str) -> str:
    """Spells out NUL and lone surrogates, which a database's text cannot hold."""
    return text.replace("\0", "\\0").encode(errors="backslashreplace").decode()
