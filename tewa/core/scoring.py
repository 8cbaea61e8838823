"""Tracks and assets through features and engines to scores."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import ceil, prod
from typing import Any

import numpy as np
import polars as pl

from tewa.core.arrays import Floats
from tewa.core.engines.base import Engine
from tewa.core.engines.stabiliser import stabilise
from tewa.core.errors import InputError
from tewa.core.features.catalogue import CLIMATES, COLUMN_PREFIX, DEFAULT_CLIMATE
from tewa.core.features.maneuvers import with_maneuvers
from tewa.core.features.reports import ReportFeatures
from tewa.core.threads import in_order
from tewa.core.tracks.base import Asset, Tracks

# A piece is one thread's work. A block is what an engine sees at once: a smaller one pays more for
# the interpreter, and a larger one for memory.
PIECE_PAIRS = 1_200_000
BLOCK_PAIRS = 120_000
MAX_THREADS = 8


@dataclass(frozen=True)
class Scored:
    """Whole tracks and their results. Each column is (assets, reports); NaN is no score."""

    reports: pl.DataFrame
    columns: dict[str, Floats]


def output_names(slug: str, engine: Engine[Any]) -> list[str]:
    further = [*engine.outputs, *(["raw"] if engine.document.stabiliser else [])]
    return [slug, *(f"{slug}.{name}" for name in further)]


def check_choices(assets: Sequence[Asset], climate: str, *, geographic: bool) -> None:
    """Refuse what tracks with that kind of coordinates cannot be scored against."""
    if climate not in CLIMATES:
        raise InputError(f"the climate is one of {', '.join(CLIMATES)}, not {climate!r}")
    if not assets:
        raise InputError("there is no defended asset: choose at least one")
    kinds = {True: "geographic (lat, lon)", False: "local (x_m, y_m)"}
    for asset in assets:
        if asset.geographic != geographic:
            raise InputError(
                f"the tracks have {kinds[geographic]} coordinates and the asset "
                f"{asset.name!r} has {kinds[asset.geographic]} ones; give both the same kind"
            )


def check_columns(
    engines: Mapping[str, Engine[Any]], columns: Iterable[str], mapped: Iterable[str]
) -> list[str]:
    """A notice for each bound column that tracks with these `columns` lack.

    Refuses one of the files' `mapped` columns, which became features in other units.
    """
    kept, taken = ({name.casefold() for name in names} for names in (columns, mapped))
    notices = []
    for slug, engine in engines.items():
        for name in engine.inputs:
            column = name.removeprefix(COLUMN_PREFIX)
            if column == name or column.casefold() in kept:
                continue
            if column.casefold() in taken:
                cause = f"it reads the column {column!r}, which in tracks is a feature in SI units"
                raise InputError(f"{cause}; bind or learn that, such as speed_mps", source=slug)
            notices.append(f"{slug}: the tracks have no column {column!r}, so it is unknown.")
    return notices


def split(tracks: Tracks, size: int) -> list[Tracks]:
    """Cut between tracks, into pieces of about `size` reports."""
    bounds = tracks.track_bounds()
    wanted = np.arange(0, bounds[-1], max(size, 1))
    cuts = sorted({*bounds[np.searchsorted(bounds, wanted)].tolist(), int(bounds[-1])})
    return [replace(tracks, reports=tracks.reports[start:stop]) for start, stop in pairwise(cuts)]


def score(
    tracks: Tracks,
    assets: Sequence[Asset],
    engines: Mapping[str, Engine[Any]],
    *,
    climate: str = DEFAULT_CLIMATE,
    features: Sequence[str] = (),
    threads: int | None = None,
) -> Iterator[Scored]:
    """Score a piece at a time, in track order. `features` names numeric ones to keep as columns."""
    check_choices(assets, climate, geographic=tracks.geographic)
    pieces = split(tracks, PIECE_PAIRS // len(assets))

    def work(piece: Tracks) -> Scored:
        return _score_piece(piece, assets, engines, climate, features)

    threads = min(threads or min(pl.thread_pool_size(), MAX_THREADS), len(pieces))
    return in_order(work, pieces, threads) if threads > 1 else map(work, pieces)


def _score_piece(
    tracks: Tracks,
    assets: Sequence[Asset],
    engines: Mapping[str, Engine[Any]],
    climate: str,
    kept: Sequence[str],
) -> Scored:
    if "maneuvers" in kept or any("maneuvers" in engine.inputs for engine in engines.values()):
        tracks = with_maneuvers(tracks)
    features = ReportFeatures(tracks.reports, assets, climate)
    names = [name for slug, engine in engines.items() for name in output_names(slug, engine)]
    columns = {name: np.empty(features.shape) for name in [*names, *kept]}

    blocks = max(round(prod(features.shape) / BLOCK_PAIRS), 1)
    step = ceil(tracks.reports.height / blocks)
    for start in range(0, tracks.reports.height, step):
        block, rows = features.block(start, start + step), slice(start, start + step)
        for slug, engine in engines.items():
            scores = engine.score(block)
            columns[f"{slug}.raw" if engine.document.stabiliser else slug][:, rows] = scores.threat
            for name in engine.outputs:
                columns[f"{slug}.{name}"][:, rows] = scores.outputs[name]
        for name in kept:
            columns[name][:, rows] = block.number(name)

    for slug, engine in engines.items():
        if stabiliser := engine.document.stabiliser:
            time, legs = tracks.reports["time"].to_numpy(), tracks.leg_bounds()
            columns[slug] = stabilise(columns[f"{slug}.raw"], time, legs, stabiliser.release_s)
    return Scored(tracks.reports, columns)
