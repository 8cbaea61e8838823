"""What an analyst says about targets, laid over what the file says."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from math import inf
from pathlib import Path

import polars as pl

from tewa.core.errors import InputError
from tewa.core.features.columns import Value
from tewa.core.tables import NeedsInput, Table, cells, read_table
from tewa.core.tables.header import key
from tewa.core.tables.questions import Answers, about_tables
from tewa.core.tracks import timing
from tewa.core.tracks.base import Tracks
from tewa.core.tracks.crop import on_clock
from tewa.core.tracks.cues import FIELDS, dtype_of, parse_value
from tewa.core.tracks.mapping import Mapping as ColumnMapping
from tewa.core.tracks.names import CUE_FIELDS, TIME, TRACK, Field, Vocabulary

__all__ = [
    "FIELDS",
    "Annotation",
    "annotate",
    "parse_value",
    "read_annotations",
    "side_annotations",
    "sides",
]

ANNOTATION_WORDS = Vocabulary(
    {
        "track": Field(f"{TRACK.synonyms}|label"),
        "time": Field(f"start from since starttime fromtime validfrom|{TIME.synonyms}", "time"),
        **CUE_FIELDS,
    }
)


@dataclass(frozen=True)
class Annotation:
    """`field` has `value` from `start` (the tracks' seconds) on, or throughout. None is unknown."""

    track: str
    field: str
    value: Value
    start: float | None = None


def annotate(tracks: Tracks, annotations: Iterable[Annotation]) -> Tracks:
    """At each time the annotation with the latest start holds; of equals, the later in the list."""
    by_field: dict[str, dict[tuple[str, float], Value]] = {}
    for each in annotations:
        start = -inf if each.start is None else float(each.start)
        value = parse_value(each.field, each.value)
        by_field.setdefault(each.field, {})[each.track, start] = value
    reports = tracks.reports
    for field, settings in by_field.items():
        ordered = sorted(settings)
        changes = pl.DataFrame(
            {
                "track": pl.Series([track for track, _ in ordered], dtype=reports["track"].dtype),
                "start": pl.Series([start for _, start in ordered], dtype=pl.Float64),
                "value": pl.Series([settings[each] for each in ordered], dtype=dtype_of(field)),
            }
        )
        held = reports.select("track", "time").join_asof(
            changes, left_on="time", right_on="start", by="track", check_sortedness=False
        )
        column = held["value"]
        if field in reports.columns:
            column = column.zip_with(held["start"].is_not_null(), reports[field].cast(column.dtype))
        reports = reports.with_columns(column.alias(field))
    return replace(tracks, reports=reports)


def sides(tracks: Tracks) -> dict[str, list[str]]:
    """The targets on each side that the recording names."""
    found: dict[str, list[str]] = {}
    for track, side, _ in _side_changes(tracks):
        if side is not None:
            found.setdefault(side, []).append(track)
    return {side: sorted(set(found[side])) for side in sorted(found)}


def side_annotations(tracks: Tracks, identities: Mapping[str, str | None]) -> list[Annotation]:
    """An identity for each target on those sides, from the time that it joins one."""
    known = sides(tracks)
    for name in identities:
        if name not in known:
            raise InputError(f"there is no side {name!r}; there is {', '.join(known) or 'none'}")
    annotations: list[Annotation] = []
    mapped: set[str] = set()
    for track, side, start in _side_changes(tracks):
        if side in identities or track in mapped:
            identity = parse_value("identity", identities.get(side or ""))
            annotations.append(Annotation(track, "identity", identity, start))
            mapped.add(track)
    return annotations


def _side_changes(tracks: Tracks) -> list[tuple[str, str | None, float | None]]:
    if "side" not in tracks.reports.columns:
        return []
    first = pl.col("track").ne_missing(pl.col("track").shift())
    changes = tracks.reports.select("track", "side", start=pl.when(~first).then("time")).filter(
        first | pl.col("side").ne_missing(pl.col("side").shift())
    )
    return changes.with_columns(pl.col("side").cast(pl.String)).rows()


def read_annotations(
    path: str | Path, tracks: Tracks, *, source: str | None = None, answers: Answers | None = None
) -> list[Annotation]:
    """A row per target and start, with a column per field. An empty cell changes nothing."""
    general = about_tables(answers)
    table = read_table(path, source=source, expects=ANNOTATION_WORDS.expects, answers=general)
    mapping = ColumnMapping(table, ANNOTATION_WORDS)
    for name in list(mapping.open):
        mapping.choose(name)
    fields = [field for field in FIELDS if field in mapping.columns]
    if mapping.questions or "track" not in mapping.columns or not fields:
        raise table.error(
            f"it needs one column track, maybe a column start, and one each for any of "
            f"{', '.join(FIELDS)}; it has {', '.join(table.frame.columns[:12])}"
        )
    for column in mapping.unused():
        if meant := get_close_matches(
            key(column), sorted({*FIELDS, "start"} - set(fields)), 1, 0.8
        ):
            raise table.error(f"there is no such field; is it {meant[0]}?", column=column)
    targets = _targets(table, mapping.columns["track"], tracks)
    starts = _starts(mapping, tracks)
    found: dict[tuple[str, str, float | None], Annotation] = {}
    for field in fields:
        column = mapping.columns[field]
        for row, text in enumerate(table.text(column)):
            if text is None:
                continue
            try:
                new = Annotation(targets[row], field, parse_value(field, text), starts[row])
            except InputError as error:
                raise table.error(error.cause, row=row, column=column) from None
            if found.setdefault((new.track, field, new.start), new) != new:
                cause = f"an earlier row gives {new.track!r} another {field} from the same time"
                raise table.error(cause, row=row, column=column)
    if not found:
        raise table.error("the table sets nothing")
    return list(found.values())


def _targets(table: Table, column: str, tracks: Tracks) -> list[str]:
    """Each row's target, by its id or else by its label, in any letter case."""
    reports = tracks.reports
    ids = set(reports["track"].unique())
    by_name: dict[str, set[str]] = {}
    labels = reports.select("track", "label").unique().rows() if "label" in reports.columns else []
    for track, label in labels:
        by_name.setdefault(str(label).casefold(), set()).add(track)
    for track in ids:
        by_name.setdefault(track.casefold(), set()).add(track)
    targets = []
    for row, name in enumerate(cells.names(table.raw_text(column)).fill_null("")):
        found = {name} if name in ids else by_name.get(name.casefold(), set())
        if len(found) != 1:
            cause = f"{len(found) or 'no'} targets are called {name!r}"
            raise table.error(cause, row=row, column=column)
        targets.append(next(iter(found)))
    return targets


def _starts(mapping: ColumnMapping, tracks: Tracks) -> list[float | None]:
    table, column = mapping.table, mapping.columns.get("time")
    if column is None:
        return [None] * table.frame.height
    try:
        parsed, dated = timing.times(mapping, table)
    except NeedsInput as asking:
        if asking.questions[0].option != "time_unit":
            raise
        raise table.error("write each start as hh:mm:ss or as seconds", column=column) from None
    seconds = table.strict(column, parsed, "a time")
    clock = timing.are_clock_times(mapping)
    starts = {}
    for value in seconds.drop_nulls().unique():
        try:
            starts[value] = on_clock(value, tracks, dated=dated, clock=clock)
        except InputError as error:
            raise table.error(error.cause, column=column) from None
    return [starts.get(value) for value in seconds]
