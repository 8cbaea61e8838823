"""Looks up whole columns in tables of conditions, uncertain categories included."""

from collections.abc import Iterable, Sequence

import numpy as np

from tewa.core.arrays import Floats, Ints
from tewa.core.engines.parts import Condition, distinct_values, first_holding
from tewa.core.features.columns import Features


class Cells:
    """The cases that some conditions tell apart in one feature. The last cell is "unknown"."""

    def __init__(self, feature: str, rows: Sequence[Condition]) -> None:
        self.feature = feature
        self.values = distinct_values(feature, rows)
        self.levels = [value for value in self.values if isinstance(value, str)]
        self.unknown = len(self.values)
        # For each known cell, the row that applies there.
        self.row = [first_holding(rows, value) for value in self.values]

    def table(self, of_row: Sequence[float], *, otherwise: float, unknown: float) -> Floats:
        """A number for each cell, from one for each row."""
        return np.array([*(otherwise if row is None else of_row[row] for row in self.row), unknown])

    def of_number(self, features: Features) -> Ints:
        # NaN sorts last, so one search also finds the unknown.
        edges = np.array([*self.values[1:], np.nan], np.float64)
        return edges.searchsorted(features.number(self.feature), side="right")

    def of_category(self, features: Features) -> tuple[Ints, Floats]:
        """Each report's code, and for each code the probability of each cell."""
        category = features.category(self.feature)
        weights = category.over(self.levels)
        known = category.known
        if "" in self.levels:
            weights[:, -1] = known & ~weights.any(axis=1)
        return category.codes, np.column_stack([weights, ~known])


class Branches:
    """The reports, each repeated once for every way that its uncertain categories could fall.

    A method scores the branches, in which every value is certain or unknown, and `mix` averages
    them into reports again. Tables that read one uncertain feature see it fall the same way.
    """

    def __init__(self, features: Features, tables: Iterable[Cells]) -> None:
        self._features = features
        self._reports = np.arange(features.shape[1])
        self.weights = np.ones(features.shape[1])
        self._cells: dict[tuple[str, ...], Ints] = {}
        for cells in tables:
            if cells.levels and _key(cells) not in self._cells:
                self._split(cells)

    def _split(self, cells: Cells) -> None:
        codes, weights = cells.of_category(self._features)
        codes = codes[0].take(self._reports)
        if np.count_nonzero(weights) == len(weights):
            self._cells[_key(cells)] = weights.argmax(axis=1).take(codes)
            return
        parents, chosen = weights.take(codes, axis=0).nonzero()
        self.weights = self.weights[parents] * weights[codes[parents], chosen]
        self._reports = self._reports[parents]
        self._cells = {key: old[parents] for key, old in self._cells.items()}
        self._cells[_key(cells)] = chosen

    @property
    def _is_split(self) -> bool:
        return len(self._reports) > self._features.shape[1]

    def cell(self, cells: Cells) -> Ints:
        """Broadcasts to (assets, branches)."""
        if cells.levels:
            return self._cells[_key(cells)][np.newaxis]
        found = cells.of_number(self._features)
        if self._is_split and found.shape[1] > 1:
            return found.take(self._reports, axis=1)
        return found

    def mix(self, values: Floats) -> Floats:
        """The mean along the last axis over each report's branches, without those that are NaN."""
        if not self._is_split:
            return values
        starts = np.flatnonzero(np.diff(self._reports, prepend=-1))
        counted = ~np.isnan(values)
        total = np.add.reduceat(np.where(counted, values, 0) * self.weights, starts, axis=-1)
        with np.errstate(invalid="ignore"):
            mean: Floats = total / np.add.reduceat(counted * self.weights, starts, axis=-1)
        return mean

    def shares(self, cells: Cells) -> dict[int, float]:
        """Cell → probability, where the features hold one report."""
        found = np.broadcast_to(self.cell(cells)[0], self.weights.shape)
        shares = np.bincount(found, self.weights)
        return {int(cell): float(shares[cell]) for cell in np.flatnonzero(shares)}


def _key(cells: Cells) -> tuple[str, ...]:
    return (cells.feature, *cells.levels)


def in_words(shares: Iterable[tuple[str, float]]) -> str:
    """Such as "far", or "fighter (0.7), bomber (0.3)"."""
    totals: dict[str, float] = {}
    for word, share in shares:
        totals[word] = totals.get(word, 0) + share
    if len(totals) == 1:
        return next(iter(totals))
    return ", ".join(f"{word} ({share:.2g})" for word, share in totals.items())
