"""Point-mass flight along waypoints, for all flights at once.

Each steers for its next waypoint, within its type's limits on turning, acceleration and climb.
It cuts a corner as an autopilot does, and ends on its last waypoint.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from math import ceil, pi, tau

import numpy as np
import polars as pl

from tewa.core.arrays import Bools, Floats, Ints
from tewa.core.errors import InputError
from tewa.core.tracks.simulator.base import FIGURES

LONGEST_STEP_S = 1.0
MAX_STEPS = 40_000
_X, _Y, _ALTITUDE, _SPEED = range(4)
_MOTION = ("x_m", "y_m", "altitude_m", "speed_mps", "course_deg", "climb_mps")
# A weave dies away over this many seconds before a waypoint, so that the waypoint is met.
_WEAVE_FADE_S = 30.0


@dataclass(frozen=True)
class Routes:
    """A row for each flight. A waypoint's speed holds from that waypoint on."""

    waypoints: Floats  # (flights, waypoints, x_m y_m altitude_m speed_mps); the last one repeats
    last: Ints
    types: Sequence[str | None]
    weave_deg: Floats
    weave_period_s: Floats


def padded(waypoints: Floats, count: int) -> Floats:
    """Routes of one length, made `count` waypoints long."""
    return np.pad(waypoints, ((0, 0), (0, count - waypoints.shape[1]), (0, 0)), mode="edge")


def durations_s(waypoints: Floats) -> Floats:
    """Of each route, flown along straight legs."""
    legs = np.linalg.norm(np.diff(waypoints[..., :2], axis=-2), axis=-1)
    return np.asarray((legs / waypoints[..., :-1, _SPEED]).sum(axis=-1))


def check_duration(seconds: float, interval_s: float) -> None:
    limit_s = MAX_STEPS * interval_s / ceil(interval_s / LONGEST_STEP_S)
    if seconds > limit_s:
        raise InputError(
            f"a flight would last {seconds:,.0f} s, and the limit with a report every "
            f"{interval_s:g} s is {limit_s:,.0f} s"
        )


def fly_routes(routes: Routes, interval_s: float) -> pl.DataFrame:
    """A report every `interval_s`: `flight` (its row), `time` since it began, and its motion."""
    steps_per_report = ceil(interval_s / LONGEST_STEP_S)
    step_s = interval_s / steps_per_report
    check_duration(durations_s(routes.waypoints).max(), interval_s)
    aloft = _Aloft.at_start(routes)
    flights, times, motions = [], [], []
    # Turns and slow acceleration make a flight longer than its legs.
    for step in range(2 * MAX_STEPS):
        if step % steps_per_report == 0:
            flights.append(aloft.flight)
            times.append(np.full(len(aloft.flight), step * step_s))
            motions.append(aloft.motion())
        aloft = aloft.advanced(routes, step * step_s, step_s)
        if not len(aloft.flight):
            motion = dict(zip(_MOTION, np.concatenate(motions, axis=1), strict=True))
            return pl.DataFrame(
                {"flight": np.concatenate(flights), "time": np.concatenate(times), **motion}
            )
    raise InputError("a flight cannot make its turns at that speed; slow it down")


@cache
def _platforms() -> dict[str, list[float]]:
    limits = json.loads((FIGURES / "platforms.json").read_bytes())
    names = ("turn_mps2", "turn_deg_s", "acceleration_mps2", "climb_mps")
    return {kind: [row[name] for name in names] for kind, row in limits.items()}


@dataclass
class _Aloft:
    """The flights that have not yet ended. Courses are in radians."""

    flight: Ints
    goal: Ints
    x: Floats
    y: Floats
    altitude: Floats
    speed: Floats
    course: Floats
    climb: Floats
    limits: Floats

    @classmethod
    def at_start(cls, routes: Routes) -> "_Aloft":
        x, y, altitude, speed = routes.waypoints[:, 0].T
        east, north, up, _ = (routes.waypoints[:, 1] - routes.waypoints[:, 0]).T
        limits = np.array([_platforms()[kind or "unknown"] for kind in routes.types])
        climb = np.clip(up * speed / np.hypot(east, north).clip(1), -limits[:, 3], limits[:, 3])
        flight, goal = np.arange(len(x)), np.ones(len(x), np.intp)
        return cls(flight, goal, x, y, altitude, speed, np.arctan2(east, north), climb, limits)

    def motion(self) -> Floats:
        course = np.degrees(self.course) % 360
        return np.stack([self.x, self.y, self.altitude, self.speed, course, self.climb])

    def advanced(self, routes: Routes, time_s: float, step_s: float) -> "_Aloft":
        turn_mps2, turn_deg_s, acceleration, top_climb = self.limits.T
        goal = routes.waypoints[self.flight, self.goal]
        east, north = goal[:, _X] - self.x, goal[:, _Y] - self.y
        distance, bearing = np.hypot(east, north), np.arctan2(east, north)
        turn_rate = np.minimum(turn_mps2 / self.speed, np.radians(turn_deg_s))
        radius = self.speed / turn_rate
        to_go_s = np.maximum(distance / self.speed, step_s)

        off = _wrapped(bearing - self.course)
        wanted_turn = _wrapped(off + self._weave(routes, time_s, distance - 2 * radius))
        # A waypoint inside the turning circle would be orbited for ever: first fly clear of it.
        wanted_turn[distance < 2 * radius * np.abs(np.sin(off))] = 0
        turn = _limited(wanted_turn, turn_rate * step_s)
        wanted_speed = routes.waypoints[self.flight, self.goal - 1, _SPEED]
        speed = self.speed + _limited(wanted_speed - self.speed, acceleration * step_s)
        wanted_climb = _limited((goal[:, _ALTITUDE] - self.altitude) / to_go_s, top_climb)
        climb = self.climb + _limited(wanted_climb - self.climb, turn_mps2 * step_s)

        run, heading = (self.speed + speed) / 2 * step_s, self.course + turn / 2
        reached = distance <= np.maximum(1.5 * run, radius * self._corner(routes, bearing))
        moved = _Aloft(
            self.flight,
            self.goal + reached,
            self.x + run * np.sin(heading),
            self.y + run * np.cos(heading),
            self.altitude + (self.climb + climb) / 2 * step_s,
            speed,
            self.course + turn,
            climb,
            self.limits,
        )
        return moved.only(moved.goal <= routes.last[self.flight])

    def only(self, kept: Bools) -> "_Aloft":
        if kept.all():
            return self
        return _Aloft(*(getattr(self, each.name)[kept] for each in fields(self)))

    def _weave(self, routes: Routes, time_s: float, room_m: Floats) -> Floats:
        swing = np.sin(tau * time_s / routes.weave_period_s[self.flight])
        fade = np.clip(room_m / self.speed / _WEAVE_FADE_S, 0, 1)
        offset: Floats = np.radians(routes.weave_deg[self.flight]) * swing * fade
        return offset

    def _corner(self, routes: Routes, bearing: Floats) -> Floats:
        """How many turn radii before the waypoint its turn begins: at most one."""
        after = np.minimum(self.goal + 1, routes.last[self.flight])
        leg = routes.waypoints[self.flight, after] - routes.waypoints[self.flight, self.goal]
        angle = np.abs(_wrapped(np.arctan2(leg[:, _X], leg[:, _Y]) - bearing))
        return np.where(after > self.goal, np.tan(np.minimum(angle, pi / 2) / 2), 0)


def _wrapped(angle: Floats) -> Floats:
    return (angle + pi) % tau - pi


def _limited(value: Floats, limit: Floats) -> Floats:
    return np.minimum(np.maximum(value, -limit), limit)
