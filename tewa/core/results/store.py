"""An evaluation's score files, read as one table. `writing` describes what each holds."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from tewa.core.analysis.ranking import ROUNDING_S
from tewa.core.arrays import Floats, Ints
from tewa.core.errors import InputError
from tewa.core.results.container import Array, open_arrays
from tewa.core.tracks.base import Asset, Tracks

_PIECE_CELLS = 1_000_000
_FLAGS = pl.Series([None, False, True])


class Results:
    """Rows and tracks are numbered through all the files, in order."""

    def __init__(self, paths: Sequence[Path]) -> None:
        opened = [open_arrays(path) for path in paths]
        self._parts = [arrays for arrays, _ in opened]
        facts = [facts for _, facts in opened]
        self.assets = [Asset(**fields) for fields in facts[0]["assets"]]
        self.slugs: list[str] = facts[0]["slugs"]
        self.climate: str = facts[0]["climate"]
        self.dated: bool = facts[0]["dated"]
        self.gap_s: float = facts[0]["gap_s"]
        self.tracks = np.array([name for each in facts for name in each["tracks"]], object)

        self._first_rows = np.cumsum([0, *(len(part["key"]) for part in self._parts)])
        self._first_tracks = np.cumsum([0, *(len(part["starts"]) for part in self._parts)])
        self.size = int(self._first_rows[-1])
        # With one more at the end, so that track i has the rows from starts[i] to starts[i + 1].
        self.starts: Ints = np.append(self._joined_rows("starts"), self.size)
        self.legs = self._joined_rows("legs")
        self._first_times = self.times(self.starts[:-1])
        self._last_times = self.times(self.starts[1:] - 1)
        self.first, self.last = float(self._first_times.min()), float(self._last_times.max())

        self.score_names = self._names("score/")
        self.report_names = self._names("report/")
        self._ids = pl.Series(self.tracks.tolist(), dtype=pl.String)
        # Each file numbers its own words, from 0 for unknown. Here all files' stand in one row.
        self._words: dict[str, tuple[pl.Series, Ints]] = {}
        for name in facts[0]["texts"]:
            lists = [[None, *each["texts"][name]] for each in facts]
            words = pl.Series(list(chain(*lists)), dtype=pl.String)
            self._words[name] = words, np.cumsum([0, *map(len, lists)])

    @property
    def position_names(self) -> tuple[str, str]:
        """East, then north."""
        return ("lon", "lat") if "lat" in self.report_names else ("x_m", "y_m")

    @cached_property
    def ends(self) -> Tracks:
        """Just the first and the last time, by which to read a time that was typed."""
        return Tracks(pl.DataFrame({"time": [self.first, self.last]}), self.dated, self.gap_s)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.tracks)}

    def track_number(self, name: str) -> int:
        if name not in self._numbers:
            labelled = self.tracks[self.column("label", self.starts[1:] - 1) == name][:3]
            hint = f"; that is the label of {', '.join(labelled)}" if len(labelled) else ""
            raise InputError(f"this evaluation has no target {name!r}{hint}", place="track")
        return self._numbers[name]

    def rows_of(self, track: int) -> slice:
        return slice(int(self.starts[track]), int(self.starts[track + 1]))

    def tracks_of(self, rows: Ints) -> Ints:
        return np.searchsorted(self.starts, rows, "right") - 1

    def leg_starts(self, rows: Ints) -> Ints:
        """For each row, the first row since its track began or last had a gap."""
        return self.legs[np.searchsorted(self.legs, rows, "right") - 1]

    def leg_times(self, rows: Ints) -> tuple[Floats, Floats]:
        """For each row, when its stretch of reports without a gap begins and ends."""
        stops = np.append(self.legs, self.size)[np.searchsorted(self.legs, rows, "right")]
        return self.times(self.leg_starts(rows)), self.times(stops - 1)

    def latest(self, tracks: Ints, times: Floats | float) -> Ints:
        """Each track's last row up to its time; one before its first row if there is none yet."""
        keys = tracks + 1j * np.asarray(times + ROUNDING_S)
        rows = np.empty(len(tracks), np.intp)
        for index, chosen in _by_part(tracks, self._first_tracks):
            local = keys[chosen] - self._first_tracks[index]
            found = self._parts[index]["key"].searchsorted(local, "right")
            rows[chosen] = found + (self._first_rows[index] - 1)
        return rows

    def rows_at(self, time: float, tracks: Ints | None = None) -> Ints:
        """Each target's latest report, unless that is older than the gap."""
        oldest = time - self.gap_s - ROUNDING_S
        seen = (self._first_times <= time + ROUNDING_S) & (self._last_times >= oldest)
        rows = self.latest(np.flatnonzero(seen) if tracks is None else tracks[seen[tracks]], time)
        return rows[self.times(rows) >= oldest]

    def earlier(self, rows: Ints, seconds: float) -> Ints:
        """The report that stood that long before each row, never from across a gap."""
        found = self.latest(self.tracks_of(rows), self.times(rows) - seconds)
        return np.maximum(found, self.leg_starts(rows))

    def peak_rows(self, slug: str) -> Ints:
        return self._joined_rows(f"peak/{slug}")

    def times(self, rows: Ints | slice) -> Floats:
        return self._take("key", self._split(rows)).imag

    def scores(self, name: str, rows: Ints | slice) -> Array:
        """(assets, rows), in single precision."""
        return self._take(f"score/{name}", self._split(rows)).T

    def score_cells(self, name: str, rows: Ints, assets: Ints) -> Array:
        """One value for each pair of a row and an asset."""
        cells = np.empty(len(rows), np.float32)
        for index, chosen, local in self._split(rows):
            cells[chosen] = self._parts[index][f"score/{name}"][local, assets[chosen]]
        return cells

    def column(self, name: str, rows: Ints | slice) -> Array:
        """Numbers with NaN for unknown, or text with None; all None if there is no such column."""
        if name not in self.report_names:
            return np.full(len(self.times(rows)), None, object)
        return self._column(name, self._split(rows)).to_numpy()

    def reports(self, rows: Ints | slice, names: Sequence[str] | None = None) -> pl.DataFrame:
        """Those rows as `Tracks.reports` held them: `track`, `time`, and `names` or else all."""
        numbers = np.arange(rows.start, rows.stop) if isinstance(rows, slice) else rows
        split, names = self._split(rows), self.report_names if names is None else names
        columns = {"track": self._ids.gather(self.tracks_of(numbers)), "time": self.times(rows)}
        return pl.DataFrame(columns | {name: self._column(name, split) for name in names})

    def slices(self) -> list[slice]:
        """All rows, as stretches of whole tracks that are small enough to work on at once."""
        marks = np.arange(0, self.size, max(1, _PIECE_CELLS // len(self.assets)))
        cuts = np.union1d(self.starts[self.tracks_of(marks)], self._first_rows).tolist()
        return [slice(start, stop) for start, stop in pairwise(cuts)]

    def _names(self, prefix: str) -> list[str]:
        return [name.removeprefix(prefix) for name in self._parts[0] if name.startswith(prefix)]

    def _joined_rows(self, name: str) -> Ints:
        pairs = zip(self._parts, self._first_rows, strict=False)
        return np.concatenate([part[name] + first for part, first in pairs])

    def _split(self, rows: Ints | slice) -> "_Split":
        """A slice stays within one file, as one track or one of `slices` does."""
        firsts = self._first_rows
        if isinstance(rows, slice):
            index = min(int(firsts.searchsorted(rows.start, "right")), len(self._parts)) - 1
            local = slice(rows.start - firsts[index], rows.stop - firsts[index])
            return [(index, slice(0, rows.stop - rows.start), local)]
        return [
            (index, chosen, rows[chosen] - firsts[index])
            for index, chosen in _by_part(rows, firsts)
        ]

    def _take(self, name: str, split: "_Split") -> Array:
        return _join([_rows_of(self._parts[i][name], local) for i, _, local in split], split)

    def _column(self, name: str, split: "_Split") -> pl.Series:
        if name in self._words:
            words, firsts = self._words[name]
            codes = [self._parts[i][f"report/{name}"][local] + firsts[i] for i, _, local in split]
            return words.gather(_join(codes, split))
        values = self._take(f"report/{name}", split)
        if values.dtype == np.int8:
            return _FLAGS.gather(values + 1)
        return pl.Series(values, nan_to_null=True)


# For each file that is needed: its number, the places in the answer, and its own rows.
_Split = list[tuple[int, Any, Any]]


def _by_part(numbers: Ints, firsts: Ints) -> list[tuple[int, Ints | slice]]:
    if len(firsts) == 2 or not len(numbers):
        return [(0, slice(None))]
    order = numbers.argsort(kind="stable")
    cuts = numbers[order].searchsorted(firsts).tolist()
    return [(index, order[a:b]) for index, (a, b) in enumerate(pairwise(cuts)) if a < b]


def _rows_of(array: Array, rows: Ints | slice) -> Array:
    return array[rows] if isinstance(rows, slice) else array.take(rows, axis=0)


def _join(found: list[Array], split: _Split) -> Array:
    if isinstance(split[0][1], slice):
        return found[0]
    joined = np.empty((sum(map(len, found)), *found[0].shape[1:]), np.result_type(*found))
    for values, (_, chosen, _) in zip(found, split, strict=True):
        joined[chosen] = values
    return joined
