"""Equation 2 of the paper, and its interval."""

import numpy as np

from tewa.core.arrays import Floats

CONFIDENCE = 0.95


def posterior(prior: Floats, genuine: Floats, impostor: Floats) -> Floats:
    """P(D | g, i) = P(g | D) P(i | D) P(D) / P(A). The last axis is the three categories."""
    joint = genuine * impostor * prior
    return np.asarray(joint / joint.sum(axis=-1, keepdims=True))


def with_interval(estimates: Floats) -> Floats:
    """Value, low and high along a new first axis, from an estimate followed by its resamples."""
    tail = (1 - CONFIDENCE) / 2
    ordered = np.sort(estimates[1:], axis=0)
    place = int(tail * len(ordered))
    low, high = (
        np.minimum(ordered[place], estimates[0]),
        np.maximum(ordered[-1 - place], estimates[0]),
    )
    return np.stack([estimates[0], low, high])
