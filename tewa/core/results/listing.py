"""A ranked list as a reader gets it: searched, filtered, sorted and described."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, get_args

import numpy as np
import polars as pl

from tewa.core.arrays import Ints
from tewa.core.engines.base import Engine
from tewa.core.engines.explain import Case, reasons
from tewa.core.features.catalogue import CUES, GEOMETRY, TYPES, lookup
from tewa.core.features.reports import ReportFeatures
from tewa.core.features.soft import parse_distribution
from tewa.core.levels import level_of
from tewa.core.quantities import Units
from tewa.core.results.container import Array
from tewa.core.results.lens import Lens

TREND_S = 30.0
# A smaller change over `TREND_S` is a steady score.
TREND_FROM = 0.02
_REPORTED_CUES = frozenset(CUES) - {"maneuvers"}

SortKey = Literal["rank", "track", "type", "asset", "distance_m", "range_at_cpa_m", "tbh_s"]
SORT_KEYS = get_args(SortKey)


@dataclass(frozen=True)
class Entry:
    """A target in the list. `time` is that of its report; no score has no rank or threat."""

    rank: int | None
    track: str
    asset: str
    threat: float | None
    time: float


@dataclass(frozen=True)
class Described(Entry):
    """`threats` has one for each asset of the evaluation. An infinite time is null."""

    label: str | None
    type: str
    level: str
    trend: str | None
    held: bool
    distance_m: float | None
    range_at_cpa_m: float | None
    tcpa_s: float | None
    tbh_s: float | None
    reason: str
    known_inputs: int
    inputs: int
    little_evidence: bool
    threats: list[float | None]


def shown(values: Array) -> list[Any]:
    """Stored scores to the six decimals that they hold, with None for no score."""
    rounded = values.astype(np.float64).round(6)
    return list(np.where(np.isnan(rounded), np.array(None), rounded).tolist())


def narrowed(
    lens: Lens, listing: pl.DataFrame, *, search: str = "", type: str = "", level: str = ""
) -> pl.DataFrame:
    """The targets that match. Each keeps its rank in the whole list."""
    if level:
        listing = listing.filter(
            pl.Series([level_of(t) == level for t in listing["threat"]], dtype=pl.Boolean)
        )
    if type:
        listing = listing.filter(_types(lens, listing) == type)
    if search:
        labels = lens.results.column("label", listing["row"].to_numpy())
        texts = (
            f"{track}\n{label or ''}" for track, label in zip(listing["track"], labels, strict=True)
        )
        wanted = search.casefold()
        listing = listing.filter(
            pl.Series([wanted in text.casefold() for text in texts], dtype=pl.Boolean)
        )
    return listing


def sorted_by(lens: Lens, listing: pl.DataFrame, key: SortKey, *, descending: bool) -> pl.DataFrame:
    """Targets with no score stay on top, whatever the order."""
    if key == "rank" and not descending:
        return listing
    assets = listing["asset"].to_numpy()
    if key == "type":
        values = _types(lens, listing)
    elif key == "asset":
        values = pl.Series([asset.name for asset in lens.results.assets]).gather(assets)
    elif key in listing.columns:
        values = listing[key]
    else:
        numbers = _features(lens, listing["row"].to_numpy()).number(key)
        values = pl.Series(numbers[assets, np.arange(len(assets))])
    if values.dtype == pl.String:
        values = values.str.to_lowercase()
    elif values.dtype.is_float():
        values = values.fill_nan(None)
    return listing.sort(
        pl.col("rank").is_not_null(),
        pl.lit(values),
        descending=[False, descending],
        nulls_last=True,
        maintain_order=True,
    )


def entries(lens: Lens, listing: pl.DataFrame) -> list[Entry]:
    results = lens.results
    return [
        Entry(*fields)
        for fields in zip(
            listing["rank"].to_list(),
            listing["track"].to_list(),
            [results.assets[asset].name for asset in listing["asset"].to_list()],
            shown(listing["threat"].to_numpy()),
            results.times(listing["row"].to_numpy()).tolist(),
            strict=True,
        )
    ]


def described(
    lens: Lens, engine: Engine[Any], listing: pl.DataFrame, units: Units = "si"
) -> list[Described]:
    """Geometry and reasons are not stored: they are worked out for the rows that are shown."""
    results = lens.results
    rows, assets = listing["row"].to_numpy(), listing["asset"].to_numpy()
    features, each = _features(lens, rows), np.arange(len(rows))
    cases = [features.case(asset, row, engine.inputs) for row, asset in enumerate(assets.tolist())]
    # The climate and the asset's priority are always known, and say nothing of the target.
    evidence = [name for name in engine.inputs if lookup(name).group != "context"]
    known = [sum(case[name] is not None for name in evidence) for case in cases]
    threat, before = lens.highest(rows), results.earlier(rows, TREND_S)
    change = np.where(before < rows, threat - lens.highest(before), np.nan)
    columns: dict[str, list[Any]] = {
        "label": labels(lens, rows),
        "type": _types(lens, listing).to_list(),
        "level": [level_of(value) for value in threat.tolist()],
        "trend": [_trend(value) for value in change.tolist()],
        "held": (threat > results.score_cells(lens.raw, rows, assets) + 1e-6).tolist(),
        **{
            name: _finite(features.number(name)[assets, each].round(1))
            for name in ("distance_m", "range_at_cpa_m", "tcpa_s", "tbh_s")
        },
        "reason": reasons(engine, cases, units),
        "known_inputs": known,
        "little_evidence": [_is_little(case, evidence) for case in cases],
        "threats": shown(results.scores(lens.slug, rows).T),
    }
    return [
        Described(**vars(entry), **dict(zip(columns, fields, strict=True)), inputs=len(evidence))
        for entry, *fields in zip(entries(lens, listing), *columns.values(), strict=True)
    ]


def labels(lens: Lens, rows: Ints) -> list[str | None]:
    return [None if label is None else str(label) for label in lens.results.column("label", rows)]


def _features(lens: Lens, rows: Ints) -> ReportFeatures:
    return ReportFeatures(lens.results.reports(rows), lens.results.assets, lens.results.climate)


def _types(lens: Lens, listing: pl.DataFrame) -> pl.Series:
    texts = lens.results.column("type", listing["row"].to_numpy())
    return pl.Series(
        [_likeliest(text if isinstance(text, str) else "") for text in texts], dtype=pl.String
    )


@lru_cache(maxsize=1024)
def _likeliest(text: str) -> str:
    distribution = parse_distribution(text, TYPES)
    return max(distribution, key=distribution.__getitem__, default="unknown")


def _is_little(case: Case, evidence: list[str]) -> bool:
    """Under a third of the inputs are known, or none of the cues, or not all of the geometry."""
    known = {name for name in evidence if case[name] is not None}
    unknown = set(evidence) - known
    return (
        3 * len(known) < len(evidence)
        or not unknown.isdisjoint(GEOMETRY)
        or (known.isdisjoint(_REPORTED_CUES) and not unknown.isdisjoint(_REPORTED_CUES))
    )


def _trend(change: float) -> str | None:
    if change != change:
        return None
    return "steady" if abs(change) < TREND_FROM else "rising" if change > 0 else "falling"


def _finite(values: Array) -> list[Any]:
    return shown(np.where(np.isinf(values), np.nan, values))
