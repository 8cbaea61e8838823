"""Every change to an evaluation."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from tewa import __version__
from tewa.accounts.roles import Actor, Right, require, require_own
from tewa.audit.services import record
from tewa.core import limits
from tewa.core.engines import DEFAULT_SLUG
from tewa.core.errors import InputError
from tewa.core.features.catalogue import DEFAULT_CLIMATE
from tewa.core.scoring import check_choices
from tewa.evaluations import jobs
from tewa.evaluations.models import NOTE_LENGTH, Evaluation, Note, Pin, Recomputation
from tewa.evaluations.reading import moment, results_of, scores_of
from tewa.jobs import services as job_services
from tewa.jobs.models import ACTIVE, Job, Status
from tewa.knowledge.reading import current_version
from tewa.scenarios.loading import pinned_annotations
from tewa.scenarios.models import ASSET_FIELDS, Asset, Scenario, TrackData
from tewa.site import storage
from tewa.site.errors import Conflict

SHEETS_KEPT = timedelta(days=1)


@transaction.atomic
def start(
    actor: Actor,
    scenario: Scenario,
    *,
    slugs: Sequence[str] = (),
    assets: Sequence[Asset] = (),
    climate: str = DEFAULT_CLIMATE,
) -> Evaluation:
    """Without `slugs` the default knowledge base; without `assets`, the scenario's."""
    require(actor, Right.ANALYSE, scenario)
    data = _current_data(actor, scenario)
    assets = list(dict.fromkeys(assets or scenario.assets.all()))
    versions = [current_version(slug) for slug in dict.fromkeys(slugs or [DEFAULT_SLUG])]
    _check(data, assets, len(versions), climate)
    evaluation = Evaluation.objects.create(
        scenario=scenario,
        data=data,
        assets=_copies(assets),
        annotations=pinned_annotations(scenario),
        climate=climate,
        program_version=__version__,
        owner=actor.account,
        job=job_services.enqueue(actor, jobs.evaluate, f"Evaluate {scenario}"),
    )
    Pin.objects.bulk_create(
        Pin(evaluation=evaluation, version=version, position=position)
        for position, version in enumerate(versions)
    )
    record(actor, "evaluation.start", evaluation, after=_pinned(evaluation))
    return evaluation


def rerun(actor: Actor, evaluation: Evaluation) -> Evaluation:
    """A new evaluation with the same choices, on today's data, assets and versions."""
    library = Asset.objects.in_bulk([pinned["id"] for pinned in evaluation.assets])
    assets = [library.get(pinned["id"]) or Asset(**pinned) for pinned in evaluation.assets]
    return start(
        actor,
        evaluation.scenario,
        slugs=evaluation.slugs,
        assets=assets,
        climate=evaluation.climate,
    )


@transaction.atomic
def cancel(actor: Actor, evaluation: Evaluation) -> None:
    require_own(actor, Right.ANALYSE, evaluation, evaluation.owner)
    job_services.cancel(actor, evaluation.job)
    storage.remove(evaluation.folder)


@transaction.atomic
def set_archived(actor: Actor, evaluation: Evaluation, archived: bool) -> None:
    require_own(actor, Right.ANALYSE, evaluation, evaluation.owner)
    if Evaluation.objects.filter(pk=evaluation.pk, archived=not archived).update(archived=archived):
        action = "evaluation.archive" if archived else "evaluation.unarchive"
        before, after = {"archived": not archived}, {"archived": archived}
        record(actor, action, evaluation, before=before, after=after)
    evaluation.archived = archived


@transaction.atomic
def purge(actor: Actor, evaluation: Evaluation) -> None:
    require(actor, Right.PURGE, evaluation)
    _still_there(evaluation)
    record(actor, "evaluation.purge", evaluation, before=_pinned(evaluation))
    evaluation.delete()


@transaction.atomic
def recompute(actor: Actor, evaluation: Evaluation) -> Recomputation:
    """Has workers score the pinned inputs again, and compare. One such check runs at a time."""
    require(actor, Right.AUDIT, evaluation)
    _still_there(evaluation)
    evaluation.require_scores()
    if running := evaluation.recomputations.filter(job__status__in=ACTIVE).first():
        return running
    job = job_services.enqueue(
        actor, jobs.recompute, f"Recompute {evaluation}", {"recompute": True}
    )
    record(actor, "evaluation.recompute", evaluation)
    return Recomputation.objects.create(evaluation=evaluation, job=job)


def write_sheet(actor: Actor, evaluation: Evaluation, choices: Mapping[str, str]) -> Job:
    """Has a worker write scores as xlsx, unless one just has. Sheets that are a day old go."""
    require(actor, Right.READ, evaluation)
    scores_of(evaluation, **choices).check_fits(".xlsx")
    with transaction.atomic():
        _still_there(evaluation)
        for old in evaluation.sheets.filter(finished__lt=timezone.now() - SHEETS_KEPT):
            if old.result:
                storage.remove(old.result["name"])
            old.delete()
        payload = {"evaluation": evaluation.pk, "choices": dict(choices)}
        for job in evaluation.sheets.filter(status__in=(*ACTIVE, Status.DONE)):
            if job.payload == payload:
                return job
        return job_services.enqueue(actor, jobs.write_sheet, f"Export {evaluation}", payload)


def add_note(actor: Actor, evaluation: Evaluation, *, at: str, text: str, track: str = "") -> Note:
    require(actor, Right.ANALYSE, evaluation)
    results = results_of(evaluation)
    time = moment(results, at)
    if not results.first <= time <= results.last + results.gap_s:
        raise InputError("that time is outside the scenario", place="at")
    if not 0 < len(text.strip()) <= NOTE_LENGTH:
        raise InputError(f"a note has from 1 to {NOTE_LENGTH:,} characters", place="text")
    if track:
        results.track_number(track)
    fields = {"time": time, "track": track, "text": text.strip()}
    with transaction.atomic():
        _still_there(evaluation)
        note = evaluation.notes.create(**fields, author=actor.account, author_name=actor.username)
        record(actor, "evaluation.add_note", evaluation, after=fields)
    return note


@transaction.atomic
def remove_note(actor: Actor, note: Note) -> None:
    require_own(actor, Right.ANALYSE, note, note.author)
    before = {"time": note.time, "track": note.track, "text": note.text, "by": note.author_name}
    record(actor, "evaluation.remove_note", note.evaluation, before=before)
    note.delete()


def _current_data(actor: Actor, scenario: Scenario) -> TrackData:
    current = Scenario.objects.select_related("data", "job").filter(pk=scenario.pk).first()
    if current is None:
        raise Conflict(f"“{scenario}” has been purged.")
    # A person means the data that is on its way. The system starts demos from their import's end.
    if current.data is None or (current.job.active and actor.account):
        raise Conflict(f"“{scenario}” cannot be evaluated yet: its status is {current.status}.")
    return current.data


def _still_there(evaluation: Evaluation) -> None:
    if not Evaluation.objects.filter(pk=evaluation.pk).exists():
        raise Conflict("This evaluation has been purged.")


def _check(data: TrackData, assets: Sequence[Asset], versions: int, climate: str) -> None:
    check_choices([asset.as_core() for asset in assets], climate, geographic=data.geographic)
    limits.check("assets", len(assets))
    longest = data.targets.aggregate(most=Max("report_count"))["most"]
    limits.check_scores(data.report_count, longest, len(assets) * versions)


def _copies(assets: Sequence[Asset]) -> list[dict[str, Any]]:
    """Scores name their asset, so two of one name are told apart by their ids."""
    names = Counter(asset.name for asset in assets)
    return [
        {"id": asset.pk, **{name: getattr(asset, name) for name in ASSET_FIELDS}}
        | ({"name": f"{asset.name} #{asset.pk}"} if names[asset.name] > 1 else {})
        for asset in assets
    ]


def _pinned(evaluation: Evaluation) -> dict[str, Any]:
    return {
        "data": str(evaluation.data),
        "knowledge_bases": [str(version) for version in evaluation.versions],
        "assets": [asset["name"] for asset in evaluation.assets],
        "annotations": len(evaluation.annotations),
        "climate": evaluation.climate,
        "program_version": evaluation.program_version,
    }
