"""Find reports that disagree with their track's own motion, from earlier reports alone.

A report is an outlier if it lies beyond the reach of the last good one. Reach grows with the speed
that the track has shown or reports, so no speed is too high and none too low. Outliers that agree
with each other for long enough are the truth: the track restarts from them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import dist, inf
from typing import Any

import numpy as np

from tewa.core.arrays import Bools, Floats

# After this many outliers in agreement, the next one like them is believed.
RECOVERY = 3
# With one report behind it, a track's reported speed is only a rough guide.
FIRST_STEP_ALLOWANCE = 5


@dataclass(frozen=True)
class Motion:
    """What a real target, seen by a real sensor, may do beyond keeping its speed."""

    noise_m: float
    jitter_s: float
    acceleration_mps2: float
    greatest_gain_mps: float

    def reach(self, speed: Any, seconds: Any, least: Callable[[Any, Any], Any] = min) -> Any:
        gain = least(self.acceleration_mps2 * seconds, self.greatest_gain_mps)
        return self.noise_m + speed * (1.5 * seconds + self.jitter_s) + gain * seconds


HORIZONTAL = Motion(noise_m=300, jitter_s=2, acceleration_mps2=30, greatest_gain_mps=400)
VERTICAL = Motion(noise_m=100, jitter_s=1, acceleration_mps2=30, greatest_gain_mps=150)


def step_lengths(points: Sequence[Floats], back: int = 1) -> Floats:
    """Each row's distance from the row `back` before it; 0 where there is none."""
    squares = np.zeros(len(points[0]))
    for axis in points:
        squares[back:] += np.square(axis[back:] - axis[:-back])
    return np.sqrt(squares)


def find_outliers(
    time: Floats, points: Sequence[Floats], reported: Floats, starts: Bools, motion: Motion
) -> tuple[Bools, Bools]:
    """The outliers, and the rows where a track restarts. `reported` speeds are 0 if unknown."""
    walk = _Walk(time, points, reported, starts, motion)
    done = 0
    for row in np.flatnonzero(_suspects(time, points, reported, starts, motion)).tolist():
        if row >= done:
            done = walk.from_row(row)
    return walk.outliers, walk.restarts


def _suspects(
    time: Floats, points: Sequence[Floats], reported: Floats, starts: Bools, motion: Motion
) -> Bools:
    """Rows out of reach if all before them were good. This spares the walk nearly every row."""
    steps, seconds = step_lengths(points), np.diff(time, prepend=time[:1])
    with np.errstate(invalid="ignore", divide="ignore"):
        shown = np.where(starts, 0, steps / seconds)
    speed = reported.copy()
    speed[1:] = np.maximum(speed[1:], shown[:-1])
    suspects: Bools = (steps > motion.reach(speed, seconds, np.minimum)) & ~starts
    return suspects


class _Walk:
    def __init__(
        self,
        time: Floats,
        points: Sequence[Floats],
        reported: Floats,
        starts: Bools,
        motion: Motion,
    ) -> None:
        self.time, self.reported, self.starts = time.item, reported.item, starts
        self.axes = [axis.item for axis in points]
        self.motion = motion
        self.outliers = np.zeros(len(time), bool)
        self.restarts = np.zeros(len(time), bool)

    def from_row(self, row: int) -> int:
        """Judges rows one by one until the track is steady again, and returns the next row."""
        good = [row - 1]
        while len(good) < RECOVERY and not (self.starts[good[0]] or self.restarts[good[0]]):
            good.insert(0, good[0] - 1)
        rivals: list[int] = []
        steady = 0
        while row < len(self.starts) and not self.starts[row] and steady < RECOVERY:
            fits = self._fits(good, row)
            follows = bool(rivals) and self._fits(rivals, row)
            nearer = follows and self._apart(rivals[-1], row) < self._apart(good[-1], row) / 2
            if nearer and (fits or len(rivals) >= min(len(good), RECOVERY)):
                self.restarts[row] = True
                good, rivals, steady = [row], [], 1
            elif fits:
                good, rivals, steady = [*good[1 - RECOVERY :], row], [], steady + 1
            else:
                self.outliers[row] = True
                rivals, steady = [*rivals[1 - RECOVERY :], row] if follows else [row], 0
            row += 1
        return row

    def _fits(self, past: list[int], row: int) -> bool:
        speed = max(self.reported(row), self.reported(past[-1]))
        allowance = 1.0 if len(past) > 1 else FIRST_STEP_ALLOWANCE if speed else inf
        for earlier, later in pairwise(past):
            speed = max(
                speed, self._apart(earlier, later) / (self.time(later) - self.time(earlier))
            )
        reach: float = self.motion.reach(speed, self.time(row) - self.time(past[-1]))
        return self._apart(past[-1], row) <= reach * allowance

    def _apart(self, one: int, other: int) -> float:
        return dist([axis(one) for axis in self.axes], [axis(other) for axis in self.axes])
