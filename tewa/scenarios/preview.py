"""A thinned outline of a scenario's tracks, small enough to draw whatever its size."""

from math import ceil
from typing import Any

import numpy as np
import polars as pl

from tewa.scenarios.loading import scan
from tewa.scenarios.models import TrackData

MOST_TRACKS = 1_000
MOST_POINTS = 20_000


def outline(data: TrackData) -> dict[str, Any]:
    """Nothing is drawn across a gap, so a track comes as one path for each of its legs."""
    east, north = ("lon", "lat") if data.geographic else ("x_m", "y_m")
    reports = scan(data).select("time", east=east, north=north).collect()
    targets = list(data.targets.values_list("first_row", "label", "track"))
    track_starts = np.array([first_row for first_row, *_ in targets])
    after_gaps = np.flatnonzero(np.diff(reports["time"].to_numpy()) > data.gap_s) + 1
    starts = np.union1d(track_starts, after_gaps)
    lasts = np.append(starts[1:], reports.height) - 1
    owners = np.searchsorted(track_starts, starts, side="right") - 1

    legs = np.flatnonzero(owners % ceil(len(targets) / MOST_TRACKS) == 0)
    legs = legs[:: ceil(len(legs) / (MOST_POINTS // 4))]
    step = ceil((lasts[legs] - starts[legs] + 1).sum() / MOST_POINTS)
    places = reports.select(pl.col("east", "north").round(5 if data.geographic else 0)).to_numpy()
    paths = []
    for leg in legs:
        _, label, track = targets[owners[leg]]
        x, y = places[np.append(np.arange(starts[leg], lasts[leg], step), lasts[leg])].T.tolist()
        paths.append({"name": label or track, "east": x, "north": y})
    return {
        "geographic": data.geographic,
        "tracks": len(targets),
        "tracks_shown": len(set(owners[legs])),
        "legs": paths,
    }
