"""What the charts draw: curves over time, and the air picture at one time."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from tewa.core.analysis.thinning import thin
from tewa.core.arrays import Ints
from tewa.core.results.container import Array
from tewa.core.results.lens import Lens
from tewa.core.results.listing import labels, shown
from tewa.core.results.store import Results

# A change of this much from one report to the next is a step in the curve.
STEP = 0.05
MARKED_STEPS = 12
PICTURE_TARGETS = 2500
TRAILED_TARGETS = 300
TRAIL_S = 120.0
TRAIL_POINTS = 9
PATH_POINTS = 1000


@dataclass(frozen=True)
class Curve:
    """A null threat is a gap in the reports, or no score. `steps` are the times of its jumps."""

    track: str
    label: str | None
    reports: int
    time: list[float]
    threat: list[float | None]
    raw: list[float | None] | None
    low: list[float | None] | None
    high: list[float | None] | None
    steps: list[float]


@dataclass(frozen=True)
class Line:
    """Longitude and latitude, or metres east and north. A null breaks the line."""

    east: list[float | None]
    north: list[float | None]


@dataclass(frozen=True)
class Picture:
    """A list for each field, in the ranking's order. The first targets have trails."""

    count: int
    track: list[str]
    label: list[str | None]
    threat: list[float | None]
    time: list[float]
    east: list[float]
    north: list[float]
    course_deg: list[float | None]
    speed_mps: list[float | None]
    trail_east: list[list[float]]
    trail_north: list[list[float]]


def curve(
    lens: Lens,
    track: str,
    *,
    band: tuple[str, str] | None = None,
    start: float = -np.inf,
    end: float = np.inf,
    points: int = 600,
) -> Curve:
    """The threat to the most threatened asset, with a report more at each end of the span."""
    results = lens.results
    whole = results.rows_of(results.track_number(track))
    all_times = results.times(whole)
    first = max(int(all_times.searchsorted(start)) - 1, 0)
    times = all_times[first : max(int(all_times.searchsorted(end, "right")), first) + 1]
    span = slice(whole.start + first, whole.start + first + len(times))
    threat = lens.highest(span)
    kept = thin(times, threat, points)
    rows = kept + span.start
    breaks = _breaks(results, rows)

    def drawn(values: Array) -> list[Any]:
        return shown(np.insert(values, breaks, np.nan))

    low = high = None
    if band:
        assets = lens.threatened(rows)
        low, high = (drawn(results.score_cells(f"{lens.slug}.{n}", rows, assets)) for n in band)
    jumps = jumps_in(lens, span)
    steps = np.flatnonzero(jumps >= STEP)
    largest = np.sort(steps[np.argsort(-jumps[steps], kind="stable")[:MARKED_STEPS]])
    return Curve(
        track=track,
        label=labels(lens, rows[-1:])[0],
        reports=len(times),
        time=np.insert(times[kept], breaks, times[kept][breaks - 1]).tolist(),
        threat=drawn(threat[kept]),
        raw=None if lens.raw == lens.slug else drawn(lens.highest(rows, lens.raw)),
        low=low,
        high=high,
        steps=times[largest].tolist(),
    )


def jumps_in(lens: Lens, span: slice) -> Array:
    """How far each report's own value is from the one before, within a leg. No score is far."""
    raw = np.nan_to_num(lens.highest(span, lens.raw), nan=-1)
    jumps: Array = np.abs(np.diff(raw, prepend=raw[:1]))
    legs = lens.results.legs
    jumps[legs[legs.searchsorted(span.start) : legs.searchsorted(span.stop)] - span.start] = 0
    return jumps


def path(results: Results, track: str, points: int = PATH_POINTS) -> Line:
    """Where a target went, from its first report to its last."""
    whole = results.rows_of(results.track_number(track))
    rows = np.unique(np.linspace(whole.start, whole.stop - 1, points).round().astype(np.intp))
    breaks = _breaks(results, rows)
    return Line(*(shown(np.insert(axis, breaks, np.nan)) for axis in _positions(results, rows)))


def picture(lens: Lens, listing: pl.DataFrame) -> Picture:
    results, drawn = lens.results, listing.head(PICTURE_TARGETS)
    rows = drawn["row"].to_numpy()
    heads = rows[:TRAILED_TARGETS]
    trails = np.linspace(results.earlier(heads, TRAIL_S), heads, TRAIL_POINTS, axis=1)
    trail_axes = _positions(results, trails.round().astype(np.intp).ravel())
    trail_east, trail_north = (axis.reshape(trails.shape).tolist() for axis in trail_axes)
    east, north = _positions(results, rows)
    return Picture(
        count=listing.height,
        track=drawn["track"].to_list(),
        label=labels(lens, rows),
        threat=shown(drawn["threat"].to_numpy()),
        time=results.times(rows).tolist(),
        east=east.tolist(),
        north=north.tolist(),
        course_deg=shown(results.column("course_deg", rows).round(1)),
        speed_mps=shown(results.column("speed_mps", rows).round(1)),
        trail_east=trail_east,
        trail_north=trail_north,
    )


def sample_positions(results: Results, count: int = 400) -> Line:
    """Enough positions to tell what a plan view has to bring into view."""
    rows = np.unique(np.linspace(0, results.size - 1, count).astype(np.intp))
    return Line(*(axis.tolist() for axis in _positions(results, rows)))


def _positions(results: Results, rows: Ints) -> list[Array]:
    """To about a metre."""
    names = results.position_names
    return [results.column(name, rows).round(5 if "lat" in names else 0) for name in names]


def _breaks(results: Results, rows: Ints) -> Ints:
    return np.flatnonzero(np.diff(results.leg_starts(rows))) + 1
