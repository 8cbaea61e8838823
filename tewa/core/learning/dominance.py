"""The dominant attributes: those that, split once, leave the least entropy."""

from math import isfinite
from typing import TypedDict

import numpy as np

from tewa.core.engines.rules import Condition
from tewa.core.features.catalogue import lookup
from tewa.core.learning.dataset import Cut, Dataset
from tewa.core.learning.document import condition_of
from tewa.core.learning.entropy import Curve, curve_of, disorder, first_least
from tewa.core.threads import in_order

_CURVE_POINTS = 160
_CURVE_LEVELS = 12


class Dominant(TypedDict):
    """`x` and `y` are its entropy curve: by threshold, or for a category by level."""

    feature: str
    name: str
    unit: str
    split: str
    threshold: float | str
    entropy: float
    explained: float
    x: list[float] | list[str]
    y: list[float]


def outcome_entropy(data: Dataset) -> float:
    positives = int(np.count_nonzero(data.outcome))
    return float(disorder(len(data) - positives, positives)) / len(data)


def dominant_attributes(data: Dataset) -> list[Dominant]:
    """Every attribute that can be split, least conditional entropy first."""
    before = outcome_entropy(data)
    found: list[Dominant] = []
    curves = in_order(lambda each: curve_of(each, data.outcome), data.attributes, threads=2)
    for index, (attribute, curve) in enumerate(zip(data.attributes, curves, strict=True)):
        if not len(curve.entropy):
            continue
        best = first_least(curve.entropy)
        x: list[float] | list[str]
        if attribute.levels is None:
            cut = Cut(index, "<=", curve.threshold(best))
            shown = _thinned(curve, best)
            x = [curve.threshold(place) for place in shown]
        else:
            cut = Cut(index, "is", best)
            shown = np.argsort(curve.entropy.round(12), kind="stable")[:_CURVE_LEVELS].tolist()
            x = [attribute.levels[place] for place in shown]
        condition, feature = Condition(**condition_of(cut, data)), lookup(attribute.feature)
        least = float(curve.entropy[best])
        found.append(
            Dominant(
                feature=feature.name,
                name=feature.label,
                unit=feature.unit,
                split=str(condition),
                threshold=condition.value,
                entropy=least,
                explained=max(1 - least / before, 0) if before else 0,
                x=x,
                y=curve.entropy[shown].round(5).tolist(),
            )
        )
    return sorted(found, key=lambda each: round(each["entropy"], 12))


def _thinned(curve: Curve, best: int) -> list[int]:
    evenly = np.linspace(0, len(curve.entropy) - 1, _CURVE_POINTS).astype(np.intp)
    return [place for place in np.union1d(evenly, best).tolist() if isfinite(curve.below[place])]
