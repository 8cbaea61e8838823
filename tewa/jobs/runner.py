"""Takes jobs from the database and runs them."""

import logging
import os
import secrets
import socket
import time

from django.db import close_old_connections, connection, transaction
from django.db.models import F
from django.db.models.functions import Coalesce, Now
from django.utils.module_loading import autodiscover_modules

from tewa.accounts.roles import Refused
from tewa.audit.services import record_refusal
from tewa.jobs import states
from tewa.jobs.handlers import HANDLERS, Run, Superseded
from tewa.jobs.models import Job, Status
from tewa.site import storage
from tewa.site.responses import explain

log = logging.getLogger(__name__)


def worker_name(pid: int) -> str:
    return f"{socket.gethostname()}:{pid}"


def load_handlers() -> None:
    autodiscover_modules("jobs")


def claim() -> Run | None:
    """Takes from the job that has waited longest since it was last served.

    So jobs take turns part by part, and a small one never waits for the whole of a large one.
    """
    waiting = Job.objects.filter(status=Status.QUEUED)
    if not waiting.exists():
        return None
    with transaction.atomic():
        in_turn = waiting.order_by(Coalesce("parent__turn", "turn"), "pk")
        pk = in_turn.values_list("pk", flat=True).first()
        if pk is None:
            return None
        waiting.filter(pk=pk).update(
            status=Status.RUNNING,
            attempt=secrets.token_hex(8),
            attempts=F("attempts") + 1,
            worker=worker_name(os.getpid()),
            heartbeat=Now(),
        )
        job = Job.objects.select_related("started_by").get(pk=pk)
        if job.parent_id:
            Job.objects.filter(pk=job.parent_id).update(turn=Now())
    return Run(job)


def execute(run: Run) -> Exception | None:
    """Runs a claimed job to its end. Returns the error, if the handler crashed."""
    job, started = run.job, time.monotonic()
    try:
        with storage.marked(job.attempt):
            HANDLERS[job.kind].function(run)
        if not run.ended:
            raise RuntimeError("the handler returned without finish, split or ask")
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in polars is no Exception.
        return _handle(run, error)
    else:
        log.info("%s took %.2f s", describe(job), time.monotonic() - started)
    return None


def abandon(run: Run, error: str, *, for_good: bool = False) -> None:
    """Gives up an attempt, and deletes its files."""
    with transaction.atomic():
        if run.owned().exists():
            (states.fail if for_good else states.try_again)(run.job, error)
        elif run.ended or _committed(run.job):
            return
    storage.discard(run.job.attempt)


def describe(job: Job) -> str:
    part = f" part {job.pk}" if job.parent_id else ""
    return f"job {job.parent_id or job.pk}{part} ({job.kind}, attempt {job.attempts})"


def _committed(job: Job) -> bool:
    """A commit can succeed although the connection broke before it was confirmed."""
    mine = Job.objects.filter(pk=job.pk, attempt=job.attempt)
    return mine.filter(status__in=(Status.DONE, Status.NEEDS_INPUT, Status.RUNNING)).exists()


def _handle(run: Run, error: BaseException) -> Exception | None:
    if not connection.in_atomic_block:
        close_old_connections()
    # A purge takes its rows and files from under a handler, which can then fail in any way.
    if isinstance(error, Superseded) or not (run.ended or run.owned().exists()):
        abandon(run, "What it worked on is gone.", for_good=True)
        log.info("%s was cancelled or taken over", describe(run.job))
        return None
    if isinstance(error, Refused):
        record_refusal(error, run.job.kind)
    if isinstance(error, Exception) and (failure := explain(error)):
        log.info("%s failed: %r", describe(run.job), failure.detail)
        abandon(run, failure.detail, for_good=True)
        return None
    log.error("%s crashed", describe(run.job), exc_info=error)
    abandon(run, f"{type(error).__name__}: {str(error).rstrip('.')}.")
    return error if isinstance(error, Exception) else RuntimeError(error)
