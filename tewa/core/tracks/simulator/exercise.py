"""Seeded exercises with a known truth, seen through an imperfect sensor."""

from dataclasses import dataclass, replace
from math import ceil, tau
from typing import Self

import numpy as np
import polars as pl
from numpy.random import Generator
from pydantic import Field, model_validator

from tewa.core.arrays import Floats, Ints
from tewa.core.engines.document import Part, Probability, refuse
from tewa.core.features.catalogue import FEATURES
from tewa.core.features.soft import parse_weights
from tewa.core.series import DTYPES
from tewa.core.tracks.base import Asset
from tewa.core.tracks.simulator.base import Simulation, as_recorded
from tewa.core.tracks.simulator.globe import to_globe
from tewa.core.tracks.simulator.motion import Routes, fly_routes, padded
from tewa.core.tracks.simulator.roles import Role, Span, traffic

MAX_REPORTS = 20_000_000
_TYPICAL_FLIGHT_S = 750
_BENCHMARK_REPORTS_PER_TRACK = 500


class Settings(Part):
    seed: int = Field(default=0, ge=0, description="the same seed gives the same exercise")
    targets: int = Field(default=200, ge=1, le=100_000, description="number of targets")
    assets: int = Field(default=3, ge=1, le=100, description="defended assets; one is an airport")
    spread_s: float = Field(
        default=1800, ge=0, le=604_800, description="targets appear over this many seconds"
    )
    interval_s: float = Field(default=2, ge=0.1, le=60, description="seconds between reports")
    missing: Probability = Field(default=0.5, description="share of targets that lack each cue")
    wrong: Probability = Field(default=0.02, description="share for which each cue is wrong")
    weaving: Probability = Field(default=0.35, description="share of hostile targets that weave")
    dropped: float = Field(default=0.05, ge=0, le=0.9, description="share of reports lost")
    noise: float = Field(default=1, ge=0, le=20, description="multiplies the sensor's errors")

    @model_validator(mode="after")
    def _can_be_made(self) -> Self:
        if self.missing + self.wrong > 1:
            refuse("the shares of missing and wrong cues add up to more than 1", "wrong")
        if self.targets * _TYPICAL_FLIGHT_S / self.interval_s > MAX_REPORTS:
            refuse(f"that exercise would have more than {MAX_REPORTS:,} reports", "targets")
        return self


@dataclass(frozen=True)
class Exercise(Simulation):
    # Track → its role. Kept out of the table, where a knowledge base could read it.
    roles: dict[str, str]


def exercise(seed: int = 0, **settings: float) -> Exercise:
    """Takes the fields of `Settings`. Truth is 1 for an attacker, and blank for a feint."""
    chosen = Settings.model_validate({"seed": seed, **settings})
    random = np.random.default_rng(seed)
    places = _asset_places(random, chosen.assets)
    cast = _cast(random, chosen.targets)
    routes = _routes(random, cast, places, chosen.weaving)
    targets = _targets(random, cast, chosen)
    reports = _scheduled(_sensed(random, fly_routes(routes, chosen.interval_s), chosen), targets)
    reports = as_recorded(to_globe(traffic().centre, reports))
    roles = (traffic().roles[index].name for index in cast)
    return Exercise(
        name=f"Exercise {seed}",
        description=f"A synthetic exercise with {chosen.targets:,} targets, from seed {seed}.",
        table=_with_cues(random, reports, targets, cast),
        assets=_assets(places),
        roles=dict(zip(targets["track"], roles, strict=True)),
    )


def benchmark(reports: int = 1_000_000, seed: int = 0) -> Exercise:
    """Exactly that many reports, of a track for every 500, with 10 assets."""
    targets = ceil(reports / _BENCHMARK_REPORTS_PER_TRACK)
    interval_s = 1.25
    while True:
        whole = exercise(seed, targets=targets, assets=10, interval_s=interval_s, dropped=0)
        if whole.table.height >= reports:
            kept = np.random.default_rng(seed).permutation(whole.table.height) < reports
            return replace(whole, table=whole.table.filter(kept))
        interval_s *= 0.8


def _asset_places(random: Generator, count: int) -> Floats:
    bearing = random.uniform(0, tau, count)
    distance = 1000 * random.uniform(*traffic().asset_distance_km, count)
    distance[0] = 0
    return np.column_stack([distance * np.sin(bearing), distance * np.cos(bearing)])


def _assets(places: Floats) -> list[Asset]:
    on_globe = to_globe(traffic().centre, pl.DataFrame(places, ["x_m", "y_m"], orient="row"))
    names = traffic().asset_names
    return [
        Asset(names[index] if index < len(names) else f"Site {index + 1}", lat, lon)
        for index, (lat, lon) in enumerate(on_globe.select(pl.all().round(5)).iter_rows())
    ]


def _cast(random: Generator, count: int) -> Ints:
    """Each target's role. Systematic sampling gives a small exercise the right mix too."""
    shares = np.cumsum([role.share for role in traffic().roles])
    marks = (np.arange(count) + random.random()) / count * shares[-1]
    return random.permutation(np.searchsorted(shares, marks))


def _hostile(cast: Ints) -> Floats:
    return np.array([traffic().sides[role.side].hostile for role in traffic().roles], float)[cast]


def _routes(random: Generator, cast: Ints, places: Floats, weaving: float) -> Routes:
    roles, count = traffic().roles, len(cast)
    longest = max(len(role.route) for role in roles)
    waypoints = np.empty((count, longest, 4))
    for index, role in enumerate(roles):
        own = cast == index
        waypoints[own] = padded(_waypoints(random, role, int(own.sum()), places), longest)
    weaves = random.random(count) < weaving * _hostile(cast)
    return Routes(
        waypoints=waypoints,
        last=np.array([len(role.route) - 1 for role in roles])[cast],
        types=[roles[index].type for index in cast],
        weave_deg=random.uniform(*traffic().weave_deg, count) * weaves,
        weave_period_s=random.uniform(*traffic().weave_period_s, count),
    )


def _waypoints(random: Generator, role: Role, count: int, places: Floats) -> Floats:
    """One draw for each flight and quantity serves all its waypoints, so a fast one stays fast."""
    asset, bearing, aside, out, altitude, speed = random.random((6, count, 1))
    if role.lanes:
        lanes = random.random((3, role.lanes, 1))
        asset, bearing, aside = lanes[:, random.integers(role.lanes, size=count)]
    origin = places[(asset * (1 if role.at_airport else len(places))).astype(np.intp)]
    out_m = 1000 * _within([leg.out_km for leg in role.route], out)
    aside_m = 1000 * _within([leg.aside_km for leg in role.route], aside)
    sin, cos = np.sin(tau * bearing), np.cos(tau * bearing)
    columns = [
        origin[..., 0] + out_m * sin + aside_m * cos,
        origin[..., 1] + out_m * cos - aside_m * sin,
        _within([leg.altitude_m for leg in role.route], altitude),
        _within([leg.speed_mps for leg in role.route], speed),
    ]
    return np.stack(columns, axis=2)


def _within(spans: list[Span], share: Floats) -> Floats:
    start, end = np.transpose(spans)
    drawn: Floats = start + (end - start) * share
    return drawn


def _targets(random: Generator, cast: Ints, chosen: Settings) -> pl.DataFrame:
    """A row for each: its id, start, truth and cues. Ids follow the order of appearance."""
    roles, count = traffic().roles, len(cast)
    starts = np.sort(random.uniform(0, chosen.spread_s, count))
    truths = pl.Series([traffic().sides[role.side].truth for role in roles], dtype=pl.Int8)
    return pl.DataFrame(
        {
            "track": [f"T{number:0{len(str(count))}}" for number in range(1, count + 1)],
            "start_s": starts - starts[0],
            **{cue: _cue(random, cue, cast, chosen) for cue in traffic().cues_of(roles[0])},
            "truth": truths.gather(cast),
        }
    )


def _cue(random: Generator, name: str, cast: Ints, chosen: Settings) -> pl.Series:
    """Missing or wrong for shares of all targets, whatever their role and their other cues."""
    odds = [parse_weights(traffic().cues_of(role)[name]) for role in traffic().roles]
    feature = FEATURES[name]
    levels = feature.levels or sorted({level for row in odds for level in row})
    cumulative = np.cumsum([[row.get(level, 0) for level in levels] for row in odds], axis=1)[cast]
    value = (random.random((len(cast), 1)) * cumulative[:, -1:] >= cumulative).sum(axis=1)
    fate = random.random(len(cast))
    another = (value + random.integers(1, len(levels), len(cast))) % len(levels)
    value = np.where(fate < chosen.wrong, another, value)
    value[fate >= 1 - chosen.missing] = len(levels)
    cells = pl.Series([*levels, None])
    cells = cells == "yes" if feature.kind == "flag" else cells.cast(DTYPES[feature.kind])
    return (cells.cast(pl.Int16) if feature.kind == "number" else cells).gather(value)


def _sensed(random: Generator, flown: pl.DataFrame, chosen: Settings) -> pl.DataFrame:
    """Lose some reports, never a track's first, and blur the rest."""
    kept = flown.filter(
        pl.Series(random.random(flown.height) >= chosen.dropped) | (pl.col("time") == 0)
    )
    errors = traffic().noise.model_dump()
    errors["x_m"] = errors["y_m"] = errors.pop("position_m")
    return kept.with_columns(
        pl.col(name) + pl.Series(random.normal(0, error * chosen.noise, kept.height))
        for name, error in errors.items()
    ).with_columns(pl.col("speed_mps", "altitude_m").clip(0))


def _scheduled(reports: pl.DataFrame, targets: pl.DataFrame) -> pl.DataFrame:
    """On the exercise's clock. `track` is still the target's row, which sorts as its id will."""
    return reports.rename({"flight": "track"}).with_columns(
        progress=pl.col("time") / pl.col("time").max().over("track").clip(1),
        time=pl.col("time") + targets["start_s"].gather(reports["flight"]),
    )


def _with_cues(
    random: Generator, reports: pl.DataFrame, targets: pl.DataFrame, cast: Ints
) -> pl.DataFrame:
    rows = reports["track"]
    table = reports.drop("progress").with_columns(targets.drop("start_s")[rows].get_columns())
    for cue, span in traffic().onset.items():
        onset = pl.Series(random.uniform(*span, len(cast)) * _hostile(cast)).gather(rows)
        shown = pl.col(cue) & (reports["progress"] >= onset)
        table = table.with_columns(pl.when(pl.col(cue).is_not_null()).then(shown))
    return table
