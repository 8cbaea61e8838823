"""Kim's method as published: binarise once, then take one-condition rules until none helps."""

from dataclasses import replace

import numpy as np

from tewa.core.arrays import Bools, Floats, Ints
from tewa.core.engines.rules import MAX_RULES
from tewa.core.learning.dataset import Attribute, Cut, Dataset, RuleList, tally
from tewa.core.learning.entropy import TIE, curve_of, disorder, first_least, level_counts


def published_rules(data: Dataset) -> RuleList:
    cuts, binary = _binarise(data)
    rules: RuleList = []
    rows = np.arange(len(data))
    while cuts and len(rules) < MAX_RULES:
        outcome = data.outcome[rows]
        whole = tally(np.zeros(len(rows), np.intp), outcome, 1)[0]
        sides = np.concatenate([_sides(each, rows, outcome) for each in binary])
        missing = whole - sides.sum(axis=1)
        entropy = (disorder(*sides.T).sum(axis=0) + disorder(*missing.T)) / len(rows)
        best = first_least(entropy)
        if entropy[best] >= disorder(*whole) / len(rows) - TIE:
            break
        cut = cuts[best]
        if _likelier_side(sides[best]) == 1:
            cut = Cut(cut.attribute, ">" if cut.test == "<=" else "is not", cut.value)
        rules.append((cut,))
        rows = rows[~cut.holds(data.attributes[cut.attribute].values[rows])]
    return rules


def _binarise(data: Dataset) -> tuple[list[Cut], list[tuple[Attribute, Cut | None]]]:
    """Every yes/no attribute, in column order; and each column with its threshold, if a number."""
    cuts: list[Cut] = []
    columns: list[tuple[Attribute, Cut | None]] = []
    for index, attribute in enumerate(data.attributes):
        if attribute.levels is not None:
            cuts += [Cut(index, "is", level) for level in range(len(attribute.levels))]
            columns.append((attribute, None))
        elif len((curve := curve_of(attribute, data.outcome)).entropy):
            cuts.append(Cut(index, "<=", curve.threshold(first_least(curve.entropy))))
            columns.append((attribute, cuts[-1]))
    return cuts, columns


def _sides(column: tuple[Attribute, Cut | None], rows: Ints, outcome: Bools) -> Ints:
    """Counts in shape (the column's yes/no attributes, yes or no, negative or positive)."""
    attribute, cut = column
    values = attribute.values[rows]
    if cut is None:
        yes = level_counts(replace(attribute, values=values), outcome)
        return np.stack([yes, yes.sum(axis=0) - yes], axis=1)
    sides = (values <= cut.value, values > cut.value)
    counts = [(np.count_nonzero(side), np.count_nonzero(side & outcome)) for side in sides]
    return np.array([[(size - positives, positives) for size, positives in counts]])


def _likelier_side(sides: Ints) -> int:
    """The side with the highest of the four conditional probabilities; on a tie, the larger."""
    return max((0, 1), key=lambda s: (sides[s].max() / max(sides[s].sum(), 1), sides[s].sum()))


def published_margins(counts: Ints, z: float) -> tuple[Floats, Floats, Floats]:
    """p = (x + 1) / (n + 2), and p ∓ z √(p (1 − p) / (n + 2)) within [0, 1]."""
    size = counts.sum(axis=1) + 2
    probability = (counts[:, 1] + 1) / size
    margin = z * np.sqrt(probability * (1 - probability) / size)
    return probability, np.maximum(probability - margin, 0), np.minimum(probability + margin, 1)
