"""One Celery worker process.

It runs the solo pool under our own supervisor. polars hangs in a forked child, and a prefork
child that is killed while idle takes the pool's queue lock with it.
"""

import faulthandler
import logging
import os
import signal
import sys
import threading
import time
from typing import NoReturn

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import close_old_connections, connection
from django.db.models.functions import Now

from tewa.jobs import broker, recovery, runner
from tewa.jobs.handlers import Run
from tewa.jobs.models import Job, Status, Worker
from tewa.site.celery import TASK, app

log = logging.getLogger(__name__)

# How long a job that has been cancelled may take to notice, before its process is replaced.
GRACE_SECONDS = 10


class Process:
    """The main thread works. A second beats for it, and looks after what others have dropped."""

    def __init__(self) -> None:
        self.name = runner.worker_name(os.getpid())
        self.stopping = threading.Event()
        self.current: tuple[Run, float] | None = None
        self.last_owned = 0.0

    def start(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the supervisor's to act on.
        signal.signal(signal.SIGTERM, lambda *_: self.stopping.set())
        threading.Thread(target=self._watch_supervisor, daemon=True).start()
        runner.load_handlers()

        def work() -> None:
            self.work()

        app.task(name=TASK)(work)
        threading.Thread(target=self._keep, daemon=True).start()
        app.WorkController(
            hostname=self.name.replace(":", "."),
            pool_cls="solo",
            concurrency=1,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        ).start()

    def work(self) -> None:
        close_old_connections()
        while not self.stopping.is_set() and (run := runner.claim()):
            self.last_owned = time.monotonic()
            self.current = run, self.last_owned
            # This needs no GIL, so it ends even a job that has starved the second thread.
            limit = settings.JOB_TIME_LIMIT_SECONDS + settings.JOB_SILENCE_SECONDS
            faulthandler.dump_traceback_later(limit, exit=True)
            try:
                runner.execute(run)
            finally:
                faulthandler.cancel_dump_traceback_later()
                self.current = None

    def _watch_supervisor(self) -> None:
        # The pipe closes however the supervisor ends, even by SIGKILL.
        os.read(sys.stdin.fileno(), 1)
        self.stopping.set()
        time.sleep(GRACE_SECONDS)
        os._exit(1)

    def _keep(self) -> None:
        while not self.stopping.is_set():
            try:
                self._beat()
            except Exception as error:
                level = logging.WARNING if isinstance(error, DatabaseError) else logging.ERROR
                log.log(level, "A heartbeat failed: %s", error, exc_info=level == logging.ERROR)
                connection.close()
            self.stopping.wait(settings.JOB_HEARTBEAT_SECONDS)
        self._leave("Its worker was stopped.", blameless=True)

    def _beat(self) -> None:
        if current := self.current:
            self._supervise(*current)
        if not Worker.objects.filter(name=self.name).update(heartbeat=Now()):
            Worker.objects.create(name=self.name, heartbeat=Now())
        recovery.requeue_silent()
        if not self.current and Job.objects.filter(status=Status.QUEUED).exists():
            broker.wake()

    def _supervise(self, run: Run, started: float) -> None:
        limit = settings.JOB_TIME_LIMIT_SECONDS
        if time.monotonic() - started > limit:
            self._leave(f"It ran past the time limit of {limit:g} s.")
        if run.beat():
            self.last_owned = time.monotonic()
        elif time.monotonic() - self.last_owned > GRACE_SECONDS and not run.ended:
            log.warning("%s is no longer wanted, and does not stop", runner.describe(run.job))
            runner.abandon(run, "It did not stop.")
            self._leave("Its worker was replaced.", blameless=True)

    def _leave(self, why: str, *, blameless: bool = False) -> NoReturn:
        self.stopping.set()
        try:
            recovery.requeue_from(self.name, why, blameless=blameless)
        finally:
            # Nothing gentler stops a thread that is deep in numpy or polars.
            os._exit(0)
