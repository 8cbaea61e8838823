"""Reads a scenario's stored reports, whole or a run of tracks at a time."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from tewa.core.errors import InputError
from tewa.core.features.maneuvers import with_maneuvers
from tewa.core.tracks.annotations import Annotation, annotate
from tewa.core.tracks.base import Tracks
from tewa.scenarios.models import Scenario, TrackData
from tewa.site import storage

FORMAT_VERSION = 1


def pinned_annotations(scenario: Scenario) -> list[dict[str, Any]]:
    """The annotations as they are now, as JSON for an evaluation to keep."""
    return [dict(row) for row in scenario.annotations.values("track", "field", "value", "start")]


def report_counts(data: TrackData) -> list[int]:
    """Each track's number of reports, in the stored order."""
    return list(data.targets.values_list("report_count", flat=True))


def load_tracks(
    data: TrackData,
    annotations: Sequence[Mapping[str, Any]] = (),
    start: int = 0,
    stop: int | None = None,
) -> Tracks:
    """The tracks from position `start` up to `stop`, annotated and ready to score."""
    bounds = [start, data.track_count if stop is None else stop]
    rows = dict(data.targets.filter(position__in=bounds).values_list("position", "first_row"))
    first, end = (rows.get(position, data.report_count) for position in bounds)
    tracks = Tracks(scan(data).slice(first, end - first).collect(), data.dated, data.gap_s)
    present = set(tracks.reports["track"].unique()) if annotations else set()
    notes = [Annotation(**each) for each in annotations if each["track"] in present]
    return with_maneuvers(annotate(tracks, notes))


def load_columns(data: TrackData, *names: str) -> Tracks:
    """All tracks as the files gave them, with `track`, `time` and those of `names` that exist."""
    columns = pl.selectors.by_name("track", "time", *names, require_all=False)
    return Tracks(scan(data).select(columns).collect(), data.dated, data.gap_s)


def scan(data: TrackData, file: storage.Stored | None = None) -> pl.LazyFrame:
    """Its reports, or another of its files."""
    if data.format_version > FORMAT_VERSION:
        raise InputError(
            f"its reports are stored in format {data.format_version}, and this release reads up "
            f"to format {FORMAT_VERSION}; upgrade TEWA",
            source=str(data),
        )
    return pl.scan_ipc(storage.path(file or data.file), glob=False)


def span_of(data: TrackData) -> Tracks:
    """Only the first and the last time: enough to place a time that a user typed."""
    return Tracks(pl.DataFrame({"time": [data.first_time, data.last_time]}), data.dated, data.gap_s)
