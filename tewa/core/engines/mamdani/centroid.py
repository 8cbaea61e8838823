"""The centroid of clipped terms in closed form, with no grid over the output range.

The terms' outlines cut the plane under them into regions, each lying under one set of terms. The
aggregate fills a region up to the highest strength in that set. Between the degrees at which
outlines bend or cross, a region's sides are straight, so the area filled is a quadratic in that
strength and its moment a cubic. Their coefficients are worked out once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations

import numpy as np

from tewa.core.arrays import Bools, Floats
from tewa.core.engines.mamdani.document import Variable
from tewa.core.engines.mamdani.terms import sides

# A Gaussian outline is straight between these distances from its centre, in standard deviations.
_GAUSSIAN_STEPS = np.linspace(0, 25, 1001)


@dataclass(frozen=True)
class _Region:
    terms: list[int]
    # Where each band starts; then by band the coefficients, highest power first, of polynomials
    # in the height above that start.
    floors: Floats
    area: Floats
    moment: Floats

    def filled(self, strength: Floats) -> tuple[Floats, Floats]:
        band = self.floors[1:].searchsorted(strength)
        height = strength - self.floors.take(band)
        area, moment = (c[0].take(band) for c in (self.area, self.moment))
        for total, coefficients in ((area, self.area), (moment, self.moment)):
            for coefficient in coefficients[1:]:
                total *= height
                total += coefficient.take(band)
        return area, moment


class Centroid:
    def __init__(self, output: Variable) -> None:
        degrees, edges = _outlines(output)
        order = np.argsort(edges[:, :-1] + edges[:, 1:], axis=0)
        bottom, top = (np.take_along_axis(e, order, axis=0) for e in (edges[:, :-1], edges[:, 1:]))
        slope = (top - bottom) / np.diff(degrees)
        # For each gap between neighbouring edges, in each band: ∫ (right − left) dh and
        # ∫ (right² − left²) / 2 dh.
        gaps = np.diff([slope / 2, bottom, slope**2 / 6, bottom * slope / 2, bottom**2 / 2], axis=1)
        # Passing one of a term's two edges from the left enters or leaves the term.
        under = np.bitwise_xor.accumulate(1 << (order // 2), axis=0)[:-1]
        under[np.diff(bottom + top, axis=0) <= 0] = 0
        self._regions = [
            _region(members, under == members, gaps, degrees)
            for members in np.unique(under[under > 0]).tolist()
        ]

    def __call__(self, strengths: Sequence[Floats]) -> Floats:
        """From each term's strength, the centroid's place in the range; NaN if all are 0."""
        area = moment = np.zeros((1, 1))
        for region in self._regions:
            more = region.filled(reduce(np.maximum, (strengths[term] for term in region.terms)))
            area, moment = area + more[0], moment + more[1]
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.clip(moment / area, 0, 1)


def _outlines(output: Variable) -> tuple[Floats, Floats]:
    """Degrees between which no edges bend or cross, and each term's left and right edge at them.

    Edges are places in the output's range, from 0 to 1.
    """
    curved = any(term.shape == "gaussian" for term in output.terms)
    degrees = np.union1d([0.0, 1.0], np.exp(-0.5 * _GAUSSIAN_STEPS**2) if curved else [])
    low, high = output.range
    edges = (np.concatenate([sides(term, degrees) for term in output.terms]) - low) / (high - low)
    crossings = [degrees]
    for one, other in combinations([*edges, np.zeros_like(degrees), np.ones_like(degrees)], 2):
        gap = one - other
        at = np.flatnonzero(gap[:-1] * gap[1:] < 0)
        crossings.append(degrees[at] + np.diff(degrees)[at] * gap[at] / (gap[at] - gap[at + 1]))
    refined = np.unique(np.concatenate(crossings))
    # Rounding can find one crossing twice, and a band between the two would have no true slope.
    refined = refined[np.append(np.diff(refined) > 1e-12 * refined[1:], True)]
    return refined, np.clip([np.interp(refined, degrees, edge) for edge in edges], 0, 1)


def _region(members: int, inside: Bools, gaps: Floats, degrees: Floats) -> _Region:
    heights = np.diff(degrees)
    rows, bands = inside.nonzero()
    a2, a1, m3, m2, m1 = (np.bincount(bands, gap[rows, bands], len(heights)) for gap in gaps)
    a0, m0 = (
        np.append(0, np.cumsum(whole[:-1]))
        for whole in (heights * (a1 + heights * a2), heights * (m1 + heights * (m2 + heights * m3)))
    )
    # Of a run of bands that the region is absent from, the first stands for all.
    present = np.isin(np.arange(len(heights)), bands)
    kept = present | np.append(True, present[:-1])
    terms = [term for term in range(members.bit_length()) if members >> term & 1]
    area, moment = np.array([a2, a1, a0]), np.array([m3, m2, m1, m0])
    return _Region(terms, degrees[:-1][kept], area.compress(kept, 1), moment.compress(kept, 1))
