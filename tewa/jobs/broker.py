"""Wakes workers. A message names no job, so it does no harm if it is lost or comes twice."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tewa.site.celery import TASK, app

log = logging.getLogger(__name__)


def wake(count: int = 1) -> None:
    try:
        with _connection() as connection:
            for _ in range(count):
                app.send_task(TASK, connection=connection, retry=False, ignore_result=True)
    except Exception as error:
        log.warning("The broker cannot be reached; jobs wait until it is back: %s", error)


def reachable() -> bool:
    try:
        with _connection() as connection:
            app.amqp.queues[app.conf.task_default_queue](connection.default_channel).declare()
    except Exception:
        return False
    return True


@contextmanager
def _connection() -> Iterator[Any]:
    with app.connection_for_write(transport_options={"max_retries": 0}) as connection:
        yield connection
