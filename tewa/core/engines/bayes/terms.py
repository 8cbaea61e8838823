"""The factors of variable elimination, and their products.

A `Table` is worked out once. Evidence that is one state or unknown stays inside a table as a
further axis, so that many such nodes cost one look-up a row. A `Batch` is worked out for each row.
Nothing is allocated until it is first used, so a plan can be measured before it is run.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tewa.core.arrays import Floats
from tewa.core.cached import cached

# Axis name → length, in the order of the array's axes.
Axes = dict[str, int]
# By node: codes shaped (assets, reports), or likelihoods shaped (states, assets, reports).
Arrays = Mapping[str, NDArray[Any]]

# How often a term changes. A run is a stretch of reports with the same observations, as a
# target's cues mostly are.
CONSTANT, PER_RUN, PER_REPORT, PER_PAIR = range(4)
# A product whose smallest possible entry is below 10 to this power is rescaled row by row.
_UNDERFLOW = -150


@dataclass(frozen=True)
class Inputs:
    """The evidence. Where it is of the level `PER_RUN`, it has a column for each run."""

    arrays: Arrays
    run_bounds: list[int]

    def spread(self, per_run: Floats) -> Floats:
        return per_run if per_run.shape[-1] == 1 else per_run.repeat(np.diff(self.run_bounds), -1)


@dataclass(eq=False)
class Term:
    axes: Axes
    level: int
    # log10 of the smallest entry that is not zero, at worst.
    floor: float

    @property
    def size(self) -> int:
        return prod(self.axes.values())

    def evaluate(self, inputs: Inputs) -> Floats:
        """Shaped (*axes, assets or 1, reports or runs or 1)."""
        raise NotImplementedError


@dataclass(eq=False)
class Batch(Term):
    compute: Callable[[Inputs], Floats]

    def evaluate(self, inputs: Inputs) -> Floats:
        return self.compute(inputs)


@dataclass(eq=False)
class Table(Term):
    # Observed node → number of codes: its states, and one more for unknown.
    codes: Axes
    build: Callable[[], Floats]

    @cached
    def values(self) -> Floats:
        """Shaped (*axes, *codes)."""
        return np.ascontiguousarray(self.build()).reshape(
            *self.axes.values(), *self.codes.values(), 1
        )[..., 0]

    def evaluate(self, inputs: Inputs) -> Floats:
        stride = prod(self.codes.values())
        # Narrow integers are several times as quick.
        index = np.zeros((1, 1), np.min_scalar_type(stride))
        strides = {node: (stride := stride // count) for node, count in self.codes.items()}
        for node in sorted(strides, key=lambda node: inputs.arrays[node].size):
            index = index + inputs.arrays[node].astype(index.dtype, copy=False) * strides[node]
        return self.values.reshape(*self.axes.values(), -1).take(index, axis=-1, mode="clip")


def observed(node: str, states: int, level: int) -> Table:
    return Table({node: states}, level, 0, {node: states + 1}, lambda: code_likelihoods(states))


def code_likelihoods(states: int) -> Floats:
    """(states, codes): each code picks its state, and the last, for unknown, leaves all."""
    return np.hstack([np.eye(states), np.ones((states, 1))])


def weighted(node: str, states: int, level: int) -> Batch:
    return Batch(
        {node: states}, level, -6, lambda inputs: np.asarray(inputs.arrays[node], np.float64)
    )


def fold(first: Table, second: Table, axes: Axes) -> Table:
    """The product of two tables, summed over whatever is not in `axes`."""
    codes = first.codes | second.codes
    floor = first.floor + second.floor

    def build() -> Floats:
        labels = [[*t.axes, *((node,) for node in t.codes)] for t in (first, second)]
        values = _einsum(first.values, second.values, *labels, [*axes, *((n,) for n in codes)])
        return _rescaled(values, len(axes)) if floor < _UNDERFLOW else values

    level = max(first.level, second.level)
    return Table(axes, level, 0 if floor < _UNDERFLOW else floor, codes, build)


def multiply(first: Term, second: Term, axes: Axes) -> Batch:
    """The same for each row. `first` is of the lower level. The axes may come in another order."""
    if is_matrix_product(first.level, second.level, first.axes, axes):
        axes, compute = _by_matrix(first, second, axes)
    else:

        def compute(inputs: Inputs) -> Floats:
            left = first.evaluate(inputs)
            if first.level == PER_RUN < second.level:
                left = inputs.spread(left)
            return _einsum(left, second.evaluate(inputs), [*first.axes], [*second.axes], [*axes])

    floor = first.floor + second.floor
    if floor >= _UNDERFLOW:
        return Batch(axes, second.level, floor, compute)
    return Batch(axes, second.level, 0, lambda inputs: _rescaled(compute(inputs), len(axes)))


def is_matrix_product(lower: int, higher: int, axes: Axes, kept: Axes) -> bool:
    """A sum over a term that many rows share is one, and about ten times as fast."""
    return lower <= PER_RUN and lower < higher and not axes.keys() <= kept.keys()


def _by_matrix(shared: Term, other: Term, kept: Axes) -> tuple[Axes, Callable[[Inputs], Floats]]:
    both = {name: n for name, n in kept.items() if name in shared.axes and name in other.axes}
    left = {name: n for name, n in kept.items() if name not in other.axes}
    right = {name: n for name, n in kept.items() if name not in shared.axes}
    summed = {name: n for name, n in other.axes.items() if name not in kept}
    axes = both | left | right
    stack, height, inner = (prod(each.values()) for each in (both, left, summed))
    order = [[*other.axes].index(name) for name in both | summed | right]
    ones = np.ones([*summed.values()])

    def compute(inputs: Inputs) -> Floats:
        values = other.evaluate(inputs)
        assets, reports = values.shape[-2:]
        matrices = _einsum(
            shared.evaluate(inputs),
            ones[..., None, None],
            [*shared.axes],
            [*summed],
            [*both, *left, *summed],
        )
        matrices = np.moveaxis(matrices, -1, 0).reshape(-1, stack, 1, height, inner).copy()
        bounds = inputs.run_bounds if len(matrices) > 1 else [0, reports]

        columns = values.transpose(*order, -2, -1).reshape(stack, inner, -1, reports)
        columns = np.broadcast_to(columns, (*columns.shape[:-1], bounds[-1])).swapaxes(1, 2)
        product = np.empty((stack, height, columns.shape[1], bounds[-1]))
        out = product.swapaxes(1, 2)
        for matrix, (start, stop) in zip(matrices, pairwise(bounds), strict=True):
            np.matmul(matrix, columns[..., start:stop], out=out[..., start:stop])
        return product.reshape(*axes.values(), assets, bounds[-1])

    return axes, compute


def _einsum(first: Floats, second: Floats, *labels: Sequence[Hashable]) -> Floats:
    numbers = {label: i for i, label in enumerate(dict.fromkeys([*labels[0], *labels[1]]))}
    axes: list[Any] = [[*(numbers[label] for label in each), ...] for each in labels]
    operands: list[Any] = [first, axes[0], second, axes[1], axes[2]]
    product: Floats = np.einsum(*operands)
    return product


def _rescaled(values: Floats, axes: int) -> Floats:
    highest = values.max(axis=tuple(range(axes)), keepdims=True)
    rescaled: Floats = values / np.where(highest > 0, highest, 1)
    return rescaled
