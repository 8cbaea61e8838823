"""Several methods' scores on the same reports, each reduced to what a threat list shows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tewa.core.analysis.ranking import first_highest, most_threatened
from tewa.core.arrays import Floats, Ints
from tewa.core.errors import InputError
from tewa.core.features.reports import ReportFeatures
from tewa.core.scoring import Scored
from tewa.core.threads import in_order
from tewa.core.tracks.base import DEFAULT_GAP_S, Asset, Tracks


@dataclass(frozen=True)
class Threats:
    """Targets are numbered in the order of their rows."""

    # A row for each target: `track`, `reports`, `truth` and `closest_s`, the time at which it was
    # nearest to any asset.
    targets: pl.DataFrame
    time: Floats
    # Name → a row for each report: `threat`, and the `priority` and `tbh_s` that break its ties.
    methods: Mapping[str, pl.DataFrame]
    gap_s: float

    @classmethod
    def of(
        cls,
        pieces: Iterable[Scored],
        names: Sequence[str],
        assets: Sequence[Asset],
        gap_s: float = DEFAULT_GAP_S,
    ) -> "Threats":
        reduced = list(in_order(lambda piece: _reduced(piece, names, assets), pieces, threads=2))
        if not reduced:
            raise InputError("there are no reports to compare methods on")
        targets, times, methods = zip(*reduced, strict=True)
        joined = {name: pl.concat((each[name] for each in methods), rechunk=True) for name in names}
        return cls(pl.concat(targets), np.concatenate(times), joined, gap_s)

    @cached_property
    def bounds(self) -> Ints:
        """Target i has the rows from bounds[i] to bounds[i + 1]."""
        return np.append(0, np.cumsum(self.targets["reports"].to_numpy())).astype(np.intp)

    @cached_property
    def steps_s(self) -> Floats:
        """From each report to its target's next; infinite after the last."""
        steps = np.append(np.diff(self.time), 0)
        steps[self.bounds[1:] - 1] = np.inf
        return steps

    def values(self, name: str) -> NDArray[np.float32]:
        """The threat at each report, against its most threatened asset. NaN is no score."""
        return self.methods[name]["threat"].to_numpy()

    def peaks(self, name: str) -> Floats:
        return np.fmax.reduceat(self.values(name), self.bounds[:-1]).astype(np.float64)

    def groups(self) -> dict[str, Ints]:
        """The targets whose truth is 1, is 0, and is not given."""
        truth = self.targets["truth"].to_numpy()
        chosen = {"attackers": truth == 1, "harmless": truth == 0, "feints": np.isnan(truth)}
        return {name: np.flatnonzero(each) for name, each in chosen.items()}

    def census(self) -> dict[str, int]:
        return {name: len(each) for name, each in self.groups().items()}

    def standings(self, name: str, rows: Ints) -> pl.DataFrame:
        """Those rows, ready for `ranked`."""
        track = self.targets["track"].gather(np.searchsorted(self.bounds, rows, "right") - 1)
        return self.methods[name][rows].with_columns(track=track)


def _reduced(
    piece: Scored, names: Sequence[str], assets: Sequence[Asset]
) -> tuple[pl.DataFrame, Floats, dict[str, pl.DataFrame]]:
    reports = piece.reports
    features = ReportFeatures(reports, assets)
    time, bounds = reports["time"].to_numpy(), Tracks(reports).track_bounds()
    truth = reports.get_column("truth", default=pl.Series().clear(reports.height))
    targets = pl.DataFrame(
        {
            "track": reports["track"].gather(bounds[:-1]).cast(pl.String),
            "reports": np.diff(bounds),
            "truth": np.fmax.reduceat(truth.cast(pl.Float64).to_numpy(), bounds[:-1]),
            "closest_s": time[first_highest(-features.number("distance_m").min(axis=0), bounds)],
        }
    )
    tbh_s = piece.columns["tbh_s"] if "tbh_s" in piece.columns else features.number("tbh_s")
    each = np.arange(reports.height)
    priorities = np.array([asset.priority for asset in assets])
    methods = {}
    for name in names:
        asset = most_threatened(piece.columns[name], tbh_s, assets)
        columns = {
            "threat": piece.columns[name][asset, each],
            "priority": priorities[asset],
            "tbh_s": tbh_s[asset, each],
        }
        methods[name] = pl.DataFrame(columns).cast(pl.Float32)
    return targets, time, methods
