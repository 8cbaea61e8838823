"""How far methods agree with each other and with an analyst, and where they differ most."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tewa.core.analysis.ranking import peak_rows
from tewa.core.analysis.threats import Threats
from tewa.core.arrays import known
from tewa.core.scoring import Scored
from tewa.core.tracks.base import DEFAULT_GAP_S, Asset

DEFAULT_TOP = 5
_DIFFERENCES = 20
_MOMENTS = 60


@dataclass(frozen=True)
class Standing:
    """Both are None for a target with no score."""

    rank: int | None
    threat: float | None


@dataclass(frozen=True)
class Ranks:
    track: str
    by_method: list[Standing]


@dataclass(frozen=True)
class Agreement:
    """`tau` is Kendall's τ-b over the `targets` that both score; None if either ties them all."""

    first: str
    second: str
    tau: float | None
    overlap: float | None
    targets: int


@dataclass(frozen=True)
class Difference:
    """The moment at which a target's values, one for each method, lie furthest apart."""

    track: str
    time: float
    spread: float
    threats: list[float | None]


@dataclass(frozen=True)
class Comparison:
    names: list[str]
    # In the first method's order.
    targets: list[Ranks]
    agreement: list[Agreement]
    differences: list[Difference]


def compare(
    pieces: Iterable[Scored],
    names: Sequence[str],
    assets: Sequence[Asset],
    gap_s: float = DEFAULT_GAP_S,
) -> Comparison:
    return compare_threats(Threats.of(pieces, names, assets, gap_s))


def compare_threats(
    threats: Threats, at: float | None = None, top: int = DEFAULT_TOP
) -> Comparison:
    """Ranks and agreement are those of the lists at a time, or else by peak."""
    lists = {name: threats.listing(name, at) for name in threats.methods}
    standings = [
        {track: Standing(*rest) for track, *rest in each.select("track", "rank", "threat").rows()}
        for each in lists.values()
    ]
    return Comparison(
        names=list(lists),
        targets=[Ranks(track, [each[track] for each in standings]) for track in standings[0]],
        agreement=[_agreement(a, b, lists[a], lists[b], top) for a, b in combinations(lists, 2)],
        differences=differences(threats),
    )


def differences(threats: Threats) -> list[Difference]:
    """Largest first. Beside a score, no score differs by all of that score: a threat unreported."""
    values = np.stack([threats.values(name) for name in threats.methods])
    spread = np.ptp(np.nan_to_num(values), axis=0)
    rows = peak_rows(spread[np.newaxis], threats.bounds)
    largest = np.argsort(-spread[rows], kind="stable")[:_DIFFERENCES]
    return [
        Difference(
            threats.targets["track"][target],
            float(threats.time[row]),
            float(spread[row]),
            [known(value) for value in values[:, row]],
        )
        for target, row in zip(largest.tolist(), rows[largest], strict=True)
        if spread[row] > 0
    ]


def agreement_over_time(threats: Threats) -> tuple[list[float], dict[str, list[float | None]]]:
    """Evenly spaced times, and at each the τ of every other method with the first."""
    first, *others = threats.methods
    times = np.unique(np.linspace(threats.time.min(), threats.time.max(), _MOMENTS)).tolist()
    moments = [threats.rows_at(time) for time in times]
    return times, {
        name: [_tau(threats.values(first)[rows], threats.values(name)[rows]) for rows in moments]
        for name in others
    }


def agreement_with(threats: Threats, order: Sequence[str], at: float) -> list[Agreement]:
    """Each method against an analyst's list, most threatening first.

    τ is over the analyst's targets, where one with no score stands last. The overlap is of the
    method's top k among all targets, k being the length of that list, or 5 if it is longer.
    """
    found = []
    for name in threats.methods:
        listed = threats.listing(name, at)
        scores = dict(listed.select("track", "threat").drop_nulls().rows())
        values = np.array([scores.get(track, -1) for track in order], np.float64)
        tau = _tau(-np.arange(len(order), dtype=np.float64), values)
        overlap = _overlap(order, list(scores), min(len(order), DEFAULT_TOP))
        found.append(Agreement("analyst", name, tau, overlap, len(order)))
    return found


def _agreement(a: str, b: str, first: pl.DataFrame, second: pl.DataFrame, top: int) -> Agreement:
    first, second = first.drop_nulls("rank"), second.drop_nulls("rank")
    both = first.join(second, on="track")
    tau = _tau(both["threat"].to_numpy(), both["threat_right"].to_numpy())
    overlap = _overlap(first["track"].to_list(), second["track"].to_list(), top)
    return Agreement(a, b, tau, overlap, both.height)


def _overlap(first: Sequence[str], second: Sequence[str], top: int) -> float | None:
    count = min(top, max(len(first), len(second)))
    return len({*first[:count]} & {*second[:count]}) / count if count else None


def _tau(first: NDArray[np.floating], second: NDArray[np.floating]) -> float | None:
    from scipy.stats import kendalltau

    both = ~np.isnan(first + second)
    if both.sum() < 2:
        return None
    # Only the statistic is used, and the asymptotic p-value divides by zero for two targets.
    method = "exact" if both.sum() == 2 else "asymptotic"
    return known(kendalltau(first[both], second[both], method=method).statistic)
