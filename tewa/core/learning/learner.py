"""From labelled rows to a rule list with its probabilities, by either method."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from tewa.core.arrays import Floats, Ints
from tewa.core.errors import InputError
from tewa.core.learning.dataset import Dataset, RuleList, assign, tally
from tewa.core.learning.margins import Counted, Trial, honest_margins
from tewa.core.learning.published import published_margins, published_rules
from tewa.core.learning.search import Search

FOLDS = 5
# Rules are searched for among at most this many rows, and then counted on them all.
SEARCH_ROWS = 60_000
_SEARCH_CELLS = 12_000_000
_RARE_PART = 6
# Small tables are cross-fitted again on other folds, until about this many rows were held out.
_HELD_OUT_ROWS = 6_000
_MAX_REPEATS = 4

Progress = Callable[[float], None]


@dataclass(frozen=True)
class Learned:
    rules: RuleList
    counts: Ints
    probability: Floats
    low: Floats
    high: Floats
    as_published: bool
    confidence: float


def folds_of(data: Dataset, seed: int = 0) -> Ints:
    """Each row's fold. With seed 0, row (or group) i of an outcome goes to fold i mod 5."""
    outcome, groups = data.outcome, data.groups
    if groups is not None:
        outcome = np.bincount(groups, outcome) > 0
    folds = np.zeros(len(outcome), np.intp)
    for side in (outcome, ~outcome):
        turns = np.arange(np.count_nonzero(side)) % FOLDS
        folds[side] = np.random.default_rng(seed).permutation(turns) if seed else turns
    return folds if groups is None else folds[groups]


def learn(
    data: Dataset,
    *,
    as_published: bool = False,
    confidence: float = 0.95,
    progress: Progress = lambda _: None,
) -> Learned:
    if not 0.5 <= confidence <= 0.9999:
        raise InputError(f"the confidence is between 0.5 and 0.9999, not {confidence:g}")
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    if as_published:
        rules = published_rules(data)
        counts = tally(assign(data, rules), data.outcome, len(rules) + 1)
        return Learned(rules, counts, *published_margins(counts, z), True, confidence)

    sample = _search_sample(data)
    search = Search(data if len(sample) == len(data) else data.take(sample))
    drafts = search.best_rules()
    rules = [draft.cuts for draft in drafts]
    index = assign(data, rules)
    final = _count(data, index, len(rules) + 1)
    trials = []
    repeats = min(-(-_HELD_OUT_ROWS // len(data)), _MAX_REPEATS) if rules else 0
    for seed in range(repeats):
        folds = folds_of(data, seed)
        for fold in range(FOLDS):
            progress((seed * FOLDS + fold + 1) / (repeats * FOLDS + 1))
            other = [draft.cuts for draft in search.rules(np.flatnonzero(folds[sample] != fold))]
            size, theirs = len(other) + 1, assign(data, other)
            both = _count(data, theirs + size * (folds == fold), 2 * size)
            overlap = np.bincount(
                theirs * len(final.counts) + index, None, size * len(final.counts)
            )
            trained = Counted(both.counts[:size], both.worth[:size])
            trials.append(Trial(trained, both.counts[size:], overlap.reshape(size, -1)))
    margins = honest_margins(final, trials, [draft.steps for draft in drafts], z)
    return Learned(rules, final.counts, *margins, False, confidence)


def _search_sample(data: Dataset) -> Ints:
    """A random sample. A rare outcome is topped up, and so are the rows that resemble it."""
    size = min(SEARCH_ROWS, _SEARCH_CELLS // max(len(data.attributes), 1))
    if len(data) <= size:
        return np.arange(len(data))
    generator, picked = np.random.default_rng(0), []
    rare, common = sorted((np.flatnonzero(data.outcome == side) for side in (0, 1)), key=len)
    share, enough = size / len(data), min(len(rare), size // _RARE_PART)
    for rows, least in ((rare, enough), (common, 0)):
        picked.append(generator.choice(rows, max(int(len(rows) * share), least), replace=False))
    sample = np.sort(np.concatenate(picked))
    if len(rare) * share >= enough:
        return sample
    # Thresholds placed among thinned rows would let in the common ones that were not drawn.
    drafts = Search(data.take(sample)).best_rules()
    index = assign(data, [draft.cuts for draft in drafts])
    sizes = np.bincount(index)
    smallest = np.argsort(sizes, kind="stable")
    whole = smallest[sizes[smallest].cumsum() <= size // 2]
    return np.union1d(sample, np.flatnonzero(np.isin(index, whole)))


def _count(data: Dataset, index: Ints, size: int) -> Counted:
    counts = tally(index, data.outcome, size)
    rows = counts.sum(axis=1).astype(np.float64)
    if data.groups is None:
        return Counted(counts, rows)
    pairs, sizes = np.unique(data.groups * size + index, return_counts=True)
    squares = np.bincount(pairs % size, sizes.astype(np.float64) ** 2, size)
    return Counted(counts, rows**2 / np.maximum(squares, 1))
