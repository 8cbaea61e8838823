"""Stores a revision's result, and reads it back."""

import json
from collections.abc import Mapping
from typing import Any

from tewa.audit.services import record
from tewa.core.errors import InputError
from tewa.jobs.handlers import Run
from tewa.site import storage
from tewa.site.errors import Conflict
from tewa.studies.models import Revision, Study

FORMAT_VERSION = 1


def save_result(study: Study, result: Mapping[str, Any]) -> storage.Stored:
    return storage.save_chunks(
        study.folder, ".json", [json.dumps(result, allow_nan=False).encode()]
    )


def publish(run: Run, revision: Revision, headline: str, files: dict[str, storage.Stored]) -> None:
    """Makes it the study's current revision. For the block that finishes its job."""
    revision.number = revision.study.revisions.exclude(number=None).count() + 1
    revision.headline, revision.files, revision.format_version = headline, files, FORMAT_VERSION
    revision.save()
    Study.objects.filter(pk=revision.study_id).update(current=revision)
    after = {"revision": revision.number, "result": headline}
    record(run.actor, "study.finish", revision.study, after=after)


def revision_of(study: Study, number: int | None = None, kind: str | None = None) -> Revision:
    """The revision with that number, or the current one, of a study that must be of that kind."""
    if kind not in (None, study.kind):
        raise InputError(f"“{study}” is not a {Study.Kind(kind).label.lower()} study.")
    if study.current is None:
        raise Conflict(f"“{study}” has no result yet: its status is {study.job.status}.")
    revision = study.current if number is None else study.revisions.filter(number=number).first()
    if revision is None:
        raise InputError(f"“{study}” has no revision {number}.")
    if (revision.format_version or 0) > FORMAT_VERSION:
        raise InputError(f"“{study}” was stored by a later release; upgrade TEWA to read it.")
    return revision


def result_of(revision: Revision) -> dict[str, Any]:
    result: dict[str, Any] = json.loads(storage.path(revision.files["result"]).read_bytes())
    return result
