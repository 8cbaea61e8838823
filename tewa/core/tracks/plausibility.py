"""Columns whose headers fit, but whose values mean something else, as the positions show."""

import numpy as np
import polars as pl

from tewa.core.arrays import Floats, Ints
from tewa.core.tracks.layouts import PLAIN, Layout
from tewa.core.tracks.mapping import Mapping
from tewa.core.tracks.velocity import ORBITAL_MPS, continuing_rows, displacement

SAMPLE_ROWS = 20_000
CONVINCING_STEPS = 10
EARTH_RADII_M = (6_350_000, 6_480_000)
ABOVE_THE_AIR_M = 100_000
# The cosines of 25° and 45°: more than a steady track turns in a step, and than wind turns a nose.
STEADY, ASTRAY = 0.9, 0.7


def check_plausible(frame: pl.DataFrame, mapping: Mapping, layout: Layout) -> None:
    """Our own names for columns are taken at their word, as are the user's answers."""
    if layout is not PLAIN or frame.is_empty():
        return
    sample, answers = frame.head(SAMPLE_ROWS), mapping.table.answers
    if {"x", "altitude"} <= set(mapping.columns) and _is_earth_centred(sample):
        raise mapping.table.error(
            "the positions seem to count from the Earth's centre; "
            "give latitude, longitude and altitude, or metres east, north and up"
        )
    course = mapping.columns.get("course", "course_deg")
    if course != "course_deg" and "course_column" not in answers and _is_astray(sample):
        text = (
            f"{course!r} is not the way that the positions move, clockwise from north. Check that "
            "they are not swapped: x is east, and y north. Is it the course all the same, or is "
            "the course to come from the positions (none)?"
        )
        raise mapping.asking(mapping.question("course", text, [course]))
    track = mapping.columns.get("track", "track")
    if track != "track" and "track_column" not in answers and _is_one_track(sample):
        text = f"Is {track!r} the target's id? It differs in every row, of what seems one flight."
        raise mapping.asking(mapping.question("track", text, [track, *mapping.unused()]))


def _is_earth_centred(sample: pl.DataFrame) -> bool:
    x, y, z = pl.col("x_m"), pl.col("y_m"), pl.col("altitude_m")
    on_surface = (x**2 + y**2 + z**2).sqrt().is_between(*EARTH_RADII_M)
    return bool(sample.select((on_surface & (z.abs() > ABOVE_THE_AIR_M)).mean() > 0.5).item())


def _steady_steps(ordered: pl.DataFrame, later: Ints) -> tuple[Ints, Floats]:
    """The rows that a step like the one before leads to, and its direction. Of noise, none."""
    east, north = displacement(ordered, later - 1, later)
    moved = np.flatnonzero(np.hypot(east, north) > 1)
    flown = np.arctan2(east, north)[moved]
    steady = np.flatnonzero(np.cos(np.diff(flown)) > STEADY) + 1
    if len(steady) < max(CONVINCING_STEPS, len(moved) / 2):
        steady = steady[:0]
    return later[moved[steady]], flown[steady]


def _is_astray(sample: pl.DataFrame) -> bool:
    ordered = sample.drop_nulls("course_deg").sort("track", "time")
    later = continuing_rows(ordered)
    rows, flown = _steady_steps(ordered, later)
    stated = np.radians(ordered["course_deg"].to_numpy()[rows])
    return len(rows) > 0 and bool(np.median(np.cos(flown - stated)) < ASTRAY)


def _is_one_track(sample: pl.DataFrame) -> bool:
    """As where a logger names its points WPT001, WPT002 and so on."""
    if not (sample["track"].is_unique().all() and sample["time"].is_unique().all()):
        return False
    ordered = sample.sort("time")
    rows, _ = _steady_steps(ordered, np.arange(1, ordered.height))
    time = ordered["time"].to_numpy()
    speeds = np.hypot(*displacement(ordered, rows - 1, rows)) / (time[rows] - time[rows - 1])
    return len(rows) > 0 and bool(np.median(speeds) < ORBITAL_MPS)
