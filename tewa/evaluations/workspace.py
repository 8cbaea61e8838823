"""What the workspace's scripts are told when the page opens."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

import numpy as np
from django.http import QueryDict
from django.urls import reverse

from tewa.accounts.models import User
from tewa.accounts.roles import Right, may
from tewa.core.errors import InputError
from tewa.core.features.catalogue import CLIMATES, CUES, FEATURES, TYPES
from tewa.core.results.drawing import sample_positions
from tewa.core.results.lens import Lens
from tewa.core.results.listing import Entry, entries
from tewa.core.results.store import Results
from tewa.evaluations.models import Evaluation
from tewa.evaluations.reading import lens_of, moment

MAX_KEPT = 20


def opening(user: User, evaluation: Evaluation, asked: QueryDict) -> dict[str, Any]:
    """The view that the address names. What it leaves out is that of the highest threat."""
    lens = lens_of(evaluation, asked.get("kb", ""), asked.get("asset", ""))
    results, top, named = lens.results, highest(lens), asked.get("track", "")
    time, track = top.time, top.track
    if is_named := named in results.tracks:
        time, track = float(results.times(np.array([lens.row_of(named, None)]))[0]), named
    with suppress(InputError):
        time = min(max(moment(results, asked.get("t", "")), results.first), results.last)
        if not is_named:
            track = next(iter(lens.listing(time).drop_nulls("rank")["track"]), track)
    kept = [name for name in asked.getlist("keep")[:MAX_KEPT] if name in results.tracks]
    asset = lens.assets[0].name if asked.get("asset") else ""
    return {
        "api": reverse("api:evaluation-detail", args=[evaluation.pk]),
        "view": {"t": time, "track": track, "kb": lens.slug, "asset": asset, "keep": kept},
        "first": results.first,
        "last": results.last,
        "dated": results.dated,
        "step_s": _usual_interval(results),
        "leg_s": _usual_leg(results),
        "targets": len(results.tracks),
        "geographic": evaluation.data.geographic,
        "extent": asdict(sample_positions(results)),
        "assets": evaluation.assets,
        "climate": evaluation.climate,
        "climates": CLIMATES,
        "types": TYPES,
        "cues": [asdict(FEATURES[name]) for name in CUES],
        "user": user.username,
        "manages": may(user, Right.MANAGE),
        "analyses": may(user, Right.ANALYSE),
    }


def highest(lens: Lens) -> Entry:
    """The target with the highest peak, at that peak."""
    peaks = lens.listing(None)
    scored = peaks.drop_nulls("rank")
    return entries(lens, (peaks if scored.is_empty() else scored).head(1))[0]


def _usual_leg(results: Results) -> float:
    """How long the target of a typical report is in view."""
    begins, ends = results.leg_times(np.linspace(0, results.size - 1, 200).astype(np.intp))
    return float(np.median(ends - begins))


def _usual_interval(results: Results) -> float:
    rows = np.linspace(0, results.size - 1, 200).astype(np.intp)
    rows = rows[rows > results.leg_starts(rows)]
    intervals = results.times(rows) - results.times(rows - 1)
    return max(round(float(np.median(intervals)), 3), 0.001) if len(rows) else 1.0
