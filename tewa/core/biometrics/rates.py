"""Error rates. A comparison is a match when it is at least as alike as the threshold."""

import numpy as np

from tewa.core.arrays import Floats


def error_rates(genuine: Floats, impostor: Floats, thresholds: Floats) -> tuple[Floats, Floats]:
    """The false-match and false-non-match rate at each threshold, from sorted similarities."""
    false_matches = len(impostor) - np.searchsorted(impostor, thresholds)
    return false_matches / len(impostor), np.searchsorted(genuine, thresholds) / len(genuine)


def equal_error(genuine: Floats, impostor: Floats) -> tuple[float, float]:
    """The mean of the two rates where they are closest, and that threshold, from sorted scores."""
    thresholds = np.concatenate([genuine, impostor, [np.nextafter(genuine[-1], np.inf)]])
    thresholds = thresholds[np.isfinite(thresholds)]
    false_match, false_non_match = error_rates(genuine, impostor, thresholds)
    best = np.abs(false_match - false_non_match).argmin()
    return float(false_match[best] + false_non_match[best]) / 2, float(thresholds[best])
