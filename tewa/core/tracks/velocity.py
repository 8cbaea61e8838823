"""Speed, course and climb from a track's earlier reports, where the file gives none."""

import numpy as np
import polars as pl

from tewa.core.arrays import Bools, Floats, Ints
from tewa.core.features.geometry import east_north

# Nothing in the air is faster: a derived speed above this comes from a bad first report.
ORBITAL_MPS = 8000.0
# A baseline this many times the recent timing error keeps the speed within a few per cent.
BASELINE_PER_ERROR = 16
SHORT_BASELINE_PER_ERROR = 3
LONGEST_BASELINE_MS = 30_000
ERROR_MEMORY = 60
# Barometric altitude comes in steps of 25 ft or more.
CLIMB_BASELINE_MS = 4000
LEG_STRIDE = 2**32


def displacement(frame: pl.DataFrame, earlier: Ints, later: Ints) -> tuple[Floats, Floats]:
    """Metres east and north from the earlier rows to the later, in the later one's directions."""
    if "lat" not in frame.columns:
        x, y = frame["x_m"].to_numpy(), frame["y_m"].to_numpy()
        return x[later] - x[earlier], y[later] - y[earlier]
    lat, lon = frame["lat"].to_numpy(), frame["lon"].to_numpy()
    east, north = east_north(lat[later], lon[later], lat[earlier], lon[earlier])
    moved = (lat[later] != lat[earlier]) | (lon[later] != lon[earlier])
    return -east * moved, -north * moved


def continuing_rows(ordered: pl.DataFrame) -> Ints:
    """The rows that follow one of their own track."""
    return np.flatnonzero((ordered["track"] == ordered["track"].shift()).fill_null(False))


class _Legs:
    """Rows in time order, where `starts` marks each that has no past to derive from."""

    def __init__(self, time: Floats, starts: Bools) -> None:
        self.rows = np.arange(len(time))
        self.first = np.maximum.accumulate(self.rows * starts)
        # Whole numbers, so that no rounding depends on what else is in the file.
        steps = np.rint(np.diff(time, prepend=time[:1]) * 1000).astype(np.int64)
        self.clock_ms = np.cumsum(np.where(starts, 0, np.maximum(steps, 1)))

    def back(self, rows: Ints, baseline_ms: Ints | int) -> Ints:
        """The latest earlier row at least that long ago, or else the leg's first."""
        found = np.searchsorted(self.clock_ms, self.clock_ms[rows] - baseline_ms, "right") - 1
        earlier: Ints = np.maximum(np.minimum(found, rows - 1), self.first[rows])
        return earlier


def ground_velocity(
    frame: pl.DataFrame, starts: Bools, steps_m: Floats, rows: Ints
) -> tuple[Floats, Floats]:
    """Speed and course at `rows`; NaN where unknown. `steps_m` is each row's way from the last.

    A smooth track gets its latest step. One whose steps are uneven, from clock jitter or noise,
    gets a longer baseline.
    """
    time = frame["time"].to_numpy()
    legs = _Legs(time, starts)
    error_ms = _timing_error_ms(time, steps_m, legs)[rows]
    earlier = legs.back(rows, error_ms * BASELINE_PER_ERROR)
    # A second report cannot be checked when it comes, but the third can pass it over.
    third = np.flatnonzero(rows - legs.first[rows] == 2)
    past_second = np.hypot(*displacement(frame, rows[third] - 2, rows[third]))
    strayed = third[past_second < steps_m[rows[third]] / 4]
    earlier[strayed] = rows[strayed] - 2
    east, north = displacement(frame, earlier, rows)
    with np.errstate(invalid="ignore"):
        speed = np.hypot(east, north) / (time[rows] - time[earlier])
    course = np.arctan2(east, north)
    recent = legs.back(rows, error_ms * SHORT_BASELINE_PER_ERROR)
    at = np.flatnonzero((recent > earlier) & (error_ms > 0))
    short_s, long_s = (time[rows[at]] - time[back[at]] for back in (recent, earlier))
    lately = np.divide(displacement(frame, recent[at], rows[at]), short_s)
    speed[at], course[at] = _through_turns(
        speed[at], course[at], lately, short_s / long_s, error_ms[at] / 1000 / short_s
    )
    speed[speed > ORBITAL_MPS] = np.nan
    return speed, np.where(speed > 0, np.degrees(course) % 360, np.nan)


def _through_turns(
    speed: Floats, course: Floats, lately: Floats, share: Floats, noise_rad: Floats
) -> tuple[Floats, Floats]:
    """A long baseline lags in a turn and cuts the corner. The velocity over its last `share`
    shows that: it points elsewhere, by more than noise would, and is as fast as the arc."""
    latest = np.arctan2(*lately)
    turned = np.abs((latest - course + np.pi) % (2 * np.pi) - np.pi)
    along_arc = speed / np.sinc(np.minimum(turned / (1 - share) / np.pi, 0.5))
    turning = (turned > noise_rad) & (np.abs(np.hypot(*lately) - along_arc) < 0.25 * along_arc)
    return np.where(turning, along_arc, speed), np.where(turning, latest, course)


def _timing_error_ms(time: Floats, steps_m: Floats, legs: _Legs) -> Ints:
    """The largest recent zigzag in speed from step to step, as the time that would explain it.

    A real change of speed, however abrupt, goes one way and so counts for nothing.
    """
    error = np.zeros(len(time))
    with np.errstate(invalid="ignore", divide="ignore"):
        seconds = np.diff(time, prepend=time[:1])
        speed = steps_m / seconds
        up, down = speed[1:-1] - speed[:-2], speed[1:-1] - speed[2:]
        zigzag = np.minimum(np.abs(up), np.abs(down)) * (up * down > 0)
        error[2:] = 1000 * zigzag * seconds[1:-1] / ((speed[:-2] + speed[1:-1] + speed[2:]) / 3)
    error[legs.rows - legs.first < 3] = 0
    capped = np.minimum(np.nan_to_num(error), LONGEST_BASELINE_MS / BASELINE_PER_ERROR)
    # Lifting each leg above all before it keeps the window from seeing into them.
    floor = legs.first * LEG_STRIDE
    recent = pl.Series(floor + capped.astype(np.int64)).rolling_max(ERROR_MEMORY, min_samples=1)
    return np.asarray(recent.to_numpy() - floor, np.intp)


def climb_rate(time: Floats, altitude: Floats, starts: Bools) -> Floats:
    """From known altitudes only; 0 at the first of them."""
    legs = _Legs(time, starts)
    earlier = legs.back(legs.rows, CLIMB_BASELINE_MS)
    return (altitude - altitude[earlier]) / np.where(starts, 1, time - time[earlier])
