"""What an app writes to have work done. Workers import each app's `jobs` module.

    @handler("scenarios.import")
    def import_files(run: Run) -> None:
        run.progress(0.2, "Reading")
        stored = storage.save(...)
        with run.finish():
            ...  # every database write

A handler may run more than once, and even twice at a time. So it writes rows only inside
`finish`, `split` or `ask`, exactly one of which ends it. Each is a transaction that only the
attempt which still owns the job can enter. Files saved by any other attempt are deleted.
"""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from tewa.jobs import states
from tewa.jobs.models import Job, Status
from tewa.site.database import storable

PROGRESS_INTERVAL_SECONDS = 0.25


class Superseded(BaseException):
    """The job was cancelled, purged or given to another worker. Like an interrupt, it passes
    through `except Exception`."""


@dataclass(frozen=True)
class Handler:
    name: str
    function: Callable[["Run"], None]


HANDLERS: dict[str, Handler] = {}


def handler(name: str) -> Callable[[Callable[["Run"], None]], Handler]:
    """The name is stored with each job, so it stays the same from release to release."""

    def register(function: Callable[[Run], None]) -> Handler:
        HANDLERS[name] = Handler(name, function)
        return HANDLERS[name]

    return register


class Run:
    """One attempt at a job."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.payload: dict[str, Any] = job.payload
        self.actor = job.actor
        self.ended = False
        self._reported = time.monotonic()

    @property
    def results(self) -> list[Any]:
        """In a finishing step, what each part passed to `finish`, in the parts' order."""
        parts = Job.objects.filter(parent=self.job.parent_id, pk__lt=self.job.pk)
        return list(parts.order_by("pk").values_list("result", flat=True))

    def progress(self, fraction: float, stage: str = "") -> None:
        """Cheap enough to call often. It is also where a cancelled job stops."""
        if time.monotonic() - self._reported < PROGRESS_INTERVAL_SECONDS:
            return
        self._reported = time.monotonic()
        if not self.owned().update(progress=min(max(fraction, 0), 1), stage=storable(stage)):
            raise Superseded

    @contextmanager
    def finish(self, result: Any = None) -> Iterator[None]:
        with self._ending():
            yield
            states.complete(self.job, result)

    @contextmanager
    def split(
        self, part: Handler, payloads: Sequence[Mapping[str, Any]], *, then: Handler
    ) -> Iterator[None]:
        """Has any workers run `part` on each payload, and `then` once all are done.

        Parts get this job's payload with their own laid over it, and `then` gets this job's.
        """
        assert self.job.parent_id is None, "A part cannot be split."
        with self._ending():
            yield
            self.job.then = then.name
            self.owned().update(then=then.name, heartbeat=None, progress=0, stage="")
            states.add_parts(self.job, part.name if payloads else then.name, payloads or [{}])

    @contextmanager
    def ask(self, question: Any) -> Iterator[None]:
        """Waits as `needs_input` until `services.resume` brings the answer."""
        assert self.job.parent_id is None, "A part cannot ask."
        with self._ending():
            yield
            self.owned().update(status=Status.NEEDS_INPUT, question=question, heartbeat=None)

    def beat(self) -> bool:
        return bool(self.owned().update(heartbeat=Now()))

    def owned(self) -> QuerySet[Job]:
        return Job.objects.filter(
            pk=self.job.pk, attempt=self.job.attempt, status=Status.RUNNING, heartbeat__isnull=False
        )

    @contextmanager
    def _ending(self) -> Iterator[None]:
        with transaction.atomic():
            if not self.beat():
                raise Superseded
            yield
        self.ended = True
