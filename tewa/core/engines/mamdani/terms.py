"""Membership functions, read both ways: from a value to its degree, and from a degree to values."""

from math import inf, nextafter

import numpy as np

from tewa.core.arrays import Floats
from tewa.core.engines.mamdani.document import Term


def membership(term: Term, x: Floats) -> Floats:
    """NaN stays NaN. A vertical side belongs to the top."""
    if term.shape == "gaussian":
        centre, deviation = term.parameters
        with np.errstate(over="ignore"):
            return np.exp(-0.5 * np.square((x - centre) / deviation))
    start, top_from, top_to, end = term.corners
    start, end = min(start, nextafter(top_from, -inf)), max(end, nextafter(top_to, inf))
    return np.interp(x, (start, top_from, top_to, end), (0, 1, 1, 0))


def sides(term: Term, degrees: Floats) -> tuple[Floats, Floats]:
    """Where the term's membership reaches each of the rising degrees, on the left and the right."""
    if term.shape == "gaussian":
        centre, deviation = term.parameters
        # A Gaussian never reaches 0, so its foot is put under the next degree.
        half = deviation * np.sqrt(-2 * np.log(np.maximum(degrees, degrees[1])))
        return centre - half, centre + half
    start, top_from, top_to, end = term.corners
    return start + degrees * (top_from - start), end - degrees * (end - top_to)
