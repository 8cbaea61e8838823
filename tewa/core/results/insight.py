"""Why a stored score is what it is, what moved it, and what it would be otherwise."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from tewa.core.arrays import Floats, Ints
from tewa.core.engines.base import Engine
from tewa.core.engines.explain import Change, Explanation, changes, explain
from tewa.core.engines.stabiliser import held_since
from tewa.core.features.catalogue import CUES, FEATURES
from tewa.core.features.columns import Value
from tewa.core.features.reports import ReportFeatures
from tewa.core.levels import level_of
from tewa.core.quantities import Units
from tewa.core.results.drawing import STEP, jumps_in
from tewa.core.results.lens import Lens
from tewa.core.results.listing import TREND_S, Entry, entries, labels, shown
from tewa.core.results.writing import TBH
from tewa.core.scoring import score
from tewa.core.series import DTYPES
from tewa.core.tracks.base import Tracks

# Threats that are this close may tie in single precision.
_TIE = 1e-6


@dataclass(frozen=True)
class Why:
    """`threat` is the listed value. A stabiliser may hold it above the explanation's own."""

    track: str
    label: str | None
    time: float
    asset: str
    threat: float | None
    level: str
    held_since: float | None
    cues: dict[str, Value]
    explanation: Explanation


@dataclass(frozen=True)
class Moved:
    """The knowledge base's own values for one asset at two reports, and what differs."""

    asset: str
    is_step: bool
    since: float
    time: float
    before: float | None
    after: float | None
    changes: list[Change]


@dataclass(frozen=True)
class Supposed:
    before: Entry
    after: Entry
    listed: int
    explanation: Explanation


def why(lens: Lens, engine: Engine[Any], row: int, units: Units = "si") -> Why:
    results, rows = lens.results, np.array([row])
    asset = int(lens.threatened(rows)[0])
    reports = results.reports(rows)
    features = ReportFeatures(reports, results.assets, results.climate)
    span = slice(int(_remembered_from(lens, engine, rows)[0]), row + 1)
    raw, value = (results.scores(name, span)[asset] for name in (lens.raw, lens.slug))
    threat = shown(value[-1:])[0]
    return Why(
        track=reports["track"][0],
        label=labels(lens, rows)[0],
        time=reports["time"][0],
        asset=results.assets[asset].name,
        threat=threat,
        level=level_of(threat),
        held_since=held_since(raw, value, results.times(span)),
        cues=features.case(asset, 0, CUES),
        explanation=explain(engine, features.case(asset, 0, engine.inputs), units),
    )


def moved(
    lens: Lens, engine: Engine[Any], row: int, since: int | None = None, units: Units = "si"
) -> Moved | None:
    """Against the row `since`. Without one: the latest recent step, or else the recent drift."""
    results, steps = lens.results, np.array([], np.intp)
    if since is None:
        since = int(results.earlier(np.array([row]), TREND_S)[0])
        steps = np.flatnonzero(jumps_in(lens, slice(since, row + 1)) >= STEP) + since
    if len(steps):
        since, row = int(steps[-1]) - 1, int(steps[-1])
    if since == row:
        return None
    rows = np.array([since, row])
    raw = lens.highest(rows, lens.raw)
    # The asset that was or became the most threatened one is where the curve's change lies.
    asset = int(lens.threatened(rows)[int(not raw[0] > raw[1])])
    features = ReportFeatures(results.reports(rows), results.assets, results.climate)
    before, after = (features.case(asset, each, engine.inputs) for each in (0, 1))
    times, values = results.times(rows).tolist(), shown(results.scores(lens.raw, rows)[asset])
    return Moved(
        asset=results.assets[asset].name,
        is_step=bool(len(steps)),
        since=times[0],
        time=times[1],
        before=values[0],
        after=values[1],
        changes=changes(engine, before, after, units),
    )


def suppose(
    lens: Lens,
    engine: Engine[Any],
    row: int,
    at: float,
    cues: Mapping[str, Value],
    climate: str,
    units: Units = "si",
) -> Supposed:
    """Score and rank as if the target had had those cues, and all the climate, from the start."""
    results, rows = lens.results, np.array([row])
    listed = results.rows_at(at)
    threat, tbh_s = lens.scores(lens.slug, listed), lens.scores(TBH, listed)
    before = lens.standings(listed, threat, tbh_s)

    own = results.reports(_windows(_remembered_from(lens, engine, rows), rows)).with_columns(
        pl.lit(value, DTYPES[FEATURES[name].kind]).alias(name) for name, value in cues.items()
    )
    supposed = _scored(lens, engine, own, climate)[:, -1]
    if climate != results.climate:
        # All that counts of the others is which side of the target they are on. One that its latest
        # report puts above stays there, and an old report cannot hold any that high.
        value = float(np.fmax.reduce(supposed, initial=0))
        latest = np.fmax.reduce(_scored(lens, engine, results.reports(listed), climate), axis=0)
        remembered = _remembered_from(lens, engine, listed, value)
        firsts = np.where(latest > value + _TIE, listed, remembered)
        others = _scored(lens, engine, results.reports(_windows(firsts, listed)), climate)
        threat[:] = others[:, np.cumsum(listed - firsts + 1) - 1]
    threat[:, listed.searchsorted(row)] = supposed
    after = lens.standings(listed, threat, tbh_s)

    was, now = (each.filter(pl.col("row") == row) for each in (before, after))
    features = ReportFeatures(own.tail(1), results.assets, climate)
    explanation = explain(engine, features.case(now["asset"][0], 0, engine.inputs), units)
    return Supposed(entries(lens, was)[0], entries(lens, now)[0], len(listed), explanation)


def _remembered_from(lens: Lens, engine: Engine[Any], rows: Ints, above: float = 0) -> Ints:
    """For each row, the first report that can still hold its value at `above` or more."""
    stabiliser = engine.document.stabiliser
    if stabiliser is None:
        return rows
    return lens.results.earlier(rows, stabiliser.release_s * (1 + _TIE - above))


def _windows(firsts: Ints, lasts: Ints) -> Ints:
    """All rows from each first to its last."""
    ends = np.cumsum(lasts - firsts + 1)
    rows: Ints = np.arange(ends[-1]) + np.repeat(lasts + 1 - ends, lasts - firsts + 1)
    return rows


def _scored(lens: Lens, engine: Engine[Any], reports: pl.DataFrame, climate: str) -> Floats:
    tracks = Tracks(reports, lens.results.dated, lens.results.gap_s)
    pieces = score(tracks, lens.assets, {lens.slug: engine}, climate=climate)
    return np.hstack([piece.columns[lens.slug] for piece in pieces])
