"""The factors of variable elimination, and their products.

A `Table` is worked out once. Evidence that is one state or unknown stays inside a table as a
further axis, so that many such nodes cost one look-up a row. A `Batch` is worked out for each row.
Nothing is allocated until it is first used, so a plan can be measured before it is run.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tewa.core.arrays import Floats
from tewa.core.cached import cached

# Axis name → length, in the order of the array's axes.
Axes = dict[str, int]
# By node: codes shaped (assets, reports), or likelihoods shaped (states, assets, reports).
Inputs = Mapping[str, NDArray[Any]]

CONSTANT, PER_REPORT, PER_PAIR = 0, 1, 2
# A product whose smallest possible entry is below 10 to this power is rescaled row by row.
_UNDERFLOW = -150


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
        """Shaped (*axes, assets or 1, reports or 1)."""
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
        index = np.zeros((1, 1), np.intp)
        stride = prod(self.codes.values())
        strides = {node: (stride := stride // count) for node, count in self.codes.items()}
        for node in sorted(strides, key=lambda node: inputs[node].size):
            index = index + inputs[node] * strides[node]
        return self.values.reshape(*self.axes.values(), -1).take(index, axis=-1, mode="clip")


def observed(node: str, states: int, level: int) -> Table:
    return Table({node: states}, level, 0, {node: states + 1}, lambda: code_likelihoods(states))


def code_likelihoods(states: int) -> Floats:
    """(states, codes): each code picks its state, and the last, for unknown, leaves all."""
    return np.hstack([np.eye(states), np.ones((states, 1))])


def weighted(node: str, states: int, level: int) -> Batch:
    return Batch({node: states}, level, -6, lambda inputs: np.asarray(inputs[node], np.float64))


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
    """The same for each row. The result's axes may come in another order."""
    if isinstance(first, Table) and not first.codes and first.axes.keys() - axes.keys():
        axes, compute = _by_matrix(first, second, axes)
    else:

        def compute(inputs: Inputs) -> Floats:
            arrays = first.evaluate(inputs), second.evaluate(inputs)
            return _einsum(*arrays, [*first.axes], [*second.axes], [*axes])

    level, floor = max(first.level, second.level), first.floor + second.floor
    if floor >= _UNDERFLOW:
        return Batch(axes, level, floor, compute)
    return Batch(axes, level, 0, lambda inputs: _rescaled(compute(inputs), len(axes)))


def _by_matrix(table: Table, other: Term, kept: Axes) -> tuple[Axes, Callable[[Inputs], Floats]]:
    """A sum over a constant table is a matrix product, which is several times as fast."""
    shared = {name: n for name, n in kept.items() if name in table.axes and name in other.axes}
    left = {name: n for name, n in kept.items() if name not in other.axes}
    right = {name: n for name, n in kept.items() if name not in table.axes}
    summed = {name: n for name, n in other.axes.items() if name not in kept}
    axes = shared | left | right
    stack, inner = prod(shared.values()), prod(summed.values())
    ones = Table(summed, CONSTANT, 0, {}, lambda: np.ones([*summed.values()]))
    matrix = fold(table, ones, shared | left | summed)
    order = [[*other.axes].index(name) for name in shared | summed | right]

    def compute(inputs: Inputs) -> Floats:
        values = other.evaluate(inputs)
        columns = values.transpose(*order, -2, -1).reshape(stack, inner, -1)
        product = matrix.values.reshape(stack, -1, inner) @ columns
        return product.reshape(*axes.values(), *values.shape[-2:])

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
