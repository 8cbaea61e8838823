"""Flights as an analyst lays them out: waypoints, speeds and timed cues."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np
import polars as pl
from pydantic import AfterValidator, Field, model_validator

from tewa.core.arrays import Floats
from tewa.core.engines.document import Name, Part, refuse, refuse_repeats
from tewa.core.errors import InputError
from tewa.core.features.catalogue import CUES, FEATURES, TYPES
from tewa.core.features.columns import Value
from tewa.core.series import DTYPES
from tewa.core.tracks.cues import parse_value
from tewa.core.tracks.simulator.base import as_recorded
from tewa.core.tracks.simulator.globe import to_globe, to_plane
from tewa.core.tracks.simulator.motion import (
    Routes,
    check_duration,
    durations_s,
    fly_routes,
    padded,
)

MAX_REACH_M = 2_000_000
MAX_REPORTS = 2_000_000


def _a_type(name: str) -> str:
    if name not in TYPES:
        raise ValueError(f"a type is one of {', '.join(TYPES)}")
    return name


class Waypoint(Part):
    """The altitude is reached at the waypoint; the speed holds from it on."""

    lat: float | None = Field(default=None, ge=-90, le=90)
    lon: float | None = Field(default=None, ge=-180, le=180)
    x_m: float | None = Field(default=None, ge=-MAX_REACH_M, le=MAX_REACH_M)
    y_m: float | None = Field(default=None, ge=-MAX_REACH_M, le=MAX_REACH_M)
    altitude_m: float = Field(ge=-500, le=100_000)
    speed_mps: float = Field(ge=1, le=3000)

    @model_validator(mode="after")
    def _has_one_position(self) -> Self:
        given = [value is not None for value in (self.lat, self.lon, self.x_m, self.y_m)]
        if given not in ([True, True, False, False], [False, False, True, True]):
            refuse("give either lat and lon, or x_m and y_m")
        return self


class TimedCue(Part):
    """A cue's value from `at_s` seconds after the scenario's start. None makes it unknown."""

    cue: str
    value: Value
    at_s: float = Field(default=0, ge=0)

    @model_validator(mode="after")
    def _fits_its_cue(self) -> Self:
        if self.cue not in CUES:
            refuse(f"a cue is one of {', '.join(CUES)}", "cue")
        try:
            self.cell()
        except ValueError as error:
            refuse(f"{self.cue}: {error}", "value")
        return self

    def cell(self) -> Value:
        """The value as a track table holds it."""
        return parse_value(self.cue, self.value)


class Flight(Part):
    """`type` sets how it flies, and is its type cue until a timed cue says otherwise."""

    track: Name
    label: str = Field(default="", max_length=200)
    type: Annotated[str, AfterValidator(_a_type)] | None = None
    truth: Literal[0, 1] | None = None
    start_s: float = Field(default=0, ge=0, le=86_400)
    waypoints: list[Waypoint] = Field(min_length=2, max_length=200)
    cues: list[TimedCue] = Field(default=[], max_length=200)
    weave_deg: float = Field(default=0, ge=0, le=80)
    weave_period_s: float = Field(default=40, ge=5, le=3600)

    @model_validator(mode="after")
    def _goes_somewhere(self) -> Self:
        places = [(each.lat, each.lon, each.x_m, each.y_m) for each in self.waypoints]
        for index, (before, place) in enumerate(pairwise(places), 1):
            if place == before:
                refuse("this waypoint is where the one before it is", "waypoints", index)
        return self


class Plan(Part):
    flights: list[Flight] = Field(min_length=1, max_length=500)
    interval_s: float = Field(default=1, ge=0.1, le=60)

    @model_validator(mode="after")
    def _is_one_scenario(self) -> Self:
        refuse_repeats((flight.track for flight in self.flights), "flights")
        if len({each.lat is None for flight in self.flights for each in flight.waypoints}) > 1:
            refuse("some waypoints are local and some geographic", "flights")
        _refuse_too_long(self.paths(), self.interval_s)
        return self

    @property
    def centre(self) -> tuple[float, float] | None:
        """Where the plane that a geographic plan is flown on touches the globe."""
        first = self.flights[0].waypoints[0]
        return None if first.lat is None or first.lon is None else (first.lat, first.lon)

    def paths(self) -> list[Floats]:
        return [_on_plane(flight.waypoints, self.centre) for flight in self.flights]


def fly(plan: Plan) -> pl.DataFrame:
    """The plan's track table, free of noise."""
    flights, centre, paths = plan.flights, plan.centre, plan.paths()
    routes = Routes(
        waypoints=np.concatenate([padded(path[None], max(map(len, paths))) for path in paths]),
        last=np.array([len(path) - 1 for path in paths]),
        types=[flight.type for flight in flights],
        weave_deg=np.array([flight.weave_deg for flight in flights]),
        weave_period_s=np.array([flight.weave_period_s for flight in flights]),
    )
    flown = fly_routes(routes, plan.interval_s).partition_by("flight", include_key=False)
    reports = pl.concat(map(_described, flown, flights), how="diagonal")
    return as_recorded(to_globe(centre, reports) if centre else reports)


def _on_plane(waypoints: Sequence[Waypoint], centre: tuple[float, float] | None) -> Floats:
    rows = [(w.x_m, w.y_m, w.altitude_m, w.speed_mps, w.lat, w.lon) for w in waypoints]
    path = np.array(rows, np.float64)
    if centre:
        path[:, 0], path[:, 1] = to_plane(centre, path[:, 4], path[:, 5])
        if np.hypot(path[:, 0], path[:, 1]).max() > MAX_REACH_M:
            refuse(f"a waypoint is over {MAX_REACH_M // 1000:,} km from the first one", "flights")
    return path[:, :4]


def _refuse_too_long(paths: Sequence[Floats], interval_s: float) -> None:
    durations = [float(durations_s(path)) for path in paths]
    if sum(durations) / interval_s > MAX_REPORTS:
        refuse(f"these flights would make more than {MAX_REPORTS:,} reports", "interval_s")
    for index, seconds in enumerate(durations):
        try:
            check_duration(seconds, interval_s)
        except InputError as error:
            refuse(error.cause, "flights", index)


def _described(reports: pl.DataFrame, flight: Flight) -> pl.DataFrame:
    reports = reports.with_columns(
        (pl.col("time") + flight.start_s).round(3), track=pl.lit(flight.track)
    )
    for name, value in {"label": flight.label or None, "truth": flight.truth}.items():
        if value is not None:
            reports = reports.with_columns(pl.lit(value).alias(name))
    cues = [TimedCue(cue="type", value=flight.type)] if flight.type else []
    cues += sorted(flight.cues, key=lambda cue: cue.at_s)
    for name in dict.fromkeys(cue.cue for cue in cues):
        changes = [cue for cue in cues if cue.cue == name]
        values = [None, *(cue.cell() for cue in changes)]
        latest = np.searchsorted([cue.at_s for cue in changes], reports["time"], side="right")
        column = pl.Series(name, values, DTYPES[FEATURES[name].kind])
        reports = reports.with_columns(column.gather(latest))
    return reports
