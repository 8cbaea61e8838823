"""Cut tracks by time and area, and leave out traffic on the ground."""

import re

import polars as pl

from tewa.core.errors import InputError
from tewa.core.tables.times import is_clock, parse_moment
from tewa.core.tracks.base import Tracks
from tewa.core.tracks.options import ReadOptions
from tewa.core.tracks.timing import TWO_PARTS, UNIX_FROM_S


def moment(value: str | float, tracks: Tracks) -> float:
    """A date and time, a time of day, Unix time or seconds from the start, on the tracks' clock.

    On tracks with no dates, 1:40 is minutes and seconds, unless 01:40:00 is nearer their span.
    """
    if not tracks.dated and (parts := re.fullmatch(TWO_PARTS, str(value))):
        seconds = float(parts[1]) * 60 + float(parts[2].replace(",", "."))
        first, last = _span(tracks)
        return min(seconds, seconds * 60, key=lambda each: max(first - each, each - last, 0))
    try:
        seconds, dated = float(value), False
    except ValueError:
        seconds, dated = parse_moment(str(value)), True
    if not abs(seconds) < 1e11:
        raise InputError(f"{value!r} is not a time")
    clock = dated and is_clock(pl.Series([str(value)]))
    return on_clock(seconds, tracks, dated=dated or seconds >= UNIX_FROM_S, clock=clock)


def on_clock(seconds: float, tracks: Tracks, *, dated: bool, clock: bool) -> float:
    """`clock` says that the seconds are a time of day: the one nearest the tracks' middle."""
    first, last = _span(tracks) if tracks.dated else (0.0, 0.0)
    if clock and tracks.dated:
        return seconds + round(((first + last) / 2 - seconds) / 86_400) * 86_400
    if dated and not tracks.dated and seconds >= UNIX_FROM_S:
        raise InputError("these tracks have no dates; give seconds from the start")
    return seconds if dated else first + seconds


def _span(tracks: Tracks) -> tuple[float, float]:
    first, last = tracks.reports.select(first=pl.min("time"), last=pl.max("time")).row(0)
    return first, last


def outside(tracks: Tracks, options: ReadOptions) -> dict[str, pl.Expr]:
    """Reason → the reports that the options leave out."""
    cuts = []
    if options.start is not None:
        cuts.append(pl.col("time") < moment(options.start, tracks))
    if options.end is not None:
        cuts.append(pl.col("time") > moment(options.end, tracks))
    if options.area is not None:
        south, west, north, east = options.area
        y, x = (
            (pl.col("lat"), pl.col("lon")) if tracks.geographic else (pl.col("y_m"), pl.col("x_m"))
        )
        # West of east means across the date line.
        across = (x < west) | (x > east) if west <= east else (x < west) & (x > east)
        cuts.append(across | ~y.is_between(south, north))
    found = {"cropped": pl.any_horizontal(cuts)} if cuts else {}
    if options.skip_ground and "on_ground" in tracks.reports.columns:
        found["on_ground"] = pl.col("on_ground").fill_null(False)
    return found
