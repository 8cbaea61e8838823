"""The broker that needs no server: kombu's SQLAlchemy transport, on a SQLite file of its own.

Its messages only wake workers, so the file is disposable: it is made anew if lost or damaged.
"""

import time
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import sqlalchemy as stock
from kombu.transport.sqlalchemy.models import metadata
from sqlalchemy import URL, create_engine
from sqlalchemy.exc import DatabaseError, OperationalError
from sqlalchemy.orm import sessionmaker
from sqlalchemy.pool import NullPool

from tewa.site.state import private_file

# Two writes closer together than this may leave the file with the same modification time.
CLOCK_TICK_NS = 50_000_000
FULL_POLL_SECONDS = 2


class Channel(stock.Channel):
    _empty_as_of: tuple[int, float] | None = None

    def __init__(self, connection: Any, **options: Any) -> None:
        super().__init__(connection, **options)  # type: ignore[no-untyped-call]
        # Celery backs off only from a failure to connect, so the file is opened at once.
        self._session = self._open()[1]()

    @property
    def file(self) -> Path:
        return Path(self.connection.client.transport_options["file"])

    def _open(self) -> tuple[Any, Any]:
        if self.file not in self._engines:
            # With no pool, no process goes on reading a file that has been replaced.
            engine = create_engine(
                URL.create("sqlite", database=str(self.file)),
                poolclass=NullPool,
                connect_args={"timeout": 2},
            )
            self._engines[self.file] = engine, sessionmaker(bind=engine)
        engine, session = self._engines[self.file]
        private_file(self.file)
        try:
            metadata.create_all(engine)
        except OperationalError:
            raise
        except DatabaseError:
            self.file.unlink(missing_ok=True)
            private_file(self.file)
            metadata.create_all(engine)
        return engine, session

    def _get(self, queue: str, timeout: Any = None) -> Any:
        # Looking at the file's time costs a hundredth of a query, which allows a quick poll.
        state = (private_file(self.file).stat().st_mtime_ns, time.time() // FULL_POLL_SECONDS)
        if state == self._empty_as_of:
            raise Empty
        settled = time.time_ns() - state[0] > CLOCK_TICK_NS
        try:
            return super()._get(queue)  # type: ignore[no-untyped-call]
        except Empty:
            self._empty_as_of = state if settled else None
            raise

    def _put(self, queue: str, payload: Any, **options: Any) -> None:  # type: ignore[override]
        # The stock transport keeps delivered messages for ever.
        self.session.query(self.message_cls).filter_by(visible=False).delete()
        super()._put(queue, payload, **options)  # type: ignore[no-untyped-call]


class Transport(stock.Transport):
    Channel = Channel
    polling_interval = 0.01
    connection_errors: Any = (DatabaseError,)
