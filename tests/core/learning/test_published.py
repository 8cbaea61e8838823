from collections import Counter
from fractions import Fraction
from math import log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.core.learning.making import labelled, numbers, table
from tewa.core.engines.rules import RulesDocument
from tewa.core.learning.document import document_of
from tewa.core.learning.dominance import dominant_attributes
from tewa.core.learning.entropy import midpoint
from tewa.core.learning.learner import learn
from tewa.core.learning.published import published_rules
from tewa.core.learning.wording import statements

BY_HAND = table(
    speed=[1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
    kind=["a", "a", "b", "a", "b", "b", "a", "b", "a", "b"],
    y=[0, 0, 0, 0, 1, 1, 0, 1, 0, 1],
)


def test_a_hand_computed_example_matches_the_published_formulas():
    data, _ = labelled(BY_HAND)
    kind, speed = dominant_attributes(data)
    # Kind a is 0 of 5 and kind b 4 of 5; speed up to 4.5 is 0 of 4, and above it 4 of 6.
    assert kind["entropy"] == pytest.approx(-0.5 * (0.8 * log(0.8) + 0.2 * log(0.2)))
    assert speed["entropy"] == pytest.approx(-0.6 * (2 / 3 * log(2 / 3) + 1 / 3 * log(1 / 3)))
    assert speed["threshold"] == 4.5

    document = document_of(learn(data, as_published=True), data, name="by hand")
    rules = statements(RulesDocument.model_validate(document))
    assert [(r["premise"], r["conclusion"], r["x"], r["n"]) for r in rules] == [
        ("if kind is a", "0", 5, 5),
        ("if speed is above 4.5", "1", 4, 4),
        ("otherwise", "0", 1, 1),
    ]
    assert [rule["probability"] for rule in rules] == pytest.approx([6 / 7, 5 / 6, 2 / 3])
    assert rules[0]["low"] == pytest.approx(6 / 7 - 1.959964 * sqrt(6 / 7 * 1 / 7 / 7))
    assert rules[0]["high"] == 1


def test_the_margin_follows_the_confidence():
    learned = learn(labelled(BY_HAND)[0], as_published=True, confidence=0.8)
    assert learned.low[1] == pytest.approx(5 / 6 - 1.281552 * sqrt(5 / 6 * 1 / 6 / 6))


def entropy(groups):
    counts = [Counter(group) for group in groups if group]
    total = sum(-n * log(n / count.total()) for count in counts for n in count.values())
    return round(total / sum(map(len, groups)), 9)


def by_the_book(rows):
    def groups(rows, column, threshold):
        side = lambda v: 2 if v is None else int(v > threshold)  # noqa: E731
        return [[y for x, y in rows if side(x[column]) == each] for each in range(3)]

    thresholds = {}
    for column in range(len(rows[0][0])):
        values = sorted({x[column] for x, _ in rows} - {None})
        if middles := [(a + b) / 2 for a, b in zip(values, values[1:], strict=False)]:  # noqa: RUF007
            thresholds[column] = min(middles, key=lambda t: entropy(groups(rows, column, t)))
    rules = []
    while thresholds:
        column = min(thresholds, key=lambda c: entropy(groups(rows, c, thresholds[c])))
        split = groups(rows, column, threshold := thresholds[column])
        if entropy(split) >= entropy([[y for _, y in rows]]):
            break
        merits = [(Fraction(max(g.count(0), g.count(1)), len(g) or 1), len(g)) for g in split[:2]]
        above = merits[1] > merits[0]
        rules.append(((column, ">" if above else "<=", threshold),))
        rows = [(x, y) for x, y in rows if x[column] is None or (x[column] > threshold) != above]
    return rules


CELLS = st.lists(st.none() | st.integers(0, 5), min_size=3, max_size=3)


@given(st.lists(st.tuples(CELLS, st.integers(0, 1)), min_size=2, max_size=25))
def test_it_agrees_with_a_plain_reading_of_the_method(rows):
    data = numbers(np.array([x for x, _ in rows], float), [y for _, y in rows])
    assert published_rules(data) == by_the_book(rows)


@given(st.lists(st.floats(allow_nan=False), min_size=2, max_size=2, unique=True).map(sorted))
def test_a_threshold_parts_its_neighbours_and_is_finite(pair):
    below, above = pair
    if above != -np.finfo(float).max:
        assert below <= midpoint(below, above) < above
        assert np.isfinite(midpoint(below, above))
