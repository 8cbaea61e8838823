"""The report's charts, as coordinates for its SVG templates: they print with no script."""

from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from tewa.core.arrays import Floats
from tewa.core.features.geometry import east_north
from tewa.core.levels import HIGH_FROM, MEDIUM_FROM, level_of
from tewa.core.quantities import SCALES
from tewa.core.results import drawing
from tewa.core.results.lens import Lens

WIDTH, CURVES_HEIGHT, PLAN_HEIGHT = 720, 220, 440
LABELLED = 25
_LETTER_WIDTH, _LINE_HEIGHT = 6.5, 11
_DASHES = ("", "7 3", "2 3", "9 3 2 3", "4 4", "12 4")
_TICK_STEPS = (1, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 86_400)


def curves(lens: Lens, listing: pl.DataFrame, cursor: float) -> dict[str, Any]:
    """Of the listed targets, over the time that they are in view."""
    times = np.append(lens.results.leg_times(listing["row"].to_numpy()), cursor)
    first, span = float(times.min()), max(float(np.ptp(times)), 1)

    def x(time: Any) -> Any:
        across = np.round((np.asarray(time) - first) / span * WIDTH, 1)
        return np.where((across < 0) | (across > WIDTH), np.nan, across)

    def y(threat: Any) -> Any:
        return np.round((1 - np.asarray(threat, np.float64)) * CURVES_HEIGHT, 1)

    drawn = [drawing.curve(lens, t, start=first, end=first + span) for t in listing["track"]]
    step = next((each for each in _TICK_STEPS if span / each <= 8), span // 6)
    ticks = np.arange(np.ceil(first / step) * step, first + span, step).tolist()
    edges = zip(("low", "medium", "high"), pairwise((0, MEDIUM_FROM, HIGH_FROM, 1)), strict=True)
    return {
        "width": WIDTH,
        "height": CURVES_HEIGHT,
        "bands": [(name, high, y(high), y(low) - y(high)) for name, (low, high) in edges],
        "ticks": [(time, float(x(time))) for time in ticks],
        "cursor": float(x(cursor)),
        "lines": [
            (curve, _path(x(curve.time), y(curve.threat)), dashes)
            for curve, dashes in zip(drawn, _DASHES, strict=False)
        ],
    }


def plan(lens: Lens, listing: pl.DataFrame, units: str) -> dict[str, Any]:
    """North is up at the first asset."""
    picture, assets = drawing.picture(lens, listing), lens.assets
    names = lens.results.position_names
    asset_axes = [[getattr(asset, name) for asset in assets] for name in names]

    def metres(east: Any, north: Any) -> Floats:
        axes = np.array([east, north], np.float64).reshape(2, -1)
        if not assets[0].geographic:
            return axes
        return np.array(east_north(asset_axes[1][0], asset_axes[0][0], axes[1], axes[0])).reshape(
            2, -1
        )

    paths = [drawing.path(lens.results, track, 300) for track in picture.track[:3]]
    sites, targets = metres(*asset_axes), metres(picture.east, picture.north)
    both = np.hstack([sites, targets])
    middle, size = (both.max(axis=1) + both.min(axis=1)) / 2, np.maximum(np.ptp(both, axis=1), 3e4)
    scale = float((np.array([WIDTH, PLAN_HEIGHT]) / size).min()) / 1.15

    def pixels(points: Floats) -> Floats:
        placed: Floats = (points - middle[:, None]) * [[scale], [-scale]] + [
            [WIDTH / 2],
            [PLAN_HEIGHT / 2],
        ]
        return placed.round(1)

    symbol, unit_m, _ = SCALES[units]["distance"]
    bar = float(10 ** np.floor(np.log10(200 / scale / unit_m)))
    trails = zip(picture.trail_east, picture.trail_north, strict=True)
    marks: list[dict[str, Any]] = []
    names_placed = _Names()
    defended = []
    for asset, x, y in zip(assets, *pixels(sites), strict=True):
        radius = round(asset.radius_m * scale, 1)
        left = x - len(asset.name) * _LETTER_WIDTH / 2
        defended.append((names_placed.fit(asset.name, left, y + radius + 13), x, y, radius))
    for x, y, threat, track, label in zip(
        *pixels(targets), picture.threat, picture.track, picture.label, strict=True
    ):
        name = len(marks) < LABELLED and names_placed.fit(label or track, x + 9, y - 5)
        marks.append({"x": x, "y": y, "level": level_of(threat), "name": name})
    return {
        "width": WIDTH,
        "height": PLAN_HEIGHT,
        "assets": defended,
        "paths": "".join(_path(*pixels(metres(line.east, line.north))) for line in paths),
        "trails": "".join(_path(*pixels(metres(*trail))) for trail in trails),
        "targets": marks[::-1],
        "bar": (round(bar * unit_m * scale, 1), f"{bar:g} {symbol}"),
    }


class _Names:
    def __init__(self) -> None:
        self._placed: list[tuple[float, float, float]] = []

    def fit(self, name: str, left: float, y: float) -> str:
        """The name, or nothing where it would cover an earlier one."""
        right = left + len(name) * _LETTER_WIDTH
        if any(left < b and a < right and abs(y - c) < _LINE_HEIGHT for a, b, c in self._placed):
            return ""
        self._placed.append((left, right, y))
        return name


def _path(xs: Floats, ys: Floats) -> str:
    """An SVG path that NaN breaks. Each piece begins with a dot, so that a lone point shows."""
    steps, drawing_now = [], False
    for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
        known = x == x and y == y
        if known:
            steps.append(f"L{x} {y}" if drawing_now else f"M{x} {y}h0")
        drawing_now = known
    return "".join(steps)
