"""What is known about a node, in each row, and how a binding gets it from a feature."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tewa.core.arrays import Floats, Ints
from tewa.core.engines.bayes.document import Binding, Node
from tewa.core.engines.bayes.terms import code_likelihoods
from tewa.core.features.columns import Category, Features


@dataclass(frozen=True)
class Observation:
    """The index of the node's state, shaped (assets, reports); one past the last is unknown."""

    codes: NDArray[np.integer]


@dataclass(frozen=True)
class Likelihood:
    """Shaped (states, assets, reports), and multiplied in (Pearl). All ones is unknown."""

    weights: Floats


@dataclass(frozen=True)
class Mixture:
    """Observations with their probabilities, which are mixed over (Jeffrey)."""

    alternatives: list[tuple[Ints, Floats]]


Evidence = Observation | Likelihood | Mixture


def read_evidence(node: Node, binding: Binding, features: Features) -> Evidence:
    if binding.boundaries is None:
        return _of_category(node, binding, features.category(binding.feature))
    values = features.number(binding.feature)
    if not any(binding.overlaps or ()):
        return Observation(_passed(values, binding.boundaries))
    weights = memberships(values, binding)
    if binding.evidence == "likelihood":
        return Likelihood(weights)
    lower = _passed(values, [end for _, end in binding.ramps]).astype(np.intp)
    share = np.take_along_axis(weights, np.minimum(lower, len(weights) - 1)[np.newaxis], 0)[0]
    return Mixture([(lower, share), (np.minimum(lower + 1, len(weights)), 1 - share)])


def memberships(values: Floats, binding: Binding) -> Floats:
    """How far each value belongs to each state. They sum to 1, but are all 1 where it is NaN."""
    ramps = binding.ramps
    weights = np.empty((len(ramps) + 1, *values.shape))
    weights[0] = 1
    for index, (start, end) in enumerate(ramps, 1):
        beyond = weights[index]
        if end > start:
            values.clip(start, end, out=beyond)
            beyond -= start
            beyond /= end - start
        else:
            beyond[...] = values >= start
        weights[index - 1] -= beyond
    unknown = np.isnan(values)
    if unknown.any():
        weights[:, unknown] = 1
    return weights


def _passed(values: Floats, boundaries: list[float]) -> NDArray[np.integer]:
    """How many boundaries each value has reached, or the code for unknown."""
    # Counting in single bytes, where they will do, is several times as fast.
    unknown = np.min_scalar_type(len(boundaries) + 1).type(len(boundaries) + 1)
    count: NDArray[np.integer] = np.isnan(values).view(np.uint8) * unknown
    for boundary in boundaries:
        count += (values >= boundary).view(np.uint8)
    return count


def _of_category(node: Node, binding: Binding, category: Category) -> Evidence:
    states, state_of = len(node.states), node.state_of_level()
    codes, shares = category.once(
        (states, *state_of.items()), lambda: _alternatives(category, state_of, states)
    )
    if len(codes) == 1:
        return Observation(codes[0].take(category.codes))
    if binding.evidence == "probability":
        return Mixture(list(zip(codes[:, category.codes], shares[:, category.codes], strict=True)))
    weights = (code_likelihoods(states)[:, codes] * shares).sum(axis=1)
    return Likelihood(weights.take(category.codes, axis=1))


def _alternatives(category: Category, state_of: dict[str, int], states: int) -> tuple[Ints, Floats]:
    """Each distinct value's codes and their probabilities, the likeliest first."""
    weights = np.zeros((states + 1, len(category.distributions)))
    for value, distribution in enumerate(category.distributions):
        for level, probability in (distribution or {"": 1.0}).items():
            weights[state_of.get(level.casefold(), states), value] += probability
    support = np.count_nonzero(weights, axis=0).max()
    codes = np.argsort(-weights, axis=0, kind="stable")[:support]
    return codes, np.take_along_axis(weights, codes, axis=0)
