"""Error rates. A comparison is a match when it is at least as alike as the threshold."""

from collections.abc import Mapping
from typing import TypedDict

import numpy as np

from tewa.core.arrays import Floats, Ints
from tewa.core.biometrics.scores import CATEGORIES, KINDS, SHEEP, Scores


class Errors(TypedDict):
    category: str
    genuine: int
    impostor: int
    false_non_matches: int
    false_matches: int
    false_non_match_rate: float | None
    false_match_rate: float | None


def error_rates(genuine: Floats, impostor: Floats, thresholds: Floats) -> tuple[Floats, Floats]:
    """The false-match and false-non-match rate at each threshold, from sorted similarities."""
    false_matches = len(impostor) - np.searchsorted(impostor, thresholds)
    return false_matches / len(impostor), np.searchsorted(genuine, thresholds) / len(genuine)


def equal_error(genuine: Floats, impostor: Floats) -> tuple[float, float]:
    """The mean of the two rates where they are closest, and that threshold, from sorted scores."""
    # One rate falls and the other rises, so only the scores about their crossing are tried.
    steps = np.concatenate([[-np.inf], genuine, [np.nextafter(genuine[-1], np.inf), np.inf]])
    crossing = np.count_nonzero(np.greater(*error_rates(genuine, impostor, steps)))
    near = steps[max(crossing - 1, 0) : crossing + 1]
    start, stop = np.searchsorted(impostor, near[[0, -1]])
    thresholds = np.concatenate([near, impostor[start : stop + 1]])
    thresholds = thresholds[np.isfinite(thresholds)]
    false_match, false_non_match = error_rates(genuine, impostor, thresholds)
    best = np.abs(false_match - false_non_match).argmin()
    return float(false_match[best] + false_non_match[best]) / 2, float(thresholds[best])


def by_category(scores: Scores, labels: Ints) -> dict[str, Floats]:
    """Sorted similarities, named as "goat genuine" or "all impostor".

    An impostor score counts for a goat, wolf or lamb on either side, and for sheep if none is.
    """
    sides = [
        np.append(labels, SHEEP)[np.minimum(side, len(labels))]
        for side in (scores.reference, scores.probe)
    ]
    groups = {"all": np.ones(len(scores.similarity), np.bool_)}
    for index, category in enumerate(CATEGORIES):
        join = np.logical_and if index == SHEEP else np.logical_or
        groups[category] = join(sides[0] == index, sides[1] == index)
    return {
        f"{group} {kind}": np.sort(
            scores.similarity[rows & (scores.genuine == (kind == "genuine"))]
        )
        for group, rows in groups.items()
        for kind in KINDS
    }


def errors_at(grouped: Mapping[str, Floats], threshold: float) -> list[Errors]:
    """Overall and for each category, from `by_category`. With no scores there is no rate."""
    found = []
    for group in ("all", *CATEGORIES):
        genuine, impostor = (grouped[f"{group} {kind}"] for kind in KINDS)
        missed = int(np.searchsorted(genuine, threshold))
        matched = len(impostor) - int(np.searchsorted(impostor, threshold))
        found.append(
            Errors(
                category=group,
                genuine=len(genuine),
                impostor=len(impostor),
                false_non_matches=missed,
                false_matches=matched,
                false_non_match_rate=missed / len(genuine) if len(genuine) else None,
                false_match_rate=matched / len(impostor) if len(impostor) else None,
            )
        )
    return found
