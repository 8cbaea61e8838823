"""What SQLite and PostgreSQL do differently."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection
from django.db.models import Model


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads the database as it stood at the first query within, and holds up no writer."""
    isolation = "ISOLATION LEVEL REPEATABLE READ" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {isolation}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def last_id(table: str) -> int:
    """The highest id that the table has given out, even if that row is gone."""
    query = {
        "postgresql": "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))",
        "sqlite": "SELECT max(seq) FROM sqlite_sequence WHERE name = %s",
    }
    with connection.cursor() as cursor:
        cursor.execute(query[connection.vendor], [table])
        return cursor.fetchone()[0] or 0


def set_last_id(table: str, value: int) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, value])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, value])


def distinct(model: type[Model], column: str) -> list[str]:
    """An indexed column's values in order, without the blank one.

    It jumps from each to the next, where either database's DISTINCT would read the whole index.
    """
    table, column = map(connection.ops.quote_name, (model._meta.db_table, column))
    after = f"SELECT min({column}) FROM {table} WHERE {column} >"
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH RECURSIVE found(value) AS ({after} '' UNION ALL"
            f" SELECT ({after} value) FROM found WHERE value IS NOT NULL)"
            " SELECT value FROM found WHERE value IS NOT NULL"
        )
        return [value for (value,) in cursor.fetchall()]


def storable(text: str) -> str:
    """Spells out NUL and lone surrogates, which a database's text cannot hold."""
    return text.replace("\0", "\\0").encode(errors="backslashreplace").decode()
