"""What analysts say about a scenario's targets."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from django.db import transaction

from tewa.accounts.roles import Actor, Right, require
from tewa.audit.services import record
from tewa.core.errors import InputError
from tewa.core.features.columns import Value
from tewa.core.tables.questions import Answers
from tewa.core.tables.times import iso
from tewa.core.tracks import annotations as core
from tewa.core.tracks.crop import moment
from tewa.scenarios.loading import load_columns, span_of
from tewa.scenarios.models import Annotation, Scenario, TrackData
from tewa.scenarios.services.turns import reread

IDS_IN_A_QUERY = 10_000


def annotate(
    actor: Actor,
    scenario: Scenario,
    tracks: Sequence[str],
    field: str,
    value: Value,
    start: str | None = None,
) -> list[Annotation]:
    """Says one thing of one or many targets, throughout or from `start` on."""
    data = _data(actor, scenario)
    known = set(data.targets.values_list("track", flat=True))
    for track in tracks:
        if track not in known:
            raise InputError(f"there is no target {track!r}", source=scenario.name)
    value = core.parse_value(field, value)
    time = moment(start, span_of(data)) if start else None
    if time is not None and time > data.last_time:
        ends = _when(data.last_time, data)
        raise InputError(f"{start!r} is after the scenario's end, {ends}, so nothing would change")
    return _keep(actor, data, [core.Annotation(track, field, value, time) for track in tracks])


def annotate_from_table(
    actor: Actor, scenario: Scenario, path: Path, source: str, answers: Answers
) -> list[Annotation]:
    data = _data(actor, scenario)
    read = core.read_annotations(path, load_columns(data, "label"), source=source, answers=answers)
    return _keep(actor, data, read, reason=f"From the table {source}")


def identify_sides(
    actor: Actor, scenario: Scenario, identities: Mapping[str, str]
) -> list[Annotation]:
    data = _data(actor, scenario)
    found = core.side_annotations(load_columns(data, "side"), identities)
    reason = "; ".join(f"side {side} is {identity}" for side, identity in identities.items())
    return _keep(actor, data, found, reason=reason)


@transaction.atomic
def remove(actor: Actor, annotation: Annotation) -> None:
    data = _data(actor, annotation.scenario)
    reread(annotation)
    _withdraw(actor, data, [annotation])


@transaction.atomic
def clear(actor: Actor, scenario: Scenario, tracks: Sequence[str], field: str) -> None:
    """Takes back all that was said of those targets' `field`."""
    data = _data(actor, scenario)
    reread(scenario)
    chosen = set(tracks)
    found = [each for each in scenario.annotations.filter(field=field) if each.track in chosen]
    if not found:
        raise InputError(f"none of these targets has an annotation of {field}")
    _withdraw(actor, data, found)


def _withdraw(actor: Actor, data: TrackData, annotations: Sequence[Annotation]) -> None:
    changes = [{"cell": _cell(a, data), "before": _said(a), "after": None} for a in annotations]
    record(actor, "annotation.delete", data.scenario, after={"changes": changes})
    _delete([each.pk for each in annotations])


def _delete(ids: Sequence[int]) -> None:
    for first in range(0, len(ids), IDS_IN_A_QUERY):
        Annotation.objects.filter(pk__in=ids[first : first + IDS_IN_A_QUERY]).delete()


def _data(actor: Actor, scenario: Scenario) -> TrackData:
    require(actor, Right.ANALYSE, scenario)
    return scenario.imported()


@transaction.atomic
def _keep(
    actor: Actor, data: TrackData, wanted: Sequence[core.Annotation], reason: str = ""
) -> list[Annotation]:
    """Each replaces any earlier one of the same target, field and start."""
    scenario = data.scenario
    reread(scenario)
    if not wanted:
        raise InputError("nothing was given to set")
    old = {_key(each): each for each in scenario.annotations.all()}
    new = {
        _key(each): Annotation(scenario=scenario, author=actor.username, **vars(each))
        for each in wanted
    }
    changes = [
        {"cell": _cell(each, data), "before": _said(old.get(key)), "after": _said(each)}
        for key, each in new.items()
    ]
    _delete([old[key].pk for key in new if key in old])
    record(actor, "annotation.set", scenario, after={"changes": changes}, reason=reason)
    return Annotation.objects.bulk_create(new.values())


def _key(annotation: Annotation | core.Annotation) -> tuple[str, str, float | None]:
    return annotation.track, annotation.field, annotation.start


def _cell(annotation: Annotation, data: TrackData) -> str:
    since = "" if annotation.start is None else f" from {_when(annotation.start, data)}"
    return f"{annotation}{since}"


def _said(annotation: Annotation | None) -> Value:
    if annotation is None:
        return None
    return "unknown" if annotation.value is None else annotation.value


def _when(time: float, data: TrackData) -> str:
    return iso(time) if data.dated else f"{time:.10g} s"
