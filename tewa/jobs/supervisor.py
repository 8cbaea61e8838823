"""Keeps a number of worker processes running."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

import tewa
from tewa.jobs import recovery
from tewa.jobs.runner import worker_name

log = logging.getLogger(__name__)

DEFAULT_COUNT = min(max(os.cpu_count() or 1, 2), 4)
STOP_SECONDS = 5
# A worker that cannot start is not tried again faster than this.
RESTART_SECONDS = 1


@contextmanager
def workers(count: int) -> Iterator[None]:
    """Within it SIGTERM, like Ctrl-C, leaves the block, and so stops the workers."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    signal.signal(signal.SIGINT, lambda *_: sys.exit())
    stopping = threading.Event()
    keepers = [threading.Thread(target=_keep_one, args=[stopping]) for _ in range(count)]
    try:
        for keeper in keepers:
            keeper.start()
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def _keep_one(stopping: threading.Event) -> None:
    while not stopping.is_set():
        started = time.monotonic()
        with _spawn() as process:
            while process.poll() is None and not stopping.wait(0.1):
                pass
            _stop(process)
        if process.returncode:
            _recover(process, blameless=stopping.is_set())
        stopping.wait(started + RESTART_SECONDS - time.monotonic())


def _spawn() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-m", "tewa", "worker", "--supervised"],
        stdin=subprocess.PIPE,
        # `-m` looks in the working folder first, so that must be where this very copy is.
        cwd=Path(tewa.__file__).parents[1],
        env=os.environ | {"TEWA_DATA_DIR": str(settings.DATA_DIR)},
    )


def _stop(process: subprocess.Popen[bytes]) -> None:
    try:
        process.communicate(timeout=STOP_SECONDS)  # Closing its input tells it to stop.
    except subprocess.TimeoutExpired:
        process.kill()


def _recover(process: subprocess.Popen[bytes], *, blameless: bool) -> None:
    code = process.returncode
    how = f"was ended by signal {-code}" if code < 0 else f"exited with code {code}"
    if not blameless:
        log.warning("Worker %d %s", process.pid, how)
    try:
        recovery.requeue_from(worker_name(process.pid), f"Its worker {how}.", blameless=blameless)
    except DatabaseError as error:
        log.warning("Its job will be put back when its silence is noticed: %s", error)
    finally:
        connection.close()
