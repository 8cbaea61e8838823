"""What a format's reader gives, and the account of every row that the user gets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import polars as pl

from tewa.core.tables import NeedsInput
from tewa.core.tables.times import EARLIEST_S, LATEST_S, iso
from tewa.core.tracks.base import Tracks

# Working columns. No header can have these names, as white space is trimmed from headers.
LINE, FILE, HEARD, FAULT = " line", " file", " heard", " fault"

REASONS = {
    "unreadable": "A value or the line itself could not be read",
    "incomplete": "The row has no time or no id",
    "no_position": "The row has no position",
    "merged": "The line has no position, and was merged into the target's next report",
    "duplicate": "The target has another report at the same time",
    "stale": "The position repeats an earlier one, though the target is moving",
    "jump": "The position disagrees with the track's own motion",
    "cropped": "Outside the chosen time or area",
    "on_ground": "On the ground, and such traffic is left out",
}
# With this many more unreadable rows than good ones, a file is refused without reading on.
HOPELESS_ROWS = 500_000
REJECTED = {LINE: pl.Int64, "reason": pl.String, "detail": pl.String}
# What makes a row bad, the reason for which it is set aside, and the detail.
Check = tuple[pl.Expr, str, pl.Expr | str | None]


@dataclass
class Recording:
    """One file's rows in SI units, in any order and not yet cleaned.

    `frame` has LINE, `track` (Categorical), `time` and a position, none of them null, and whatever
    else `Tracks` may have. HEARD, if there, is when a row was written, and `time` that of its
    position. `rejected` has the columns of REJECTED, and maybe those of `frame`.
    """

    format: str
    frame: pl.DataFrame
    dated: bool
    units: dict[str, str]
    rejected: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=REJECTED))
    merged: int = 0
    columns: dict[str, str] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    line_word: str = "line"
    # Whether receivers write rows without a position as a matter of course.
    surveillance: bool = False
    # Whether ids mean nothing outside this file.
    local_ids: bool = False
    # Raised if the tracks turn out to be several targets mixed up.
    doubt: NeedsInput | None = None


def unreadable(lines: list[tuple[int, str]]) -> pl.DataFrame:
    rows = [(line, "unreadable", why) for line, why in lines]
    return pl.DataFrame(rows, REJECTED, orient="row")


def sort_out(frame: pl.DataFrame, checks: Sequence[Check]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The good rows and the rejected."""
    rejected = [pl.DataFrame(schema=REJECTED)]
    for fault, reason, detail in checks:
        mask = frame.select(fault.fill_null(False)).to_series()
        if mask.any():
            text = detail if isinstance(detail, pl.Expr) else pl.lit(detail, pl.String)
            rows = frame.filter(mask).select(
                LINE, "track", "time", reason=pl.lit(reason), detail=text
            )
            rejected.append(rows.with_columns(pl.col("time").fill_nan(None)))
            frame = frame.filter(~mask)
    return frame, stack(rejected)


def misplaced(geographic: bool = True) -> list[Check]:
    """The checks of time and position that every format needs."""
    time = pl.col("time")
    north, east = pl.col("lat" if geographic else "y_m"), pl.col("lon" if geographic else "x_m")
    off_earth = ~north.is_between(-90, 90) | ~east.is_between(-180, 180)
    return [
        (north.is_null() | east.is_null(), "no_position", None),
        (time.is_null(), "incomplete", "no time"),
        (~time.is_between(EARLIEST_S, LATEST_S), "unreadable", "the time cannot be read"),
        *[(off_earth, "unreadable", "the position is not on the Earth")] * geographic,
    ]


def stack(frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """One below the other, with all their columns. A column of mixed kinds becomes text."""
    kinds: dict[str, set[pl.DataType | None]] = {}
    for frame in frames:
        for name, dtype in frame.schema.items():
            kinds.setdefault(name, set()).add(None if dtype.is_numeric() else dtype)
    if mixed := [name for name, found in kinds.items() if len(found) > 1]:
        text = pl.selectors.by_name(mixed, require_all=False).cast(pl.String)
        frames = [frame.with_columns(text.cast(pl.Categorical)) for frame in frames]
    return pl.concat(frames, how="diagonal_relaxed")


@dataclass
class FileReport:
    """`rows` is `reports` plus all that is set aside. A file with an `error` gave nothing."""

    name: str
    format: str | None = None
    units: dict[str, str] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)
    rows: int = 0
    reports: int = 0
    set_aside: dict[str, int] = field(default_factory=dict)
    altitudes_blanked: int = 0
    notices: list[str] = field(default_factory=list)
    error: str | None = None


@dataclass(frozen=True)
class Imported:
    """`set_aside` lists the rows that are not among the reports, but for merged lines."""

    tracks: Tracks
    files: list[FileReport]
    set_aside: pl.DataFrame

    @property
    def notices(self) -> list[str]:
        failures = [f"{file.error}. This file was left out." for file in self.files if file.error]
        return failures + [f"{file.name}: {text}" for file in self.files for text in file.notices]

    def summary(self) -> dict[str, Any]:
        read = [file for file in self.files if not file.error]
        reports = self.tracks.reports
        first, last, highest, tracks = reports.select(
            first=pl.col("time").min(),
            last=pl.col("time").max(),
            highest=pl.col("altitude_m").max().round(3),
            tracks=pl.col("track").n_unique(),
        ).row(0)
        quantities = dict.fromkeys(quantity for file in read for quantity in file.units)
        return {
            "format": _joined([file.format for file in read]),
            "units": {name: _joined([f.units.get(name) for f in read]) for name in quantities},
            "rows": sum(file.rows for file in read),
            "reports": reports.height,
            "set_aside": dict(sum((Counter(file.set_aside) for file in read), Counter[str]())),
            "tracks": tracks,
            "first": iso(first),
            "last": iso(last),
            "max_altitude_m": highest,
            "altitudes_blanked": sum(file.altitudes_blanked for file in read),
            "dated": self.tracks.dated,
            "geographic": self.tracks.geographic,
            "notices": self.notices,
            "files": [asdict(file) for file in self.files],
        }


def _joined(names: list[str | None]) -> str:
    return ", ".join(dict.fromkeys(filter(None, names)))
