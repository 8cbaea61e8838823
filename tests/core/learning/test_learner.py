import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from tests.core.learning.making import labelled, numbers, table
from tests.reference import reference
from tewa.core.engines import compile_document
from tewa.core.learning import learner
from tewa.core.learning.dataset import assign
from tewa.core.learning.document import document_of
from tewa.core.learning.learner import folds_of, learn
from tewa.core.learning.predict import predict
from tewa.core.learning.validation import cross_validate
from tewa.core.tables import read_table

TABLES = {"ionosphere": "g", "sonar": "M", "banknote": "1", "mushroom": "p", "magic": "g"}
WORLDS = {
    "noise": lambda x: np.full(len(x), 0.5),
    "step": lambda x: np.where(x[:, 0] > 0.3, 0.8, 0.25),
    "list": lambda x: np.select([(x[:, 0] > 0) & (x[:, 1] > 0), x[:, 2] < -0.7], [0.9, 0.7], 0.15),
    "smooth": lambda x: 1 / (1 + np.exp(x[:, 1] - 1.5 * x[:, 0] - 0.5 * x[:, 2])),
    "either": lambda x: np.where((x[:, 0] > 0) ^ (x[:, 1] > 0), 0.9, 0.1),
}


def draw(random, rows, world, columns=8):
    matrix = random.normal(size=(rows, columns))
    return numbers(matrix, random.random(rows) < WORLDS[world](matrix))


def test_accuracy_on_the_reference_tables():
    tables = {name: read_table(reference(f"tables/{name}.csv")) for name in TABLES}
    sets = [
        labelled(rows, rows.frame.columns[-1], TABLES[name])[0] for name, rows in tables.items()
    ]
    published = [cross_validate(data, as_published=True)["accuracy"] for data in sets]
    assert np.mean(published) == pytest.approx(0.872, abs=0.015)
    assert np.mean([cross_validate(data)["accuracy"] for data in sets]) >= 0.89
    assert max(len(learn(data).counts) for data in sets) <= 25


@pytest.mark.parametrize(("rows", "columns"), [(100, 30), (500, 10), (3000, 20)])
def test_pure_noise_gives_under_one_rule(rows, columns):
    random = np.random.default_rng(rows)
    sets = [draw(random, rows, "noise", columns) for _ in range(20)]
    assert np.mean([len(learn(data).rules) for data in sets]) < 0.5
    assert np.mean([len(learn(data, as_published=True).rules) for data in sets]) > 5


def coverage(world, **method):
    random = np.random.default_rng(1)
    population = random.normal(size=(30_000, 8))
    rates, everyone = WORLDS[world](population), numbers(population, np.zeros(len(population)))
    covered, widths = [], []
    for rows in (200, 600) * (60 if world == "noise" else 15):
        learned = learn(draw(random, rows, world), **method)
        index, size = assign(everyone, learned.rules), len(learned.counts)
        truth = np.bincount(index, rates, size) / np.maximum(np.bincount(index, None, size), 1)
        covered += list((learned.low <= truth) & (truth <= learned.high))
        widths += list(learned.high - learned.low)
    return np.mean(covered), np.mean(widths)


@pytest.mark.parametrize("world", WORLDS)
def test_the_margins_cover_the_true_rate_and_still_say_something(world):
    covered, width = coverage(world)
    assert covered >= 0.9
    assert width < 0.45


def test_the_published_margins_do_not():
    assert coverage("noise", as_published=True)[0] < 0.75


def test_two_attributes_that_decide_only_together_are_found():
    assert cross_validate(draw(np.random.default_rng(0), 600, "either"))["accuracy"] > 0.85


def test_a_long_table_does_not_spend_the_whole_list_on_narrow_rules():
    random = np.random.default_rng(0)
    x = random.normal(size=(70_000, 6))
    y = random.logistic(size=70_000) < 1.5 * x[:, 0] - x[:, 1] + x[:, 2] * x[:, 3] + x[:, 4] / 2
    learned = learn(numbers(x[:60_000], y[:60_000]))
    called = learned.probability[assign(numbers(x, y), learned.rules)] >= 0.5
    tree = DecisionTreeClassifier(criterion="entropy", max_depth=4).fit(x[:60_000], y[:60_000])
    assert (called == y)[60_000:].mean() > tree.score(x[60_000:], y[60_000:])


def test_a_rare_outcome_is_found_though_only_a_sample_is_searched(monkeypatch):
    monkeypatch.setattr(learner, "SEARCH_ROWS", 2000)
    matrix = np.random.default_rng(0).random((60_000, 3))
    data = numbers(matrix, matrix[:, 1] > 0.999)
    learned = learn(data)
    assert learned.counts.sum() == 60_000
    called = learned.probability[assign(data, learned.rules)] >= 0.5
    assert called[data.outcome].mean() > 0.95
    assert data.outcome[called].mean() > 0.9


def test_whole_groups_are_held_out_and_their_rows_are_not_taken_as_evidence():
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(60), 40)
    # Each group is recognisable, and its outcome is a toss of a coin.
    matrix = random.normal(size=(60, 5))[groups] + random.normal(size=(2400, 5)) / 100
    outcome = (random.random(60) < 0.5)[groups]
    assert cross_validate(numbers(matrix, outcome), as_published=True)["accuracy"] > 0.65
    data = numbers(matrix, outcome, groups)
    assert all(len(set(folds_of(data)[groups == group])) == 1 for group in range(60))
    assert cross_validate(data)["accuracy"] < 0.65
    learned = learn(data)
    assert learned.rules == []
    assert learned.high[0] - learned.low[0] > 0.2


def test_the_quality_is_that_of_the_held_out_predictions():
    data = draw(np.random.default_rng(2), 400, "list")
    stated, folds = np.empty(400), np.empty(400, int)
    for side in (data.outcome, ~data.outcome):
        folds[side] = np.arange(side.sum()) % 5
    for fold in range(5):
        learned = learn(data.take(np.flatnonzero(folds != fold)))
        stated[folds == fold] = learned.probability[assign(data, learned.rules)][folds == fold]
    quality = cross_validate(data)
    assert quality["auc"] == pytest.approx(roc_auc_score(data.outcome, stated))
    assert quality["confusion"][1][0] == np.sum(data.outcome & (stated < 0.5))
    assert cross_validate(numbers(np.eye(8), [1] * 4 + [0] * 4)) is None


ROW = st.tuples(
    st.sampled_from([None, -np.inf, np.inf, 1e308, 0.1, 0.2]) | st.floats(-9, 9),
    st.sampled_from([None, "a", "A", "b", "c"]),
    st.booleans(),
)


@settings(max_examples=60)
@given(st.lists(ROW, min_size=1, max_size=12), st.integers(1, 30), st.booleans())
def test_the_engine_gives_each_row_the_rule_that_counted_it(rows, copies, as_published):
    x, kind, y = zip(*[(0.0, "a", True), (1.0, "b", False), *rows * copies], strict=True)
    rows = table(x=pl.Series(x, dtype=pl.Float64), kind=kind, y=[int(each) for each in y])
    data, _ = labelled(rows)
    document = document_of(learn(data, as_published=as_published), data, name="any")
    scored = predict(compile_document(document), rows).with_columns(y=rows.frame["y"])
    for number, rule in enumerate([*document["rules"], document["default"]], 1):
        taken = scored.filter(rule=str(number))
        assert (len(taken), taken["y"].sum()) == (rule["n"], rule["positives"])
        assert set(taken["probability"]) == {rule["probability"]}
        assert 0 <= rule["low"] <= rule["probability"] <= rule["high"] <= 1
