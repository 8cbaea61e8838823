"""The density of a single score in each category, and the profile of a new pair of scores."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from tewa.core.arrays import Bools, Floats
from tewa.core.biometrics.posterior import posterior, with_interval
from tewa.core.biometrics.profile import Kind, Profile
from tewa.core.biometrics.samples import MIN_GROUP_SCORES, ratio

# Densities are estimated on this grid of normal scores.
GRID = np.linspace(-4, 4, 81)
MIN_OWN_SCORES = 30
# The shifted pooled density weighs as much as this many nearby scores.
_POOLED_WEIGHT = 2
_BANDWIDTH = 0.4


class Check(NamedTuple):
    """The scores of one check, as similarities, and the index of their quality group."""

    genuine: float | None
    impostor: float | None
    quality: int = 0


@dataclass(frozen=True)
class Densities:
    """The first two axes of each but `priors` are (quality group, genuine or impostor).

    `knots` are the similarities at the grid's points. `relative`, then (resample, category, grid),
    is a category's density over the pooled one, which is the same on any scale. `own` says for
    each category whether it had enough scores for a density of its own.
    """

    priors: Floats
    knots: Floats
    relative: Floats
    own: Bools

    def at(self, quality: int, kind: int, similarities: Floats) -> Floats:
        """`relative` in shape (resample, category, similarity)."""
        # Tied scores share a knot, which stands at the middle of their ranks.
        knots, index = np.unique(self.knots[quality, kind], return_inverse=True)
        middles = np.bincount(index, np.arange(len(GRID))) / np.bincount(index)
        place = np.interp(similarities, knots, middles)
        below = np.minimum(place.astype(np.intp), len(GRID) - 2)
        relative = self.relative[quality, kind].astype(np.float64)
        step = relative[..., below + 1] - relative[..., below]
        return np.asarray(relative[..., below] + step * (place - below))

    def assess(self, checks: Sequence[Check]) -> list[Floats]:
        """Value, low and high for each category after each check. Each starts from the last."""
        belief, beliefs = self.priors, []
        for check in checks:
            genuine, impostor = (
                np.ones(3)
                if score is None
                else self.at(check.quality, kind, np.array([score]))[..., 0]
                for kind, score in enumerate(check[:2])
            )
            belief = posterior(belief, genuine, impostor)
            beliefs.append(with_interval(belief))
        return beliefs

    def save(self, path: Path) -> None:
        np.savez(path, **{field.name: getattr(self, field.name) for field in fields(self)})

    @classmethod
    def load(cls, path: Path) -> "Densities":
        with np.load(path) as arrays:
            return cls(**arrays)


def pooled_scores(profile: Profile, quality: int, kind: int) -> Floats:
    """The similarities of that kind and quality group; of all groups, where it has too few."""
    scores = profile.scores
    rows = ~scores.genuine if kind else scores.genuine
    inside = rows & (scores.quality == quality)
    return scores.similarity[inside if np.count_nonzero(inside) >= MIN_GROUP_SCORES else rows]


def densities_of(profile: Profile) -> Densities:
    groups = range(len(profile.scores.qualities))
    knots = [
        [np.quantile(pooled_scores(profile, q, k), ndtr(GRID), method="hazen") for k in (0, 1)]
        for q in groups
    ]
    found = [[_relative(profile, kind, q) for kind in profile.kinds] for q in groups]
    relative, own = ([[each[part] for each in group] for group in found] for part in (0, 1))
    return Densities(profile.priors, np.array(knots), np.array(relative, np.float32), np.array(own))


def _relative(profile: Profile, kind: Kind, quality: int) -> tuple[Floats, Bools]:
    weights, rows = profile.weights, kind.sample.quality == quality
    step = GRID[1] - GRID[0]
    places = np.clip(np.rint((kind.sample.normal[rows] - GRID[0]) / step), 0, len(GRID) - 1)
    cells = kind.sample.subject[rows] * len(GRID) + places.astype(np.intp)
    size = weights.shape[1] * len(GRID)
    counts = np.stack(
        [weights @ np.bincount(cells, s[rows], size).reshape(-1, len(GRID)) for s in kind.shares],
        axis=1,
    )
    totals = counts.sum(axis=-1, keepdims=True)
    own = totals[0, :, 0] >= MIN_OWN_SCORES
    # The pooled density shifted, Normal(shift, 1), over the mixture of all three such.
    shifts = kind.evidence.shifts[..., None]
    shifted = np.exp(shifts * (GRID - shifts / 2))
    shifted /= (shifted * profile.priors[..., None]).sum(axis=1, keepdims=True)
    # A category's own scores correct that, as far as there are any nearby (Hjort and Glad).
    expected = counts.sum(axis=1, keepdims=True) * shifted
    expected *= ratio(totals, expected.sum(axis=-1, keepdims=True))
    kernel = np.exp(-0.5 * ((GRID[:, None] - GRID) / _BANDWIDTH) ** 2)
    correction = (counts @ kernel + _POOLED_WEIGHT) / (expected @ kernel + _POOLED_WEIGHT)
    return shifted * np.where(own[:, None], correction, 1), own
