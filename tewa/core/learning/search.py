"""The default learner: rules of up to three conditions, with thresholds found anew at each step.

A condition is kept only if the entropy that it removes is more than the cost of naming it among
all the candidates (minimum description length). Candidates are compared on histograms, and the
winner's threshold is then placed exactly.
"""

from math import inf, isfinite, log
from typing import NamedTuple

import numpy as np

from tewa.core.arrays import Bools, Floats, Ints
from tewa.core.learning.dataset import Attribute, Cut, Dataset, assign, tally
from tewa.core.learning.entropy import disorder, left_of_each_gap, level_counts, midpoint

MAX_RULES = 24
MAX_CONDITIONS = 3
_BINS = 64
# Nats that the first rule must save beyond its own cost, for claiming that there is a list at all.
_COST_OF_A_LIST = 2.0
_ROWS_PER_DIGIT = 200
_MAX_PAIR_STARTS = 40
_MAX_PAIRS = 4000


class Evidence(NamedTuple):
    """The nats that a condition removed, those it had to, and the share of rows that it kept."""

    gain: float
    cost: float
    kept: float


class Draft(NamedTuple):
    """Conditions, the rows that meet them all, and the evidence for each step that led here."""

    cuts: tuple[Cut, ...]
    rows: Ints
    histogram: Ints
    steps: tuple[Evidence, ...] = ()

    @property
    def saving(self) -> float:
        return sum(step.gain - step.cost for step in self.steps)


class Search:
    """Bins the rows once, then learns from any subset of them."""

    def __init__(self, data: Dataset) -> None:
        self._data = data
        self._strictness = 1
        self._categorical = np.array([each.levels is not None for each in data.attributes])
        self._edges: list[Floats] = []
        self._cells = np.empty((len(data), len(data.attributes)), np.intp)
        for index, attribute in enumerate(data.attributes):
            codes, edges = _bin(attribute, data.outcome)
            self._cells[:, index] = (index * (_BINS + 1) + codes) * 2 + data.outcome
            self._edges.append(edges)

    def best_rules(self) -> list[Draft]:
        """From all rows. It also settles the strictness with which `rules` learns from some.

        A list that runs out of room has spent it on narrow rules. Dearer conditions widen them.
        """
        rows = np.arange(len(self._data))
        tried = {self._strictness: self.rules(rows)}
        while len(tried[self._strictness]) == MAX_RULES:
            self._strictness *= 2
            tried[self._strictness] = self.rules(rows)
        self._strictness = min(tried, key=lambda strictness: self._left_by(tried[strictness]))
        return tried[self._strictness]

    def _left_by(self, rules: list[Draft]) -> float:
        index = assign(self._data, [rule.cuts for rule in rules])
        return float(disorder(*tally(index, self._data.outcome, len(rules) + 1).T).sum())

    def rules(self, rows: Ints) -> list[Draft]:
        rules: list[Draft] = []
        rest = Draft((), rows, self._histogram(rows))
        while len(rules) < MAX_RULES:
            needed = 0 if rules else _COST_OF_A_LIST
            rule = self._grow(rest)
            if rule.saving <= needed:
                rule = self._grow_from_a_pair(rest)
            if rule.saving <= needed:
                break
            first, *others = rule.steps
            rules.append(rule._replace(steps=(first._replace(cost=first.cost + needed), *others)))
            rows = np.setdiff1d(rest.rows, rule.rows, assume_unique=True)
            rest = Draft((), rows, rest.histogram - rule.histogram)
        return rules

    def _grow(self, draft: Draft) -> Draft:
        while len(draft.cuts) < MAX_CONDITIONS and (found := self._best_cut(draft)):
            narrower = self._narrow(draft, found[0])
            step = Evidence(*found[1:], len(narrower.rows) / len(draft.rows))
            draft = narrower._replace(steps=(*draft.steps, step))
        return draft

    def _grow_from_a_pair(self, rest: Draft) -> Draft:
        """Two attributes can decide together where neither says anything alone: halve by each."""
        if not rest.histogram[0].sum(axis=0).all():
            return rest
        sizes = self._sides(rest.histogram)[0].sum(axis=-1)
        unevenness = np.abs(sizes - len(rest.rows) / 2)[:, :-1]
        tries = min(_MAX_PAIR_STARTS, _MAX_PAIRS // len(sizes))
        starts = np.argsort(unevenness.min(axis=1), kind="stable")[:tries]
        best = rest
        for index in map(int, starts):
            middle = int(unevenness[index].argmin())
            if not 0 < sizes[index, middle] < len(rest.rows):
                continue
            value = float(self._edges[index][middle])
            half = self._narrow(rest, Cut(index, "is" if self._categorical[index] else "<=", value))
            if found := self._best_cut(half):
                cut, gain, cost = found
                cost += log(len(starts)) + _COST_OF_A_LIST
                if gain - cost > best.saving:
                    pair = self._pair(rest, half.cuts[0], cut)
                    step = Evidence(gain, cost, len(pair.rows) / len(rest.rows))
                    best = pair._replace(steps=(step,))
        return rest if best is rest else self._grow(best)

    def _pair(self, rest: Draft, halving: Cut, partner: Cut) -> Draft:
        """The halving threshold is moved to where it is best, now that its partner is known."""
        draft = self._narrow(rest, partner)
        if halving.attribute == partner.attribute:
            return self._narrow(self._narrow(rest, halving), partner)
        if halving.test == "<=":
            bins = draft.histogram[halving.attribute]
            left = bins[:-1].cumsum(axis=0)
            entropy = _split_disorder(left[:, 0], left[:, 1], bins.sum(axis=0))
            place = int(np.where(bins[:-1].any(axis=1), entropy, np.inf).argmin())
            halving = self._exact_cut(halving.attribute, draft, place, above=False) or halving
        return self._narrow(draft, halving)

    def _narrow(self, draft: Draft, cut: Cut) -> Draft:
        holds = cut.holds(self._data.attributes[cut.attribute].values[draft.rows])
        rows = draft.rows[holds]
        if 2 * len(rows) > len(draft.rows):
            histogram = draft.histogram - self._histogram(draft.rows[~holds])
        else:
            histogram = self._histogram(rows)
        kept = (each for each in draft.cuts if not _implies(cut, each))
        return Draft((*kept, cut), rows, histogram, draft.steps)

    def _histogram(self, rows: Ints) -> Ints:
        """Counts in shape (attribute, bin, outcome). The last bin holds missing cells."""
        size = len(self._edges) * (_BINS + 1) * 2
        cells = self._cells.take(rows, axis=0).ravel()
        return np.bincount(cells, minlength=size).reshape(-1, _BINS + 1, 2)

    def _sides(self, histogram: Ints) -> Ints:
        """Counts in shape (`<=` or `is`, then `>` or `is not`; attribute; bin; outcome)."""
        known = histogram[:, :-1]
        first = np.where(self._categorical[:, None, None], known, known.cumsum(axis=1))
        return np.stack([first, known.sum(axis=1, keepdims=True) - first])

    def _best_cut(self, draft: Draft) -> tuple[Cut, float, float] | None:
        """The purer side of the split of least entropy, its gain and its cost, if it pays."""
        whole = draft.histogram[0].sum(axis=0)
        if not whole.all():
            return None
        sides = self._sides(draft.histogram)
        sizes = sides.sum(axis=-1)
        valid = (sizes > 0) & (sizes < len(draft.rows)) & draft.histogram[:, :-1].any(axis=-1)
        valid[..., -1] = False
        if not valid.any():
            return None
        entropy = np.where(valid, _split_disorder(sides[..., 0], sides[..., 1], whole), np.inf)
        index, place = map(int, np.unravel_index(entropy.min(axis=0).argmin(), valid.shape[1:]))
        # With missing cells the two sides are different splits, and only the better one will do.
        options = entropy[:, index, place]
        purity = (sides[:, index, place].max(axis=-1) + 1) / (sizes[:, index, place] + 2)
        side = int(purity.argmax() if np.isclose(*options) else options.argmin())

        # Neighbouring thresholds are nearly one candidate: each doubling of them adds about one.
        choices = valid.any(axis=0).sum(axis=1)
        cost = log(2 * np.where(self._categorical, choices, np.log2(choices + 1)).sum())
        worth = self._data.independent_rows(draft.rows)
        # One more probability has to be stated, and more rows state it to more digits.
        cost = self._strictness * (cost + log(1 + worth / _ROWS_PER_DIGIT) / 2)
        gain = float(disorder(*whole) - options.min()) * worth / len(draft.rows)
        if gain <= cost:
            return None
        cut: Cut | None
        if self._categorical[index]:
            cut = Cut(index, "is not" if side else "is", float(self._edges[index][place]))
        else:
            cut = self._exact_cut(index, draft, place, above=bool(side))
        return cut and (cut, gain, cost)

    def _exact_cut(self, index: int, draft: Draft, place: int, *, above: bool) -> Cut | None:
        """The best threshold among the values of that bin and of the next one that has any."""
        values = self._data.attributes[index].values[draft.rows]
        bins, edges = draft.histogram[index, :-1], np.append(self._edges[index], np.inf)
        later = np.flatnonzero(bins[place + 1 :].any(axis=1))
        if not len(later):
            # What counts is that the cell is filled in at all.
            top = float(np.nanmax(values))
            return Cut(index, "<=", _readable(top, inf)) if isfinite(top) else None
        near = values <= edges[place + 1 + later[0]]
        if place:
            near &= values > edges[place - 1]
        lower, upper, *left = left_of_each_gap(values[near], self._data.outcome[draft.rows[near]])
        sides = np.stack(left) + bins[:place].sum(axis=0)[:, None]
        if above:
            sides = bins.sum(axis=0)[:, None] - sides
        best = int(_split_disorder(sides[0], sides[1], draft.histogram[0].sum(axis=0)).argmin())
        return Cut(index, ">" if above else "<=", _readable(lower[best], upper[best]))


def _implies(new: Cut, old: Cut) -> bool:
    if new.attribute != old.attribute:
        return False
    return new.test == "is" or (new.test == old.test != "is not")


def _split_disorder(negatives: Ints, positives: Ints, whole: Ints) -> Floats:
    return disorder(negatives, positives) + disorder(whole[0] - negatives, whole[1] - positives)


def _readable(below: float, above: float) -> float:
    """The number with the fewest digits near the middle of a gap."""
    below, above = float(below), float(above)
    if above == inf and isfinite(below):
        above = below + abs(below) + 1
    middle = midpoint(below, above)
    slack = min(above - middle, middle - below) / 4
    if not isfinite(slack):
        return middle
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
    return next(each for each in rounded if abs(each - middle) <= slack)


def _bin(attribute: Attribute, outcome: Bools) -> tuple[Ints, Floats]:
    """Each row's bin, and each bin's level or upper edge. The bin after those is never cut at."""
    values = attribute.values
    known = ~np.isnan(values)
    if attribute.levels is not None:
        sizes = level_counts(attribute, outcome).sum(axis=1)
        commonest = np.sort(np.argsort(-sizes, kind="stable")[: _BINS - 1])
        bins = np.full(len(sizes) + 1, _BINS - 1)
        bins[commonest], bins[-1] = np.arange(len(commonest)), _BINS
        return bins[np.where(known, values, -1).astype(np.intp)], commonest.astype(np.float64)
    edges = np.unique(values[known])
    if len(edges) >= _BINS:
        # Quantiles of each outcome, so that a rare one is resolved as finely as the other.
        ordered = (np.sort(values[known & (outcome == side)]) for side in (False, True))
        steps = np.linspace(0, 1, _BINS // 2 - 1)
        picked = [each[(steps * (len(each) - 1)).astype(np.intp)] for each in ordered if len(each)]
        edges = np.unique(np.concatenate(picked))
    return np.where(known, np.searchsorted(edges, values), _BINS), edges
