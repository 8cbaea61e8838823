"""How a change moves the targets of a scenario. The scores are named `before` and `after`."""

from collections.abc import Iterable, Sequence
from heapq import nlargest
from typing import Any

import numpy as np
import polars as pl

from tewa.core.analysis.ranking import peaks, ranked
from tewa.core.analysis.thinning import thin
from tewa.core.arrays import Floats
from tewa.core.engines.base import Json
from tewa.core.levels import level_of
from tewa.core.scoring import Scored
from tewa.core.tracks.base import Asset, Tracks

SIDES = ("before", "after")
# Less than this does not show in three decimals.
MOVED = 0.0005
CURVES = 12
CURVE_POINTS = 400
LISTED = 500
_RANKED_BY = {"track": pl.String, "threat": pl.Float64, "priority": pl.Float64, "tbh_s": pl.Float64}


def measure(pieces: Iterable[Scored], assets: Sequence[Asset], gap_s: float) -> Json:
    """Each target's two peaks and its largest move, and the curves that moved most."""
    targets: list[Json] = []
    curves: list[Json] = []
    for piece in pieces:
        bounds = Tracks(piece.reports).track_bounds()
        before, after = (np.fmax.reduce(piece.columns[side], axis=0) for side in SIDES)
        moves = np.maximum.reduceat(_move(piece), bounds[:-1])
        found = zip(*(_peaks(piece, side, assets) for side in SIDES), moves.tolist(), strict=True)
        own = [{"track": a["track"], "before": a, "after": b, "move": m} for a, b, m in found]
        times = piece.reports["time"].to_numpy()
        for index in np.argsort(-moves, kind="stable")[:CURVES]:
            rows = slice(bounds[index], bounds[index + 1])
            curve = _curve(times[rows], before[rows], after[rows], gap_s)
            curves.append({"track": own[index]["track"], "move": own[index]["move"], **curve})
        targets += own
    return {"targets": targets, "curves": _most_moved(curves)}


def summarise(parts: Sequence[Json]) -> Json:
    targets = [target for part in parts for target in part["targets"]]
    ranks = {side: _ranks([target[side] for target in targets]) for side in SIDES}
    rows: list[Json] = [
        {"track": target["track"], "move": target["move"]}
        | {side: _standing(target[side], ranks[side]) for side in SIDES}
        for target in targets
    ]
    reranked = [row for row in rows if row["before"]["rank"] != row["after"]["rank"]]
    moved = [row for row in rows if row["move"] >= MOVED]
    changed = {row["track"]: row for row in [*reranked, *moved]}.values()
    return {
        "targets": len(rows),
        "reranked": len(reranked),
        "relevelled": sum(row["before"]["level"] != row["after"]["level"] for row in rows),
        "moved": len(moved),
        "changed": len(changed),
        "rows": sorted(changed, key=lambda r: min(r[side]["rank"] or 0 for side in SIDES))[:LISTED],
        "curves": _most_moved([curve for part in parts for curve in part["curves"]]),
    }


def _move(piece: Scored) -> Floats:
    """At each report, against any asset. Gaining or losing a score counts as the whole scale."""
    before, after = (piece.columns[side] for side in SIDES)
    apart = np.where(np.isnan(before) != np.isnan(after), 1, np.nan_to_num(np.abs(after - before)))
    return np.asarray(apart.max(axis=0))


def _peaks(piece: Scored, side: str, assets: Sequence[Asset]) -> list[Json]:
    # JSON has no infinity, and the largest single-precision number ranks the same.
    finite = pl.col("tbh_s").clip(upper_bound=float(np.finfo(np.float32).max))
    rows = peaks(piece, side, assets).with_columns(finite).select(*_RANKED_BY, "asset").to_dicts()
    return [row | {"asset": assets[row["asset"]].name} for row in rows]


def _ranks(found: list[Json]) -> dict[str, int | None]:
    return dict(ranked(pl.DataFrame(found, _RANKED_BY)).select("track", "rank").iter_rows())


def _standing(peak: Json, ranks: dict[str, int | None]) -> Json:
    threat = peak["threat"]
    rank = ranks[peak["track"]]
    return {"rank": rank, "threat": threat, "level": level_of(threat), "asset": peak["asset"]}


def _curve(times: Floats, before: Floats, after: Floats, gap_s: float) -> Json:
    kept = np.union1d(*(thin(times, values, CURVE_POINTS // 2) for values in (before, after)))
    leg = np.cumsum(np.diff(times, prepend=times[0]) > gap_s)[kept]
    breaks = np.flatnonzero(np.diff(leg)) + 1

    def listed(values: Floats) -> list[Any]:
        broken = np.insert(values[kept], breaks, np.nan).round(4)
        return pl.Series(broken, nan_to_null=True).to_list()

    return {"time": listed(times), "before": listed(before), "after": listed(after)}


def _most_moved(curves: list[Json]) -> list[Json]:
    return nlargest(CURVES, (c for c in curves if c["move"] >= MOVED), key=lambda c: c["move"])
