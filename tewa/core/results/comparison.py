"""How far methods agree with each other and with an analyst, and where they differ most."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tewa.core.analysis.ranking import peak_rows
from tewa.core.arrays import known
from tewa.core.results.container import Array
from tewa.core.results.lens import Lens
from tewa.core.results.listing import labels, shown

# By the methods' names. All are of the same reports, so a row means the same in each.
Lenses = Mapping[str, Lens]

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
    label: str | None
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
    label: str | None
    time: float
    spread: float
    threats: list[float | None]


def side_by_side(lenses: Lenses, at: float | None, places: slice) -> list[Ranks]:
    """The targets at those places of the first method's list, at a time or else by peak."""
    first = next(iter(lenses.values()))
    targets = first.listing(at)[places]
    columns = []
    for lens in lenses.values():
        found = targets.select("track").join(lens.listing(at), "track", maintain_order="left")
        columns.append(map(Standing, found["rank"], shown(found["threat"].to_numpy())))
    named = zip(targets["track"], labels(first, targets["row"].to_numpy()), *columns, strict=True)
    return [Ranks(track, label, standings) for track, label, *standings in named]


def agreements(lenses: Lenses, at: float | None, top: int = DEFAULT_TOP) -> list[Agreement]:
    """Of each pair of methods' lists."""
    lists = {name: lens.listing(at).drop_nulls("rank") for name, lens in lenses.items()}
    found = []
    for (a, first), (b, second) in combinations(lists.items(), 2):
        both = first.join(second, on="track")
        tau = _tau(both["threat"].to_numpy(), both["threat_right"].to_numpy())
        overlap = _overlap(*(each["track"].head(top).to_list() for each in (first, second)))
        found.append(Agreement(a, b, tau, overlap, both.height))
    return found


def differences(lenses: Lenses) -> list[Difference]:
    """Largest first. Beside a score, no score differs by all of that score: a threat unreported."""
    first = next(iter(lenses.values()))
    results = first.results
    most, least = np.zeros(results.size, np.float32), np.ones(results.size, np.float32)
    for lens in lenses.values():
        values = np.fmax(lens.all_highest(), 0)
        np.maximum(most, values, out=most)
        np.minimum(least, values, out=least)
    spread: Array = most - least
    rows = peak_rows(spread[np.newaxis], results.starts)
    rows = rows[np.argsort(-spread[rows], kind="stable")[:_DIFFERENCES]]
    rows = rows[spread[rows] > 0]
    return [
        Difference(track, label, time, width, threats)
        for track, label, time, width, *threats in zip(
            results.tracks[results.tracks_of(rows)],
            labels(first, rows),
            results.times(rows).tolist(),
            shown(spread[rows]),
            *(shown(lens.highest(rows)) for lens in lenses.values()),
            strict=True,
        )
    ]


def agreement_over_time(lenses: Lenses) -> tuple[list[float], list[list[float | None]]]:
    """Evenly spaced times, and for every other method its τ with the first at each."""
    first, *others = lenses.values()
    times = np.unique(np.linspace(first.results.first, first.results.last, _MOMENTS)).tolist()
    moments = [(rows, first.highest(rows)) for rows in map(first.results.rows_at, times)]
    return times, [[_tau(own, lens.highest(rows)) for rows, own in moments] for lens in others]


def agreement_with(lenses: Lenses, order: Sequence[str], at: float) -> list[Agreement]:
    """Each method against an analyst's list, most threatening first.

    τ is over the analyst's targets, where one with no score stands last. The overlap is of the
    method's top k among all targets, k being the length of that list, or 5 if it is longer.
    """
    found, top = [], min(len(order), DEFAULT_TOP)
    for name, lens in lenses.items():
        scores = dict(lens.listing(at).select("track", "threat").drop_nulls().rows())
        values = np.array([scores.get(track, -1) for track in order], np.float64)
        tau = _tau(-np.arange(len(order), dtype=np.float64), values)
        overlap = _overlap(order[:top], list(scores)[:top])
        found.append(Agreement("analyst", name, tau, overlap, len(order)))
    return found


def _overlap(first: Sequence[str], second: Sequence[str]) -> float | None:
    count = max(len(first), len(second))
    return len({*first} & {*second}) / count if count else None


def _tau(first: Array, second: Array) -> float | None:
    from scipy.stats import kendalltau

    both = ~np.isnan(first + second)
    if both.sum() < 2:
        return None
    # Only the statistic is used, and the asymptotic p-value divides by zero for two targets.
    method = "exact" if both.sum() == 2 else "asymptotic"
    return known(kendalltau(first[both], second[both], method=method).statistic)
