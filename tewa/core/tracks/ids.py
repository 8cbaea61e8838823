"""Whether a table's rows were put into the right tracks, judged by the positions."""

import re
from pathlib import PurePosixPath

import numpy as np
import polars as pl

from tewa.core.arrays import Floats
from tewa.core.tables import NeedsInput
from tewa.core.tables.header import FOOTER, key
from tewa.core.tracks.layouts import PLAIN, Layout
from tewa.core.tracks.mapping import Mapping
from tewa.core.tracks.report import LINE, Check, sort_out
from tewa.core.tracks.settling import MEASURES
from tewa.core.tracks.velocity import displacement

SAMPLE_ROWS = 20_000
LEAP_M = 300
NO_IDS = ["n/a", "#n/a", "<na>", "nan", "null", "\\n", "-"]


def named(frame: pl.DataFrame, source: str, layout: Layout) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows with an id, and the rejected. A file of one flight needs no id: it has a name."""
    track = pl.col("track")
    if frame["track"].null_count() == frame.height:
        file = PurePosixPath(source).name
        name = re.sub(r"(\.[A-Za-z]\w*)+$", "", file) or file
        frame = frame.with_columns(track=pl.lit(name, pl.Categorical))
    elif layout.name == "flightradar24" and _is_one_flight(frame):
        frame = frame.sort("time").with_columns(track.forward_fill().backward_fill())
    nameless: Check = (track.is_null(), "incomplete", "no id")
    return sort_out(frame, [nameless])


def _is_one_flight(frame: pl.DataFrame) -> bool:
    """Whether each callsign ends before the next begins."""
    heard = frame.drop_nulls("track").sort("time")["track"]
    return heard.rle_id().n_unique() == heard.n_unique()


def without_filler(frame: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Blanks ids such as N/A, and rejects a spreadsheet's closing row of totals or averages."""
    track = pl.col("track")
    ids = frame["track"].unique(maintain_order=True).drop_nulls().cast(pl.String)
    if blanks := ids.filter(ids.str.to_lowercase().is_in(NO_IDS)).to_list():
        frame = frame.with_columns(pl.when(~track.is_in(blanks)).then(track))
    sums = ids.filter(ids.str.contains(FOOTER)).to_list()
    footer: Check = (track.is_in(sums) & track.is_unique(), "unreadable", "it sums up the table")
    return sort_out(frame, [footer] if sums else [])


def one_spelling(frame: pl.DataFrame, ids: pl.Series) -> pl.DataFrame:
    """A transponder's address is the same in either letter case. The lower one is kept."""
    spellings = ids.unique().cast(pl.String)
    lower = spellings.str.to_lowercase()
    twice = lower.is_duplicated() & spellings.str.contains("^[0-9A-Fa-f]{6}$")
    if not twice.any():
        return frame
    text = pl.col("track").cast(pl.String).replace(spellings.filter(twice), lower.filter(twice))
    return frame.with_columns(text.cast(pl.Categorical))


def doubt(frame: pl.DataFrame, mapping: Mapping, layout: Layout) -> NeedsInput | None:
    """The question to ask if cleaning finds targets mixed up. Raises it if that is plain now."""
    if "track_column" in mapping.table.answers or layout is not PLAIN:
        return None
    column = mapping.columns.get("track")
    choices = [*filter(None, [column, mapping.columns.get("label")]), *mapping.unused()]
    if column and key(column) == "track":
        if "course" not in mapping.columns and _ids_are_courses(frame):
            text = f"Which column, if any, is the target's id? {column!r} looks like its course."
            raise mapping.asking(mapping.question("track", text, choices))
        return None
    if not choices:
        return None
    text = "The rows seem to mix several targets, unless the times have lost their last digits. "
    text += "Which column tells the targets apart?"
    asking = mapping.asking(mapping.question("track", text, choices))
    if column is None and _has_hidden_ids(frame):
        raise asking
    return asking


def _steps(sample: pl.DataFrame) -> tuple[Floats, Floats]:
    rows = np.arange(1, sample.height)
    return displacement(sample, rows - 1, rows)


def _ids_are_courses(frame: pl.DataFrame) -> bool:
    ids = frame["track"].head(200).cast(pl.String).cast(pl.Float64, strict=False)
    if ids.has_nulls() or ids.n_unique() < 3:
        return False
    sample = frame.head(200).with_columns(ids).sort("time")
    flown, stated = np.arctan2(*_steps(sample)), np.radians(sample["track"].to_numpy()[1:])
    return sample["time"].is_unique().all() and bool(np.median(np.cos(flown - stated)) > 0.98)


def _has_hidden_ids(frame: pl.DataFrame) -> bool:
    """Whether the position leaps where some column changes, as if that column were the id."""
    sample = frame.bottom_k(SAMPLE_ROWS, by=["time", LINE]).sort("time", LINE)
    steps = np.hypot(*_steps(sample))
    for column in sample.select(pl.exclude(LINE, "time", "lat", "lon", *MEASURES.values())):
        if 1 < column.n_unique() <= sample.height / 2:
            rows = column.to_frame("value").with_row_index("row")
            pairs = rows.select("row", earlier=pl.col("row").shift().over("value")).drop_nulls()
            own = displacement(sample, pairs["earlier"].to_numpy(), pairs["row"].to_numpy())
            changes = column.ne_missing(column.shift())[1:].to_numpy()
            if np.median(steps[changes]) > 3 * np.median(np.hypot(*own)) + LEAP_M:
                return True
    return False
