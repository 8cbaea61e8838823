"""One kind of score, by subject, on a scale that does not depend on the matcher's own.

A normal score is the standard normal quantile of a score's rank in its quality group. Skewed and
heavy-tailed scores become comparable, and so do the quality groups.
"""

from dataclasses import dataclass, fields
from typing import TypedDict

import numpy as np
from scipy.special import chdtrc, ndtri

from tewa.core.arrays import Bools, Floats, Ints
from tewa.core.biometrics.scores import Scores

# A quality group with fewer scores than this is ranked together with all the others.
MIN_GROUP_SCORES = 20


class Difference(TypedDict):
    """The Kruskal-Wallis test of whether subjects differ."""

    statistic: float
    p: float


@dataclass(frozen=True)
class Sample:
    """`similarity` has had its quality group's offset taken out. `pair` names the two subjects."""

    subject: Ints
    similarity: Floats
    rank: Floats
    normal: Floats
    quality: Ints
    pair: Ints

    def means(self, values: Floats, subjects: int) -> Floats:
        return ratio(np.bincount(self.subject, values, subjects), self.counts(subjects), np.nan)

    def counts(self, subjects: int) -> Ints:
        return np.bincount(self.subject, minlength=subjects)

    def arrays(self) -> list[Floats]:
        return [getattr(self, field.name) for field in fields(self)]

    def take(self, rows: Bools | Ints) -> "Sample":
        return Sample(*(array[rows] for array in self.arrays()))  # type: ignore[arg-type]


def ratio(above: Floats | Ints, below: Floats | Ints, otherwise: float = 0) -> Floats:
    shape = np.broadcast_shapes(above.shape, below.shape)
    return np.asarray(
        np.divide(above, below, out=np.full(shape, float(otherwise)), where=below > 0)
    )


def joined(*samples: Sample) -> Sample:
    columns = zip(*(sample.arrays() for sample in samples), strict=True)
    return Sample(*map(np.concatenate, columns))


def samples_of(scores: Scores) -> tuple[Sample, Sample, Sample]:
    """Genuine scores; impostor scores by their reference (lambs), and by their probe (wolves)."""
    genuine = scores.genuine
    rows = np.flatnonzero(genuine)
    # An order of its own, so that the file's cannot change a result.
    keys = (scores.quality[rows], scores.similarity[rows], scores.reference[rows])
    others = np.flatnonzero(~genuine)
    as_reference = _sample(scores, others)
    as_probe = Sample(scores.probe[others], *as_reference.arrays()[1:])  # type: ignore[arg-type]
    enrolled = as_probe.subject < len(scores.subjects)
    return (
        _sample(scores, rows[np.lexsort(keys)]),
        as_reference,
        as_probe if enrolled.all() else as_probe.take(enrolled),
    )


def _sample(scores: Scores, rows: Ints) -> Sample:
    similarity, quality = scores.similarity[rows], scores.quality[rows]
    rank, adjusted = _ranks(similarity), similarity.copy()
    for group, size in enumerate(np.bincount(quality)):
        if MIN_GROUP_SCORES <= size < len(rows):
            inside = quality == group
            rank[inside] = _ranks(similarity[inside])
            adjusted[inside] += similarity.mean() - similarity[inside].mean()
    reference, probe = scores.reference[rows], scores.probe[rows]
    pair = np.minimum(reference, probe) << 32 | np.maximum(reference, probe)
    return Sample(reference, adjusted, rank, ndtri(rank), quality, pair)


def _ranks(values: Floats) -> Floats:
    """Mid-ranks, as shares of the whole."""
    _, index, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(((counts.cumsum() - counts / 2) / len(values))[index])


def subjects_differ(sample: Sample) -> Difference | None:
    """H = (N − 1) × the share of the ranks' variance that lies between subjects.

    There is no test where subjects have one score each, or all scores are the same.
    """
    counts = np.bincount(sample.subject)
    subjects = np.count_nonzero(counts)
    if subjects < 2 or len(sample.rank) < 1.5 * subjects or np.ptp(sample.rank) == 0:
        return None
    centred = sample.rank - sample.rank.mean()
    between = ratio(np.bincount(sample.subject, centred) ** 2, counts).sum()
    statistic = float((len(centred) - 1) * between / (centred @ centred))
    return Difference(statistic=statistic, p=float(chdtrc(subjects - 1, statistic)))
