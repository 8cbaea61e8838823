"""Label subjects on one half of their scores, so that the other half can describe the category.

Labels and densities from the same scores would make confident goats out of pure noise.
"""

import numpy as np

from tewa.core.arrays import Floats, Ints
from tewa.core.biometrics.detectors import Detector, detect
from tewa.core.biometrics.samples import Sample, ratio

SPLITS = 8


def held_out_shares(
    genuine: Sample, impostor: Sample, subjects: int, detector: Detector
) -> tuple[Floats, Floats]:
    """For each category and score, the share of splits in which its subject's other half put it
    there. Both arrays have the shape (category, score)."""
    samples = (genuine, impostor)
    generator = np.random.default_rng(0)
    # Bit k says in which half a score lies in split k. Scores that agree in all are one cell.
    patterns = (_dealt(genuine, generator), _by_pair(impostor))
    cells = [_cells(*each) for each in zip(samples, patterns, strict=True)]
    shares = [np.zeros((3, len(keys)), np.uint8) for keys, *_ in cells]
    for split in range(SPLITS):
        halves = [(keys >> SPLITS) * 2 + (keys >> split & 1) for keys, *_ in cells]
        means = [
            ratio(
                np.bincount(half, sums, 2 * subjects),
                np.bincount(half, counts, 2 * subjects),
                np.nan,
            )
            for half, (_, sums, counts, _) in zip(halves, cells, strict=True)
        ]
        labels = np.empty(2 * subjects, np.uint8)
        for half in (0, 1):
            labels[1 - half :: 2] = detect(means[0][half::2], means[1][half::2], detector).labels
        for share, places in zip(shares, halves, strict=True):
            share += labels[places] == np.arange(3)[:, None]
    first, second = (share[:, cell[3]] / SPLITS for share, cell in zip(shares, cells, strict=True))
    return first, second


def _cells(sample: Sample, patterns: Ints) -> tuple[Ints, Floats, Ints, Ints]:
    """Each cell's subject and pattern, its sum and its size, and each score's cell."""
    keys = sample.subject << SPLITS | patterns
    counts = np.bincount(keys)
    used = np.flatnonzero(counts)
    index = (np.cumsum(counts > 0) - 1)[keys]
    return used, np.bincount(index, sample.similarity).astype(np.float64), counts[used], index


def _dealt(sample: Sample, generator: np.random.Generator) -> Ints:
    """Each subject's scores are shuffled and dealt to the two halves in turn."""
    patterns = np.zeros(len(sample.subject), np.intp)
    for split in range(SPLITS):
        order = np.argsort(sample.subject + generator.random(len(patterns)))
        patterns[order] |= np.arange(len(patterns)) % 2 << split
    return patterns


def _by_pair(sample: Sample) -> Ints:
    """Scores between the same two subjects are alike, or the same, so they stay together."""
    mixed = sample.pair.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xBF58476D1CE4E5B9)
    return np.asarray((mixed >> np.uint64(64 - SPLITS)).astype(np.intp))
