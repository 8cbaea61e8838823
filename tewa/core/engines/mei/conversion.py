"""Between probability and possibility (Mei's equations 6 to 8)."""

import numpy as np
from numpy.typing import ArrayLike
from pydantic import ValidationError

from tewa.core.arrays import Floats
from tewa.core.engines import problems_in
from tewa.core.engines.base import Json
from tewa.core.engines.mei.document import Factor, MeiDocument
from tewa.core.errors import DocumentError


def probability_from(possibility: ArrayLike, prior: ArrayLike = 1.0) -> Floats:
    """p(a | b) ∝ p(a) μ_b(a), along the last axis. The prior is uniform unless given."""
    joint: Floats = np.multiply(possibility, prior, dtype=np.float64)
    joint /= joint.sum(axis=-1, keepdims=True)
    return joint


def possibility_from(probability: ArrayLike, prior: ArrayLike = 1.0) -> Floats:
    """μ_a(b) ∝ p(b | a) / p(b), along the last axis, scaled to a maximum of 1."""
    ratio: Floats = np.divide(probability, prior, dtype=np.float64)
    ratio /= ratio.max(axis=-1, keepdims=True)
    return ratio


def likelihoods(document: MeiDocument, factor: Factor) -> Floats:
    """(states, levels). A Bayesian column that was rounded is rescaled to sum to 1."""
    table = np.array([state.row for state in factor.states], np.float64)
    return table / table.sum(axis=0) if document.kind == "bayes" else table


def as_fuzzy(document: Json) -> Json:
    """The fuzzy classifier that gives the same scores, and can take new rows one at a time."""
    try:
        classifier = MeiDocument.model_validate(document)
    except ValidationError as error:
        raise DocumentError(problems_in(error)) from None
    prior = [level.prior for level in classifier.levels]
    factors = []
    for written, factor in zip(document["factors"], classifier.factors, strict=True):
        rows = possibility_from(probability_from(likelihoods(classifier, factor), prior), prior)
        # Twelve digits keep the scores, and show 0.6 where arithmetic leaves 0.6000000000000001.
        states = [
            state | {"row": [float(f"{number:.12g}") for number in row]}
            for state, row in zip(written["states"], rows, strict=True)
        ]
        factors.append(written | {"states": states})
    return document | {"kind": "fuzzy", "factors": factors}
