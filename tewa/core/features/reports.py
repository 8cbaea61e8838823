"""The features of real reports, against a list of assets."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from math import isnan

import numpy as np
import polars as pl

from tewa.core.arrays import Floats
from tewa.core.features.catalogue import (
    COLUMN_PREFIX,
    DEFAULT_CLIMATE,
    FEATURES,
    FLAG_LEVELS,
    GEOMETRY,
    lookup,
)
from tewa.core.features.columns import Cases, Category, Features, Value
from tewa.core.features.geometry import Geometry
from tewa.core.features.soft import format_distribution
from tewa.core.series import coded, floats
from tewa.core.tracks.base import Asset

_NOT_INPUTS = {"track", "time", "lat", "lon", "x_m", "y_m", "label", "truth"}


class ReportFeatures(Features):
    """Columns are converted, and geometry computed, only when an engine asks for them."""

    def __init__(
        self, reports: pl.DataFrame, assets: Sequence[Asset], climate: str = DEFAULT_CLIMATE
    ) -> None:
        self.shape = (len(assets), reports.height)
        self._reports = reports
        self._assets = assets
        self._climate = climate
        self._rows = slice(0, reports.height)
        self._numbers: dict[str, Floats] = {}
        self._categories: dict[str, Category] = {}
        self._geometry: Geometry | None = None

    def block(self, start: int, stop: int) -> "ReportFeatures":
        """Some of the reports, sharing the columns that have been converted."""
        block = copy(self)
        rows = range(self._reports.height)[self._rows][start:stop]
        block._rows = slice(rows.start, rows.stop)
        block.shape = (self.shape[0], len(rows))
        block._geometry = None
        return block

    def number(self, name: str) -> Floats:
        if name in GEOMETRY:
            if self._geometry is None:
                # Through a copy: a reference cycle would keep each block's arrays alive.
                self._geometry = Geometry(copy(self).number, self._assets)
            computed: Floats = getattr(self._geometry, name)
            return computed
        if name == "asset_priority":
            return np.array([[asset.priority] for asset in self._assets], np.float64)
        if name not in self._numbers:
            column = self._series(name)
            if not (column.dtype.is_numeric() or column.dtype == pl.Boolean):
                column = column.cast(pl.String).str.strip_chars()
            self._numbers[name] = floats(column)[np.newaxis]
        return self._numbers[name][:, self._rows]

    def category(self, name: str) -> Category:
        if name not in self._categories:
            self._categories[name] = self._encode(name)
        whole = self._categories[name]
        return replace(whole, codes=whole.codes[:, self._rows])

    def case(self, asset: int, row: int, names: Iterable[str] | None = None) -> dict[str, Value]:
        """One report's features against one asset: those named, or else all."""
        if names is None:
            others = (
                c for c in self._reports.columns if c not in FEATURES and c not in _NOT_INPUTS
            )
            names = [*FEATURES, *(COLUMN_PREFIX + c for c in others if c.casefold() != "truth")]
        return {name: self._value(name, asset, row) for name in names}

    def _value(self, name: str, asset: int, row: int) -> Value:
        feature = lookup(name)
        dtype = self._series(name).dtype if feature.group == "column" else None
        if dtype is not None and not dtype.is_numeric():
            cell = self._series(name)[self._rows.start + row]
            return cell if cell is None or isinstance(cell, bool) else str(cell)
        if feature.kind == "category":
            category = self.category(name)
            return format_distribution(category.distributions[category.codes[0, row]])
        values = self.number(name)
        value = float(values[asset % len(values), row % values.shape[1]])
        return None if isnan(value) else bool(value) if feature.kind == "flag" else value

    def _series(self, name: str) -> pl.Series:
        wanted = name.removeprefix(COLUMN_PREFIX)
        found = self._reports.get_column(wanted, default=None)
        if found is None and wanted != name:
            alike = (c for c in self._reports.columns if c.casefold() == wanted.casefold())
            found = self._reports.get_column(next(alike, wanted), default=None)
        return pl.Series(dtype=pl.Boolean).clear(self._reports.height) if found is None else found

    def _encode(self, name: str) -> Category:
        if name == "climate":
            return Category.of(name, np.ones((1, self._reports.height), np.intp), [self._climate])
        column = self._series(name)
        if column.dtype == pl.Boolean and lookup(name).kind != "category":
            flags = (column.cast(pl.UInt8) + 1).fill_null(0).to_numpy()
            return Category.of(name, flags.astype(np.intp)[np.newaxis], FLAG_LEVELS)
        if column.dtype.is_numeric():
            values, rows = np.unique(column.to_numpy(), return_inverse=True)
            distinct = Cases([{name: value} for value in values.tolist()]).category(name)
            return replace(distinct, codes=distinct.codes[:, rows])
        codes, texts = coded(column)
        return Category.of(name, codes.astype(np.intp)[np.newaxis], texts)
