"""The two detectors, which label the gallery from its subjects' mean scores."""

from math import ceil
from typing import Literal, NamedTuple

import numpy as np

from tewa.core.arrays import Bools, Floats, Ints
from tewa.core.biometrics.scores import GOAT, SHEEP, WOLF_LAMB

Detector = Literal["type-1", "type-2"]
DETECTORS: dict[Detector, str] = {"type-2": "Type II (by rank)", "type-1": "Type I (2σ)"}
SIGMAS = 2
RANK_SHARE = 0.025
RANK_MINIMUM = 3


class Detection(NamedTuple):
    """A goat's mean genuine similarity is at most `goat_cut`; a wolf's at least `wolf_cut`."""

    labels: Ints
    goat_cut: float
    wolf_cut: float


def detect(genuine: Floats, impostor: Floats, detector: Detector) -> Detection:
    """From each subject's mean similarity of either kind, which is NaN where it has none."""
    goats, goat_sigmas, goat_cut = _upper_tail(-genuine, detector)
    wolves, wolf_sigmas, wolf_cut = _upper_tail(impostor, detector)
    goats &= ~wolves | (goat_sigmas >= wolf_sigmas)
    return Detection(np.select([goats, wolves], [GOAT, WOLF_LAMB], SHEEP), -goat_cut, wolf_cut)


def _upper_tail(means: Floats, detector: Detector) -> tuple[Bools, Floats, float]:
    """Who is in the tail, how many σ each subject lies above the mean, and the cut-off."""
    known = means[~np.isnan(means)]
    if not len(known) or np.isclose(known.min(), known.max(), rtol=1e-12, atol=0):
        return (
            np.zeros(len(means), np.bool_),
            np.zeros(len(means)),
            float(known.sum() / max(len(known), 1)),
        )
    centre, sigma = known.mean(), known.std(ddof=1)
    if detector == "type-1":
        cut = centre + SIGMAS * sigma
    else:
        count = min(max(RANK_MINIMUM, ceil(RANK_SHARE * len(known))), len(known))
        cut = np.partition(known, -count)[-count]
        # Subjects tied at the cut-off go together: all in, or all out if they are many.
        if np.count_nonzero(known >= cut) > 2 * count:
            cut = np.nextafter(cut, np.inf)
    return means >= cut, (means - centre) / sigma, float(cut)
