"""Score some whole tracks into one score file.

Every array has a row per report, in track order, unless it says otherwise:

- `key`: the track's number + the time × i. Complex numbers sort by real part first, so one
  binary search finds each track's latest report at any time.
- `report/NAME`: the reports as they were scored, annotations applied.
- `score/NAME`: single precision, a column per asset. `tbh_s` is among them, as it breaks ties.
- `peak/SLUG`: for each track, the row of its highest threat to any asset.
- `starts`, `legs`: the first row of each track, and of each stretch of one without a gap.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, BinaryIO

import numpy as np
import polars as pl

from tewa.core.analysis.ranking import peak_rows
from tewa.core.engines.base import Engine
from tewa.core.features.catalogue import COLUMN_PREFIX, FEATURES
from tewa.core.results.container import Array, ArrayWriter
from tewa.core.scoring import output_names, score
from tewa.core.series import coded, floats
from tewa.core.tracks.base import Asset, Tracks

TBH = "tbh_s"
_KEPT = {"lat", "lon", "x_m", "y_m", "label", "truth", *FEATURES}


def write_scores(
    file: BinaryIO,
    tracks: Tracks,
    assets: Sequence[Asset],
    engines: Mapping[str, Engine[Any]],
    *,
    climate: str,
    progress: Callable[[float], None] = lambda share: None,
) -> None:
    """Scores go to the file a piece at a time, so memory does not grow with the assets.

    `tracks` must have been through `with_maneuvers`, as stored reports are read singly.
    """
    tracks = replace(tracks, reports=tracks.reports.select(_needed(tracks, engines)))
    arrays, facts = _index_and_reports(tracks)
    facts |= {
        "climate": climate,
        "slugs": list(engines),
        "assets": [asdict(asset) for asset in assets],
    }
    starts, count = arrays["starts"], tracks.reports.height
    names = [TBH, *(name for item in engines.items() for name in output_names(*item))]
    writer = ArrayWriter(
        file,
        {name: (array.dtype.newbyteorder("<").str, array.shape) for name, array in arrays.items()}
        | {f"score/{name}": ("<f4", (count, len(assets))) for name in names}
        | {f"peak/{slug}": ("<i8", (len(starts),)) for slug in engines},
        facts,
    )
    while arrays:
        writer.append(*arrays.popitem())

    done = 0
    for piece in score(tracks, assets, engines, climate=climate, features=[TBH], threads=1):
        stop = done + piece.reports.height
        for name in names:
            writer.append(f"score/{name}", piece.columns[name].T)
        bounds = np.append(starts[(done <= starts) & (starts < stop)], stop) - done
        for slug in engines:
            writer.append(f"peak/{slug}", peak_rows(piece.columns[slug], bounds) + done)
        done = stop
        progress(done / count)


def _needed(tracks: Tracks, engines: Mapping[str, Engine[Any]]) -> list[str]:
    inputs = (name for engine in engines.values() for name in engine.inputs)
    bound = {name.removeprefix(COLUMN_PREFIX).strip().casefold() for name in inputs}
    wanted = {"track", "time", *_KEPT, *bound}
    return [name for name in tracks.reports.columns if name.strip().casefold() in wanted]


def _index_and_reports(tracks: Tracks) -> tuple[dict[str, Array], dict[str, Any]]:
    reports = tracks.reports
    bounds = tracks.track_bounds()
    starts = bounds[:-1]
    key = np.empty(reports.height, np.complex128)
    key.real = np.repeat(np.arange(len(starts)), np.diff(bounds))
    key.imag = reports["time"].to_numpy()
    arrays: dict[str, Array] = {"key": key, "starts": starts, "legs": tracks.leg_bounds()[:-1]}
    texts: dict[str, list[str]] = {}
    for column in reports.drop("track", "time"):
        arrays[f"report/{column.name}"], words = _encode(column)
        if words is not None:
            texts[column.name] = words
    names = reports["track"].gather(starts).cast(pl.String).to_list()
    return arrays, {"tracks": names, "texts": texts, "dated": tracks.dated, "gap_s": tracks.gap_s}


def _encode(column: pl.Series) -> tuple[Array, list[str] | None]:
    """Unknown is NaN in a number, -1 in a flag, and code 0 in text, whose words count from 1."""
    if column.dtype == pl.Boolean:
        return column.cast(pl.Int8).fill_null(-1).to_numpy(), None
    if column.dtype.is_numeric() or column.dtype == pl.Null:
        return floats(column), None
    return coded(column)
