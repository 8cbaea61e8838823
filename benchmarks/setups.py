"""The two ways to run an installation."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryDirectory

from tests.support.installation import Installation
from tests.support.services import Postgres, Redis

SETUPS = ("embedded", "PostgreSQL and Redis")


@contextmanager
def installation(setup: str, **variables: str) -> Iterator[Installation]:
    with ExitStack() as stack:
        if setup != "embedded":
            variables["TEWA_DATABASE_URL"] = stack.enter_context(Postgres()).new_database()
            variables["TEWA_BROKER_URL"] = stack.enter_context(Redis()).url
        folder = stack.enter_context(TemporaryDirectory())
        yield stack.enter_context(Installation(folder, **variables))
