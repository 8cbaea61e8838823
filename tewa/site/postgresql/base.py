from typing import Any

from django.db.backends.postgresql import base

WRITE_LOCK = int.from_bytes(b"tewa")


class DatabaseWrapper(base.DatabaseWrapper):
    """Every transaction waits for the one before, as SQLite's IMMEDIATE ones do.

    So on both databases what a service reads in its transaction stays true until it commits, and
    none can deadlock. Reading outside a transaction waits for nothing.
    """

    def _set_autocommit(self, autocommit: bool) -> None:
        backend: Any = super()
        backend._set_autocommit(autocommit)
        if not autocommit:
            with self.wrap_database_errors:
                # The time-out frees the lock if the machine that holds it freezes or is cut off.
                self.connection.execute(
                    "SELECT set_config('idle_in_transaction_session_timeout', '30s', true),"
                    f" pg_advisory_xact_lock({WRITE_LOCK})"
                )
