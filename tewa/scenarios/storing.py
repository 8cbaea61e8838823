"""Turns what a reader gives into stored files, and the rows that describe them."""

from functools import partial
from typing import Any

import polars as pl

from tewa.core.scoring import split
from tewa.core.tracks.base import Tracks
from tewa.core.tracks.read import Imported
from tewa.scenarios.loading import FORMAT_VERSION
from tewa.scenarios.models import Scenario, TrackData
from tewa.site import storage
from tewa.site.database import storable

# A slice is read a whole batch at a time.
BATCH_ROWS = 16_384
# Grouping copies its rows, so it takes about this many at a time.
GROUPED_ROWS = 250_000
TEXTS = ("label", "type", "identity", "side")


def store(scenario: Scenario, imported: Imported) -> tuple[TrackData, list[dict[str, Any]]]:
    """Writes the files. The data's row and its targets' fields are for the caller to save."""
    tracks, aside = imported.tracks, imported.set_aside
    targets = _targets(tracks)
    data = TrackData(
        scenario=scenario,
        format_version=FORMAT_VERSION,
        file=_save(scenario, tracks.reports),
        set_aside_file=_save(scenario, aside) if aside.height else None,
        options=scenario.options,
        report=storable_json(imported.summary()),
        dated=tracks.dated,
        geographic=tracks.geographic,
        gap_s=tracks.gap_s,
        first_time=min(target["first_time"] for target in targets),
        last_time=max(target["last_time"] for target in targets),
        report_count=tracks.reports.height,
        track_count=len(targets),
    )
    return data, targets


def storable_json(value: Any) -> Any:
    """Reports and questions quote files, which can hold characters that a database cannot."""
    if isinstance(value, dict):
        return {storable(key): storable_json(each) for key, each in value.items()}
    if isinstance(value, list):
        return [storable_json(each) for each in value]
    return storable(value) if isinstance(value, str) else value


def _save(scenario: Scenario, frame: pl.DataFrame) -> storage.Stored:
    write = partial(frame.write_ipc, compression="lz4", record_batch_size=BATCH_ROWS)
    return storage.save(scenario.folder, ".arrow", write)


def _targets(tracks: Tracks) -> list[dict[str, Any]]:
    said = [name for name in (*TEXTS, "truth") if name in tracks.reports.columns]
    targets = pl.concat(
        piece.reports.group_by("track", maintain_order=True).agg(
            pl.col(said).last(ignore_nulls=True),
            report_count=pl.len(),
            first_time=pl.col("time").first(),
            last_time=pl.col("time").last(),
            max_altitude_m=pl.col("altitude_m").max(),
            max_speed_mps=pl.col("speed_mps").max(),
        )
        for piece in split(tracks, GROUPED_ROWS)
    )
    count = pl.col("report_count")
    rows = targets.with_columns(first_row=count.cum_sum() - count).with_row_index("position")
    return [
        row | {name: storable(str(row.get(name) or "")) for name in ("track", *TEXTS)}
        for row in rows.iter_rows(named=True)
    ]
