"""Exact posteriors for many rows of evidence at once."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import prod
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from tewa.core.arrays import Bools, Floats, Ints
from tewa.core.engines.bayes.document import Node
from tewa.core.engines.bayes.evidence import Evidence, Mixture, Observation
from tewa.core.engines.bayes.plan import MANY_ROWS, Plan
from tewa.core.engines.bayes.terms import (
    CONSTANT,
    PER_PAIR,
    PER_REPORT,
    PER_RUN,
    Arrays,
    Inputs,
    Table,
    Term,
    observed,
    weighted,
)

# Rows are taken in slices that keep the widest product within this many entries.
_MAX_ENTRIES = 2**25
# Runs are worth treating as such when they are this many reports long on average.
_LONG_RUN = 32

# For each node with evidence: its name, whether the evidence is codes, and its level.
Signature = tuple[tuple[str, bool, int], ...]
T = TypeVar("T", bound=np.generic)


class Network:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes = {node.name: node for node in nodes}
        self._plan = lru_cache(maxsize=256)(self._make_plan)
        self._posteriors = lru_cache(maxsize=16)(self._make_posteriors)
        self._table = lru_cache(maxsize=None)(self._make_table)

    def check_solvable(self, target: str, evidence: Iterable[str]) -> None:
        self._plan(target, tuple((name, True, PER_REPORT) for name in evidence))

    def posterior(self, target: str, evidence: Mapping[str, Evidence]) -> Floats:
        """Shaped (states, assets, reports). NaN where the evidence is impossible."""
        inputs = {
            name: each.codes if isinstance(each, Observation) else each.weights
            for name, each in evidence.items()
            if not isinstance(each, Mixture)
        }
        mixtures = {name: each for name, each in evidence.items() if isinstance(each, Mixture)}
        if mixtures:
            return _normalised(self._mix(target, inputs, mixtures))
        return self._given(target, inputs)

    def _given(self, target: str, arrays: Arrays) -> Floats:
        """Where the rows outnumber all that could be observed, each is a look-up."""
        all_hard = all(each.ndim == 2 for each in arrays.values())
        if all_hard and prod(_rows_of(arrays.values())) >= MANY_ROWS:
            table = self._posteriors(target, tuple(arrays))
            if prod(table.codes.values()) < MANY_ROWS:
                return table.evaluate(Inputs(arrays, []))
        return _normalised(self._joint(target, arrays))

    def _make_posteriors(self, target: str, names: tuple[str, ...]) -> Table:
        codes = {name: len(self.nodes[name].states) + 1 for name in names}

        def build() -> Floats:
            every = np.indices([*codes.values()]).reshape(len(names), 1, -1)
            return _normalised(self._joint(target, dict(zip(names, every, strict=True))))

        return Table({target: len(self.nodes[target].states)}, PER_PAIR, 0, codes, build)

    def _mix(self, target: str, inputs: Arrays, mixtures: Mapping[str, Mixture]) -> Floats:
        """The sum of weight × posterior over the combinations that are possible."""
        (name, mixture), *others = mixtures.items()
        arrays = [*inputs.values(), *(each.alternatives[0][0] for each in mixtures.values())]
        mixed = np.zeros((len(self.nodes[target].states), *_rows_of(arrays)))
        for codes, weights in mixture.alternatives:
            used = np.broadcast_to(weights.any(axis=0), mixed.shape[-1])
            if not used.any():
                continue
            # Most reports are certain, so the later alternatives concern few of them.
            rows = slice(None) if 2 * used.sum() > len(used) else np.flatnonzero(used)
            given = {node: _cut(each, rows) for node, each in {**inputs, name: codes}.items()}
            if others:
                rest = {
                    node: Mixture([(_cut(c, rows), _cut(w, rows)) for c, w in each.alternatives])
                    for node, each in others
                }
                part = self._mix(target, given, rest)
            else:
                part = np.fmax(self._given(target, given), 0)
            mixed[..., rows] += part * _cut(weights, rows)
        return mixed

    def _joint(self, target: str, arrays: Arrays) -> Floats:
        assets, reports = _rows_of(arrays.values())
        steady, bounds = _runs(arrays, reports) if assets * reports >= MANY_ROWS else ([], [])
        signature = tuple(
            (
                name,
                each.ndim == 2,
                PER_RUN if name in steady else PER_PAIR if each.shape[-2] > 1 else PER_REPORT,
            )
            for name, each in arrays.items()
        )
        result, widest = self._plan(target, signature).for_rows(assets * reports)
        if widest * assets * reports > _MAX_ENTRIES and assets * reports > 1:
            return self._in_halves(target, arrays, assets, reports)
        starts = np.array(bounds[:-1], np.intp)
        inputs = Inputs({**arrays, **{name: _cut(arrays[name], starts) for name in steady}}, bounds)
        joint = result.evaluate(inputs)
        return inputs.spread(joint) if result.level == PER_RUN else joint

    def _in_halves(self, target: str, arrays: Arrays, assets: int, reports: int) -> Floats:
        joint = np.empty((len(self.nodes[target].states), assets, reports))
        middle, whole = (reports if reports > 1 else assets) // 2, slice(None)
        for half in (slice(middle), slice(middle, None)):
            down, across = (whole, half) if reports > 1 else (half, whole)
            given = {name: _cut(each, across, down) for name, each in arrays.items()}
            joint[:, down, across] = self._joint(target, given)
        return joint

    def _make_plan(self, target: str, signature: Signature) -> Plan:
        needed = self._ancestry([target, *(name for name, _, _ in signature)])
        terms: list[Term] = [self._table(name) for name in self.nodes if name in needed]
        for name, coded, level in signature:
            make = observed if coded else weighted
            terms.append(make(name, len(self.nodes[name].states), level))
        return Plan(terms, {target: len(self.nodes[target].states)})

    def _make_table(self, name: str) -> Table:
        node = self.nodes[name]
        rows = np.array(node.table)
        rows /= rows.sum(axis=1, keepdims=True)
        axes = {each: len(self.nodes[each].states) for each in [*node.parents, name]}
        return Table(axes, CONSTANT, float(np.log10(rows[rows > 0].min())), {}, lambda: rows)

    def _ancestry(self, names: list[str]) -> set[str]:
        """These nodes and their ancestors. No other node bears on the answer."""
        found: set[str] = set()
        while names:
            name = names.pop()
            if name not in found:
                found.add(name)
                names += self.nodes[name].parents
        return found


def _runs(arrays: Arrays, reports: int) -> tuple[list[str], list[int]]:
    """The observations that hold for all assets and seldom change, and where any of them does."""

    def seldom(changes: Bools) -> bool:
        return int(np.count_nonzero(changes)) * _LONG_RUN <= reports

    steady, changes = [], np.zeros(reports - 1, bool)
    for name, codes in arrays.items():
        if codes.ndim == 2 and len(codes) == 1:
            own = codes[0, 1:] != codes[0, :-1]
            if seldom(own):
                steady.append(name)
                changes |= own if own.size else False
    if not seldom(changes):
        return [], []
    return steady, [0, *(np.flatnonzero(changes) + 1).tolist(), reports]


def _rows_of(arrays: Iterable[Ints | Floats]) -> tuple[int, ...]:
    return np.broadcast_shapes((1, 1), *(each.shape[-2:] for each in arrays))


def _cut(array: NDArray[T], reports: slice | Ints, assets: slice = slice(None)) -> NDArray[T]:
    """Index the last two axes, but not one that is only there to be broadcast."""
    array = array[..., assets, :] if array.shape[-2] > 1 else array
    return array[..., reports] if array.shape[-1] > 1 else array


def _normalised(joint: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        normalised: Floats = joint / joint.sum(axis=0)
    return normalised
