"""The scores of one knowledge base, against all assets or one, as ranked lists."""

import numpy as np
import polars as pl

from tewa.core.analysis.ranking import most_threatened, peak_rows, ranked
from tewa.core.arrays import Ints
from tewa.core.cached import cached
from tewa.core.results.container import Array
from tewa.core.results.store import Results
from tewa.core.results.writing import TBH


class Lens:
    """Asset numbers are always the evaluation's, whichever assets are in view."""

    def __init__(self, results: Results, slug: str, asset: int | None = None) -> None:
        self.results = results
        self.slug = slug
        self.raw = f"{slug}.raw" if f"{slug}.raw" in results.score_names else slug
        self._in_view = slice(0, None) if asset is None else slice(asset, asset + 1)
        self.assets = results.assets[self._in_view]
        self._priorities = np.array([asset.priority for asset in results.assets], np.float64)

    def scores(self, name: str, rows: Ints | slice) -> Array:
        return self.results.scores(name, rows)[self._in_view]

    def highest(self, rows: Ints | slice, name: str | None = None) -> Array:
        """For each row, the highest value over the assets in view."""
        by_asset = np.ascontiguousarray(self.scores(name or self.slug, rows))
        highest: Array = np.fmax.reduce(by_asset, axis=0)
        return highest

    def all_highest(self) -> Array:
        return np.concatenate([self.highest(rows) for rows in self.results.slices()])

    def threatened(self, rows: Ints) -> Ints:
        """For each row, the asset with which it stands in the list."""
        chosen = most_threatened(self.scores(self.slug, rows), self.scores(TBH, rows), self.assets)
        return chosen + int(self._in_view.start)

    def standings(self, rows: Ints, threat: Array, tbh_s: Array) -> pl.DataFrame:
        """`rank`, `row`, `track`, `asset`, `threat`, `priority` and `tbh_s`, as listed."""
        chosen, each = most_threatened(threat, tbh_s, self.assets), np.arange(len(rows))
        assets = chosen + self._in_view.start
        names = self.results.tracks[self.results.tracks_of(rows)]
        columns = {
            "row": rows,
            "track": pl.Series(names.tolist(), dtype=pl.String),
            "asset": assets,
            "threat": threat[chosen, each],
            "priority": self._priorities[assets],
            TBH: tbh_s[chosen, each],
        }
        return ranked(pl.DataFrame(columns))

    def rank(self, rows: Ints) -> pl.DataFrame:
        return self.standings(rows, self.scores(self.slug, rows), self.scores(TBH, rows))

    def listing(self, at: float | None) -> pl.DataFrame:
        """The list at a time, or else each target at its peak."""
        return self._by_peak if at is None else self.rank(self.results.rows_at(at))

    def row_of(self, track: str, at: float | None) -> int | None:
        """The target's report in `listing(at)`, if it is listed."""
        number = self.results.track_number(track)
        if at is None:
            return int(self._peak_rows[number])
        rows = self.results.rows_at(at, np.array([number]))
        return int(rows[0]) if len(rows) else None

    @cached
    def _peak_rows(self) -> Ints:
        results = self.results
        if len(self.assets) == len(results.assets) and self.slug in results.slugs:
            return results.peak_rows(self.slug)
        return peak_rows(self.all_highest()[np.newaxis], results.starts)

    @cached
    def _by_peak(self) -> pl.DataFrame:
        return self.rank(self._peak_rows)
