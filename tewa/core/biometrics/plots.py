"""What the result page draws, in the file's own scores."""

from typing import Any

import numpy as np
import polars as pl

from tewa.core.arrays import Floats
from tewa.core.biometrics.densities import Densities, pooled_scores
from tewa.core.biometrics.posterior import with_interval
from tewa.core.biometrics.profile import Profile
from tewa.core.biometrics.rates import error_rates
from tewa.core.biometrics.scores import CATEGORIES, KINDS
from tewa.core.biometrics.summary import sorted_scores

_POINTS = 160
_ZOO_POINTS = 3000


def plots_of(profile: Profile, densities: Densities) -> dict[str, Any]:
    scores = profile.scores
    both = sorted_scores(scores)
    spans = np.array([_span(each) for each in both])
    thresholds = np.linspace(spans.min(), spans.max(), 2 * _POINTS)
    false_match, false_non_match = error_rates(*both, thresholds)
    return {
        "histograms": {
            kind: _histogram(each, scores.sign) for kind, each in zip(KINDS, both, strict=True)
        },
        "rates": {
            "threshold": _listed(scores.sign * thresholds),
            "false_match": _listed(false_match),
            "false_non_match": _listed(false_non_match),
        },
        "zoo": _zoo(profile),
        "densities": [
            {"quality": name}
            | {kind: _densities(profile, densities, quality, k) for k, kind in enumerate(KINDS)}
            for quality, name in enumerate(scores.qualities)
        ],
    }


def _zoo(profile: Profile) -> list[dict[str, Any]]:
    """Subjects with both kinds of score. Of a category with very many, an even selection."""
    step = pl.len().over("detected") // _ZOO_POINTS + 1
    table = profile.details().drop_nulls()
    table = table.filter(pl.int_range(pl.len()).over("detected") % step == 0)
    return table.select(
        "subject", "detected", "genuine_mean", "impostor_mean", *CATEGORIES
    ).to_dicts()


def _listed(values: Floats) -> list[float]:
    return [float(f"{value:.7g}") for value in values]


def _span(values: Floats) -> tuple[float, float]:
    """The range without its wildest outliers, which would squeeze all else into one bar."""
    low, high = np.quantile(values, [0.01, 0.99])
    room = (high - low) or np.ptp(values) or max(abs(high), 1) / 100
    if np.ptp(values) == 0:
        return low - room, high + room
    return max(values.min(), low - room), min(values.max(), high + room)


def _histogram(values: Floats, sign: int) -> dict[str, Any]:
    low, high = _span(values)
    bins = int(np.clip(2 * len(values) ** (1 / 3), 10, 80))
    if np.all(values == values.round()) and high - low < 10 * bins:
        step = -(-(high - low + 1) // bins)
        edges = np.arange(np.floor(low) - 0.5, high + step, step)
    else:
        edges = np.linspace(low, high, bins + 1)
    counts, _ = np.histogram(values, edges)
    width = float(edges[1] - edges[0])
    centres = sign * (edges[:-1] + width / 2)
    return {"x": _listed(centres), "y": _listed(counts / len(values) / width), "width": width}


def _densities(profile: Profile, densities: Densities, quality: int, kind: int) -> dict[str, Any]:
    values = pooled_scores(profile, quality, kind)
    low, high = _span(values)
    # Silverman's rule, and no finer than the grid or the scores' own steps.
    spread = min(values.std(), np.ptp(np.quantile(values, [0.25, 0.75])) / 1.34) or values.std()
    steps = np.diff(np.unique(values))
    finest = max((high - low) / _POINTS, steps.min() / 1.5 if len(steps) else 0)
    bandwidth = max(1.06 * spread * len(values) ** -0.2, finest)
    counts, edges = np.histogram(values, _POINTS, (low - 2 * bandwidth, high + 2 * bandwidth))
    grid = (edges[:-1] + edges[1:]) / 2
    kernel = np.exp(-0.5 * ((grid[:, None] - grid) / bandwidth) ** 2)
    curves = (densities.at(quality, kind, grid) * counts) @ kernel
    curves /= curves.sum(axis=-1, keepdims=True) * (grid[1] - grid[0])
    value, lower, upper = with_interval(curves)
    return {"x": _listed(profile.scores.sign * grid)} | {
        category: {
            "y": _listed(value[index]),
            "low": _listed(lower[index]),
            "high": _listed(upper[index]),
            "own": bool(densities.own[quality, kind, index]),
        }
        for index, category in enumerate(CATEGORIES)
    }
