"""Set aside duplicates, stale repeats and jumps, blank altitude spikes, and derive velocity.

A report is judged only by those before it on its own track, and rows with the same time are put in
order by their content. So neither cutting a file short nor shuffling it changes a report.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tewa.core.arrays import Bools, Floats, Ints
from tewa.core.series import coded, floats
from tewa.core.threads import each
from tewa.core.tracks.base import place_columns
from tewa.core.tracks.outliers import (
    HORIZONTAL,
    VERTICAL,
    find_outliers,
    step_lengths,
)
from tewa.core.tracks.report import FILE, HEARD, LINE
from tewa.core.tracks.velocity import climb_rate, ground_velocity

KEPT, DUPLICATE, CONFLICT, STALE, JUMP = range(5)
MOTION = ("altitude_m", "speed_mps", "course_deg", "climb_mps")
# Small enough for a piece's arrays to stay in the processor's cache.
PIECE_ROWS = 50_000
MEAN_RADIUS_M = 6_371_000
MOVING_MPS = 2.0
# Without a reported speed: nothing faster than this, plus what it can shed, stops dead.
HOVERS_BELOW_MPS = 60.0
BRAKING_MPS2, BRAKING_S = 3.0, 15.0
LONGEST_REPEAT_S = 330.0
FIRST_CLIMB_SHARE = 1 / 3
# Below the lowest land, even by a barometer on a day of high pressure.
LOWEST_M = -700.0


@dataclass
class Cleaned:
    """`verdicts` has a code for each row of `frame`, and `blanked` the rows of altitude spikes."""

    frame: pl.DataFrame
    verdicts: NDArray[np.uint8]
    blanked: Ints


def clean(frame: pl.DataFrame, gap_s: float) -> Cleaned:
    """Takes `frame` apart, a column at a time, so that no second copy of it is ever in memory."""
    order, firsts = _by_track_and_time(frame)
    spans = list(pairwise([*firsts[_changes(firsts // PIECE_ROWS)].tolist(), len(order)]))
    rows = [pl.Series(order[start:stop]) for start, stop in spans]

    def in_pieces(held: list[pl.Series]) -> list[pl.Series]:
        # Pieces fit into the memory that the parts of the last column have left; a whole would not.
        column = held.pop().rechunk()
        return [column[piece] for piece in rows]

    columns = each(in_pieces, [[frame.drop_in_place(name)] for name in frame.columns], len(order))

    def clean_piece(index: int) -> tuple[pl.DataFrame, NDArray[np.uint8], Ints]:
        piece = _Piece(pl.DataFrame([column[index] for column in columns]), gap_s)
        return piece.clean(), piece.verdicts, piece.blanked + spans[index][0]

    pieces, verdicts, blanked = zip(*each(clean_piece, range(len(spans)), len(order)), strict=True)
    return Cleaned(pl.concat(pieces), np.concatenate(verdicts), np.concatenate(blanked))


def _by_track_and_time(frame: pl.DataFrame) -> tuple[NDArray[np.uint32], Ints]:
    """The order of the rows, and where in it each track starts. Tracks go by their ids."""
    # Up to 65,535 tracks have 16-bit codes, which numpy sorts by radix, several times as fast.
    tracks, _ = coded(frame["track"])
    counts = np.bincount(tracks)[1:]
    return np.argsort(tracks, kind="stable").astype(np.uint32), np.cumsum(counts) - counts


def _points(frame: pl.DataFrame) -> list[Floats]:
    """Metres along fixed axes. Single precision on a sphere is ample for judging a step."""
    if "lat" not in frame.columns:
        return [frame["x_m"].to_numpy(), frame["y_m"].to_numpy()]
    lat, lon = (np.radians(frame[name].to_numpy(), dtype=np.float32) for name in ("lat", "lon"))
    ring = MEAN_RADIUS_M * np.cos(lat)
    return [ring * np.cos(lon), ring * np.sin(lon), MEAN_RADIUS_M * np.sin(lat)]


def _changes(values: NDArray[np.generic]) -> Bools:
    changed = np.ones(len(values), bool)
    changed[1:] = values[1:] != values[:-1]
    return changed


class _Piece:
    """Some whole tracks. `rows` are those of `frame` still kept, and `kept` is just them."""

    def __init__(self, frame: pl.DataFrame, gap_s: float) -> None:
        self.gap_s = gap_s
        self.frame = self.kept = _in_time_order(frame)
        self.rows = np.arange(frame.height)
        self.verdicts = np.zeros(frame.height, np.uint8)
        self.blanked = self.rows[:0]
        self.points = _points(self.frame)
        self.tracks = self.frame["track"].to_physical().to_numpy()

    def clean(self) -> pl.DataFrame:
        self._drop_duplicates()
        if HEARD in self.frame.columns:
            self._drop(self._not_advanced(), STALE)
        self._drop(self._frozen(), STALE)
        time, speed = self._numbers("time"), np.fmax(self._numbers("speed_mps"), 0)
        jumps, restarts = find_outliers(time, self.points, speed, self._starts(), HORIZONTAL)
        self._drop(jumps, JUMP)
        starts = self._starts() | restarts[~jumps]
        found = self._vertical() | self._horizontal(starts)
        return self.frame.with_columns(self._spread(name, found.get(name)) for name in MOTION)

    def _numbers(self, name: str) -> Floats:
        if name not in self.kept.columns:
            return np.full(self.kept.height, np.nan)
        return floats(self.kept[name])

    def _new_track(self) -> Bools:
        return _changes(self.tracks)

    def _starts(self) -> Bools:
        time = self._numbers("time")
        starts = self._new_track()
        starts[1:] |= time[1:] - time[:-1] > self.gap_s
        return starts

    def _moved(self) -> Bools:
        names = place_columns(self.kept)
        return _changes(self._numbers(names[0])) | _changes(self._numbers(names[1]))

    def _drop(self, mask: Bools, verdict: int | Ints) -> None:
        if mask.any():
            self.verdicts[self.rows[mask]] = verdict
            needed = pl.selectors.by_name("track", "time", HEARD, *MOTION, require_all=False)
            needed |= pl.selectors.by_name("lat", "lon", "x_m", "y_m", require_all=False)
            self.rows, self.kept = self.rows[~mask], self.kept.select(needed).filter(~mask)
            self.points, self.tracks = [axis[~mask] for axis in self.points], self.tracks[~mask]

    def _drop_duplicates(self) -> None:
        written = self._numbers(HEARD if HEARD in self.kept.columns else "time")
        again = ~(self._new_track() | _changes(written))
        if again.any():
            elsewhere = step_lengths(self.points)[again] > HORIZONTAL.noise_m
            self._drop(again, np.where(elsewhere, CONFLICT, DUPLICATE))

    def _not_advanced(self) -> Bools:
        latest = pl.col("time").cum_max().shift().over("track")
        return self.kept.select((pl.col("time") <= latest).fill_null(False)).to_series().to_numpy()

    def _frozen(self) -> Bools:
        """Repeated positions of a target that says it is moving, or that could not have stopped."""
        repeated = ~(self._moved() | self._new_track())
        if not repeated.any():
            return repeated
        time, speed = self._numbers("time"), self._numbers("speed_mps")
        fresh = np.flatnonzero(~repeated)
        original = np.cumsum(~repeated) - 1
        fast = _cannot_stop(
            time[fresh], [axis[fresh] for axis in self.points], self._new_track()[fresh]
        )
        unstoppable = fast[original] & (time - time[fresh[original]] < LONGEST_REPEAT_S)
        frozen: Bools = repeated & np.where(np.isnan(speed), unstoppable, speed > MOVING_MPS)
        return frozen

    def _vertical(self) -> dict[str, Floats]:
        """Altitudes without their spikes, and climb rates; only what has changed."""
        altitude, climb = self._numbers("altitude_m"), self._numbers("climb_mps")
        found = {}
        known = altitude > LOWEST_M
        time = self._numbers("time")[known]
        starts = _changes(self.tracks[known])
        starts[1:] |= np.diff(time) > self.gap_s
        reported = np.fmax(np.abs(climb[known]), 0)
        # With no climb to go by, a track's second altitude is judged by its speed over the ground.
        second = np.flatnonzero(starts[:-1] & ~starts[1:]) + 1
        rows = np.flatnonzero(known)
        flown = np.sqrt(
            sum((axis[rows[second]] - axis[rows[second - 1]]) ** 2 for axis in self.points)
        )
        guide = 1 + flown / (time[second] - time[second - 1]) * FIRST_CLIMB_SHARE
        reported[second] = np.maximum(reported[second], guide)
        spikes, restarts = find_outliers(time, [altitude[known]], reported, starts, VERTICAL)
        known[rows[spikes]] = False
        if (blanked := ~(known | np.isnan(altitude))).any():
            altitude = found["altitude_m"] = np.where(blanked, np.nan, altitude)
            self.blanked = self.rows[blanked]
        if (missing := np.isnan(climb)).any():
            derived = np.zeros(len(climb))
            starts = (starts | restarts)[~spikes]
            derived[known] = climb_rate(time[~spikes], altitude[known], starts)
            found["climb_mps"] = np.where(missing, derived, climb)
        return found

    def _horizontal(self, starts: Bools) -> dict[str, Floats]:
        speed, course = self._numbers("speed_mps"), self._numbers("course_deg")
        found = {}
        if ((course < 0) | (course >= 360)).any():
            course = found["course_deg"] = course % 360
        rows = np.flatnonzero(np.isnan(speed) | np.isnan(course))
        if len(rows):
            derived = ground_velocity(self.kept, starts, step_lengths(self.points), rows)
            given = {"speed_mps": speed, "course_deg": course}
            for (name, values), new in zip(given.items(), derived, strict=True):
                found[name] = values.copy()
                found[name][rows] = np.where(np.isnan(values[rows]), new, values[rows])
        return found

    def _spread(self, name: str, values: Floats | None) -> pl.Series:
        """A column for all rows, from values for the kept ones."""
        if values is None and name in self.frame.columns:
            return self.frame[name]
        spread = np.full(self.frame.height, np.nan)
        if values is not None:
            spread[self.rows] = values
        return pl.Series(name, spread, nan_to_null=True)


def _cannot_stop(time: Floats, points: list[Floats], starts: Bools) -> Bools:
    """Fast over each of the last few steps, so that one glitch cannot make a hover look stale."""
    rows = np.arange(len(time))
    behind = rows - np.maximum.accumulate(rows * starts)
    fast = behind >= 2
    least = HOVERS_BELOW_MPS + BRAKING_MPS2 * np.minimum(np.diff(time, prepend=time[:1]), BRAKING_S)
    for back in range(1, 5):
        seconds = time - time[np.maximum(rows - back, 0)]
        fast &= (behind < back) | (step_lengths(points, back) > least * seconds)
    return fast


def _in_time_order(frame: pl.DataFrame) -> pl.DataFrame:
    """Of rows with one time, the fullest that lies nearest the report before comes first."""
    written = HEARD if HEARD in frame.columns else "time"
    new_track = _changes(frame["track"].to_physical().to_numpy())
    time = frame[written].to_numpy()
    if (new_track[1:] | (time[1:] > time[:-1])).all():
        return frame
    order = np.lexsort((time, np.cumsum(new_track)))
    first = new_track | _changes(time[order])
    tied = np.flatnonzero(~(first & np.append(first[1:], True)))
    if len(tied):
        moments = np.cumsum(first)[tied]
        content = sorted(set(frame.columns) - {LINE, FILE, "track"})
        rivals = frame[content][order[tied]].with_row_index(LINE)
        blanks = pl.sum_horizontal(pl.all().is_null())
        by_content = rivals.with_columns(pl.Series(FILE, moments)).sort(FILE, blanks, *content)
        order[tied] = order[tied][by_content[LINE].to_numpy()]
        firsts = np.flatnonzero(first)
        own, before = firsts[moments - 1], firsts[np.maximum(moments - 2, 0)]
        before = np.where(new_track[own], own, before)
        away = np.sum(
            [(axis[order[tied]] - axis[order[before]]) ** 2 for axis in _points(frame)], 0
        )
        order[tied] = order[tied][np.lexsort((away, moments))]
    return frame[order]
