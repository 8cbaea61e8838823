"""How a job's row moves from state to state. Callers are in a transaction."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now

from tewa.audit.services import record
from tewa.jobs.models import UNFINISHED, Job, Status, Worker
from tewa.site.database import storable


def announce(count: int = 1) -> None:
    """Wakes workers once the transaction is committed."""
    # Imported here, so that commands which start no job do not wait for Celery to load.
    from tewa.jobs.broker import wake

    if count:
        transaction.on_commit(lambda: wake(count))


def add_parts(parent: Job, kind: str, payloads: Sequence[Mapping[str, Any]]) -> None:
    Job.objects.bulk_create(
        Job(
            parent=parent,
            kind=kind,
            title=parent.title,
            payload={**parent.payload, **payload},
            started_by_id=parent.started_by_id,
            actor_name=parent.actor_name,
        )
        for payload in payloads
    )
    # The worker that is adding them goes straight on to take one.
    announce(max(min(len(payloads), Worker.objects.count()) - 1, 0))


def complete(job: Job, result: Any) -> None:
    done = {"status": Status.DONE, "progress": 1, "stage": "", "error": "", "finished": Now()}
    Job.objects.filter(pk=job.pk).update(result=result, heartbeat=None, **done)
    if job.parent_id is None:
        return
    parent = Job.objects.get(pk=job.parent_id)
    if job.kind == parent.then:
        Job.objects.filter(pk=parent.pk).update(result=result, **done)
        return
    total, ready = parent.parts.count(), parent.parts.filter(status=Status.DONE).count()
    Job.objects.filter(pk=parent.pk).update(
        progress=ready / (total + 1), stage=f"{ready} of {total} parts done"
    )
    if ready == total:
        add_parts(parent, parent.then, [{}])


def stop(job: Job, status: Status, error: str = "") -> None:
    """Ends the whole job that `job` is, or is a part of."""
    whole = job.parent_id or job.pk
    Job.objects.filter(Q(pk=whole) | Q(parent=whole), status__in=UNFINISHED).update(
        status=status, error=storable(error), stage="", heartbeat=None, finished=Now()
    )


def fail(job: Job, error: str) -> None:
    stop(job, Status.FAILED, error)
    record(job.actor, "job.fail", job.parent or job, reason=error)


def try_again(job: Job, error: str) -> None:
    """After a crash, an overrun or a lost worker."""
    if job.attempts >= settings.JOB_ATTEMPTS:
        fail(job, f"{error} Gave up after {job.attempts} attempts.")
        return
    Job.objects.filter(pk=job.pk).update(
        status=Status.QUEUED, error=storable(error), heartbeat=None, turn=Now(), progress=0
    )
    announce()
