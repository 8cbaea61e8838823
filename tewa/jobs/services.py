"""Starting, resuming and cancelling jobs."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models.functions import Now

from tewa.accounts.roles import Actor, Right, require_own
from tewa.audit.services import record
from tewa.jobs import states
from tewa.jobs.handlers import Handler
from tewa.jobs.models import ACTIVE, UNFINISHED, Job, Status
from tewa.site.errors import Conflict


def enqueue(
    actor: Actor, handler: Handler, title: str, payload: Mapping[str, Any] | None = None
) -> Job:
    """For the transaction of a service, which has checked the role and records the event."""
    job = Job.objects.create(
        kind=handler.name,
        title=title,
        payload=dict(payload or {}),
        started_by=actor.account,
        actor_name=actor.username,
    )
    states.announce()
    return job


@transaction.atomic
def resume(actor: Actor, job: Job, payload: Mapping[str, Any] | None = None) -> None:
    """Runs a job that is at rest again from its start, with `payload` laid over its own.

    It is now the actor's. The calling service checks the role and records the event.
    """
    job.refresh_from_db()
    if job.status in ACTIVE:
        raise Conflict(f"“{job}” is already {job.status}.")
    job.parts.all().delete()
    Job.objects.filter(pk=job.pk).update(
        status=Status.QUEUED,
        payload={**job.payload, **(payload or {})},
        started_by=actor.account,
        actor_name=actor.username,
        attempts=0,
        progress=0,
        stage="",
        error="",
        then="",
        question=None,
        result=None,
        finished=None,
        turn=Now(),
    )
    job.refresh_from_db()
    states.announce()


@transaction.atomic
def cancel(actor: Actor, job: Job) -> None:
    require_own(actor, Right.ANALYSE, job, job.started_by)
    job.refresh_from_db()
    before = job.status
    if before not in UNFINISHED:
        raise Conflict(f"“{job}” has already ended: its status is {before}.")
    states.stop(job, Status.CANCELLED)
    job.refresh_from_db()
    record(actor, "job.cancel", job, before={"status": before}, after={"status": job.status})
