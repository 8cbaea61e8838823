"""Puts back the work of workers that have gone."""

import logging
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Expression, F, Q, QuerySet
from django.db.models.functions import Now

from tewa.jobs import states
from tewa.jobs.models import Job, Status, Worker
from tewa.jobs.runner import describe
from tewa.site import storage

log = logging.getLogger(__name__)


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(heartbeat__gte=_silence_began())


def requeue_silent() -> None:
    silent = Q(heartbeat__lt=_silence_began())
    _requeue(silent, "Its worker stopped answering.")
    if Worker.objects.filter(silent).exists():
        Worker.objects.filter(silent).delete()


def requeue_from(worker: str, why: str, *, blameless: bool = False) -> None:
    """For a worker known to have gone. An orderly stop does not use up an attempt."""
    _requeue(Q(worker=worker), why, blameless)
    Worker.objects.filter(name=worker).delete()


def _requeue(which: Q, why: str, blameless: bool = False) -> None:
    lost = Job.objects.filter(which, status=Status.RUNNING, heartbeat__isnull=False)
    if not lost.exists():
        return
    with transaction.atomic():
        if blameless:
            lost.update(attempts=F("attempts") - 1)
        jobs = list(lost)
        for job in jobs:
            log.warning("%s: %s", describe(job), why)
            states.try_again(job, why)
    for job in jobs:
        storage.discard(job.attempt)


def _silence_began() -> Expression:
    return Now() - timedelta(seconds=settings.JOB_SILENCE_SECONDS)
