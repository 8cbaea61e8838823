"""Each subject's posterior: equation 2, with its two mean normal scores as the evidence.

A subject's scores are not independent, so their densities are not multiplied. The mean of n of
them has the density Normal(centre + the category's shift, τ² + σ² / n), where τ² is the variance
between sheep and σ² that within a subject. All of it is estimated again for each resample.
"""

from dataclasses import dataclass

import numpy as np

from tewa.core.arrays import Floats, Ints
from tewa.core.biometrics.posterior import posterior, with_interval
from tewa.core.biometrics.samples import Sample, ratio
from tewa.core.biometrics.scores import GOAT, SHEEP

# With one score a subject, the share of its variance that belongs to the subject is unknown.
ASSUMED_SHARE = 0.3
HIGHEST_SHARE = 0.8
_MAD_TO_SIGMA = 1.4826
_BLOCK = 2048


@dataclass(frozen=True)
class Evidence:
    """One kind of score. `centre`, `between` and `shifts` have a row for each resample."""

    means: Floats
    counts: Ints
    within: float
    centre: Floats
    between: Floats
    shifts: Floats
    # Whether the shift of the category that this kind defines was measured, and not assumed.
    measured: bool

    def likelihood(self, subjects: slice) -> Floats:
        """In shape (resample, subject, category), up to a factor."""
        counts = self.counts[subjects]
        variance = self.between[:, None] + self.within / np.maximum(counts, 1)
        offset = np.nan_to_num(self.means[subjects]) - self.centre[:, None]
        shifts = self.shifts[:, None]
        log = shifts * (offset[..., None] - shifts / 2) * ((counts > 0) / variance)[..., None]
        # The soft limit keeps the order of extreme subjects, and their odds believable.
        return np.asarray(np.exp(20 * np.arcsinh(log / 20)))


def evidence_of(
    sample: Sample, shares: Floats, labels: Ints, draws: Ints, weights: Floats, defines: int
) -> Evidence:
    """`draws` lists each resample's subjects, and `weights` counts them."""
    size = len(labels)
    counts, means = sample.counts(size), sample.means(sample.normal, size)
    known = counts > 0
    spare = len(sample.normal) - np.count_nonzero(known)
    measured = bool(np.count_nonzero(counts > 1) >= max(np.count_nonzero(known) / 3, 4))
    squares = float(((sample.normal - means[sample.subject]) ** 2).sum())
    within = max(squares / spare, 1e-3) if measured else 1.0

    drawn = means[draws]
    middle = np.median if known.all() else np.nanmedian
    centre = np.nan_to_num(middle(drawn, axis=1))
    spread = np.nan_to_num(middle(np.abs(drawn - centre[:, None]), axis=1)) * _MAD_TO_SIGMA
    noise = within / np.median(counts[known])
    between = np.maximum(spread**2 - noise, 0) * measured

    rows = np.stack([np.bincount(sample.subject, share, size) for share in shares], axis=1)
    members = weights @ ratio(rows, counts[:, None])
    sums = np.stack([np.bincount(sample.subject, s * sample.normal, size) for s in shares], axis=1)
    shifts = ratio(weights @ ratio(sums, counts[:, None]), members) - centre[:, None]
    # A shift that its own sampling error could explain is drawn towards none; harder for the kind
    # of score that does not define the category.
    doubt = ratio(between[:, None] + 2 * noise, members) * np.where(np.arange(3) == defines, 1, 4)
    shifts *= ratio(shifts**2, shifts**2 + doubt) * (members > 0)
    if not measured:
        share = np.linspace(0, HIGHEST_SHARE, len(draws))
        share[0] = ASSUMED_SHARE
        own = (labels == defines) & known
        shifts[:, defines] = share * ratio(
            weights[:, own] @ means[own], weights[:, own].sum(axis=1)
        )
    away = -1 if defines == GOAT else 1
    shifts[:, defines] = away * np.maximum(away * shifts[:, defines], 0)
    shifts[:, SHEEP] = 0
    return Evidence(means, counts, within, centre, between, shifts, measured)


def posteriors(priors: Floats, genuine: Evidence, impostor: Evidence) -> Floats:
    """In shape (value, low or high; subject; category)."""
    blocks = (slice(start, start + _BLOCK) for start in range(0, len(genuine.counts), _BLOCK))
    return np.concatenate(
        [
            with_interval(posterior(priors[:, None], genuine.likelihood(b), impostor.likelihood(b)))
            for b in blocks
        ],
        axis=1,
    )
