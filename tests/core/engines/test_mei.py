import csv
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.core.engines.support import detail, document, edited, refusal, scores, threat
from tests.reference import reference
from tewa.core.engines import load, shipped
from tewa.core.engines.mei.conversion import as_fuzzy, possibility_from, probability_from
from tewa.core.features.catalogue import IDENTITIES, TYPES

EXACT = {
    "mei-bayes": [[0.1466, 0.7166, 0.1368], [0.1073, 0.6921, 0.2007], [0.0842, 0.1741, 0.7416]],
    "mei-fuzzy": [[0.0089, 0.6444, 0.3467], [0.0095, 0.5548, 0.4357], [0, 0.26, 0.74]],
}
PAPER = [
    {"type": "fighter:0.5|missile:0.5", "distance_m": 90_000},
    {"type": "fighter:0.2|missile:0.8", "distance_m": 50_000},
    {"type": "fighter:0.2|missile:0.8", "distance_m": 18_000},
]
GRID = [
    {"type": kind, "distance_m": distance}
    for kind in (None, *TYPES, "bomber:0.4|missile:0.6")
    for distance in (None, 5e3, 5e4, 2e5)
]


def classes(engine, cases):
    columns = scores(engine, *cases)
    return np.column_stack([columns[name] for name in engine.outputs])


@pytest.mark.parametrize("slug", EXACT)
def test_the_papers_example(slug):
    assert_allclose(classes(load(slug), PAPER), EXACT[slug], rtol=0, atol=1e-4)
    expected = np.dot(EXACT[slug], [0, 0.5, 1])
    assert_allclose(scores(load(slug), *PAPER)["threat"], expected, atol=1e-4)


@pytest.mark.parametrize("slug", EXACT)
def test_the_papers_example_through_the_command_line(slug, tmp_path):
    out = tmp_path / "scores.csv"
    tracks, assets = reference("cases/mei.csv"), reference("cases/origin.csv")
    command = ["score", tracks, "--assets", assets, "--kb", slug, "--out", out]
    subprocess.run([sys.executable, "-m", "tewa", *command], check=True, capture_output=True)

    rows = csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines())
    found = [[float(row[f"{slug}.{name}"]) for name in ("low", "medium", "high")] for row in rows]
    assert_allclose(found, EXACT[slug], rtol=0, atol=1e-4)


def test_it_is_shown_as_the_paper_shows_it():
    shown = detail(load("mei-bayes"), **PAPER[0])
    assert shown.summary == "most likely class: medium (0.7)"
    assert shown.states["distance_m"] == "medium"


def test_a_query_for_the_threat_gives_the_classes():
    engine, given = load("mei-fuzzy"), {name: str(value) for name, value in PAPER[2].items()}
    assert engine.query("Threat", given, {}) == pytest.approx(
        {"low": 0, "medium": 0.26, "high": 0.74}, abs=1e-9
    )
    assert engine.query("high", given, {}) == pytest.approx({"value": 0.74})
    assert load("mei-bayes").query("threat", {"type": "drone"}, {})["value"] is None


def test_close_is_under_20_km_and_far_is_over_100_km():
    states = [
        detail(load("mei-fuzzy"), distance_m=metres).states["distance_m"]
        for metres in (19_999, 20_000, 100_000, 100_001)
    ]
    assert states == ["close", "medium", "medium", "far"]


def test_a_missing_type_drops_its_factor():
    assert_allclose(classes(load("mei-bayes"), [{"distance_m": 1e3}]), [np.divide([1, 2, 8], 11)])


def test_a_type_with_no_row_gets_no_score():
    engine, case = load("mei-bayes"), {"type": "airliner", "distance_m": 1e3}
    assert np.isnan(threat(engine, **case))
    assert detail(engine, **case).summary == "the Type table has no row for this value"


def test_a_soft_type_is_renormalised_over_the_rows_that_exist():
    engine = load("mei-bayes")
    assert threat(engine, type="airliner:0.5|fighter:0.1|missile:0.4", distance_m=5e4) == (
        pytest.approx(threat(engine, **PAPER[1]))
    )


def test_a_new_fuzzy_state_changes_no_earlier_result():
    before, after = shipped("mei-fuzzy"), shipped("mei-fuzzy")
    drone = before["factors"][0]["states"].pop(2)
    old, new = classes(load(before), GRID), classes(load(after), GRID)

    is_drone = np.array([[case["type"]] == drone["levels"] for case in GRID])
    assert_array_equal(new[~is_drone], old[~is_drone])
    assert np.isnan(old[is_drone]).all()
    assert not np.isnan(new[is_drone]).any()


def test_a_new_fuzzy_factor_changes_nothing_where_it_is_unknown():
    grown = shipped("mei-fuzzy")
    radar = {"name": "on", "levels": ["yes"], "row": [0, 0.3, 1]}
    grown["factors"].append({"name": "Radar", "feature": "fire_control_radar", "states": [radar]})

    assert_array_equal(classes(load(grown), GRID), classes(load("mei-fuzzy"), GRID))
    assert threat(load(grown), **PAPER[0], fire_control_radar=True) > threat(
        load(grown), **PAPER[0]
    )


def test_a_bayesian_table_cannot_take_a_new_row_alone():
    grown = shipped("mei-bayes")
    grown["factors"][0]["states"].append({"name": "x", "levels": ["drone"], "row": [0.2, 0, 0]})
    assert refusal(grown) == "factors.0.states.2.row.0: the low column of Type sums to 1.2, not 1"


@pytest.mark.parametrize("seed", range(5))
def test_any_factors_and_levels_against_the_sum_written_out(seed):
    rng = np.random.default_rng(seed)
    prior, values = rng.dirichlet(np.ones(4)), rng.random(4)
    kinds, sides, speeds = (rng.random((n, 4)) for n in (len(TYPES), len(IDENTITIES), 2))

    def factor(feature, conditions, table):
        rows = enumerate(zip(conditions, table.tolist(), strict=True))
        states = [{"name": str(at), **condition, "row": row} for at, (condition, row) in rows]
        return {"name": feature, "feature": feature, "states": states}

    levels = [{"name": f"l{at}", "value": values[at], "prior": prior[at]} for at in range(4)]
    factors = [
        factor("speed_mps", [{"below": 100}, {"at_least": 100}], speeds),
        factor("type", [{"levels": [each]} for each in TYPES], kinds),
        factor("identity", [{"levels": [each]} for each in IDENTITIES], sides),
    ]
    engine = load(document("mei", kind="fuzzy", levels=levels, factors=factors))
    of_type, of_side = rng.dirichlet(np.ones(len(TYPES))), rng.dirichlet(np.ones(len(IDENTITIES)))
    case = {
        "type": "|".join(f"{n}:{p}" for n, p in zip(TYPES, of_type, strict=True)),
        "identity": "|".join(f"{n}:{p}" for n, p in zip(IDENTITIES, of_side, strict=True)),
        "speed_mps": 150,
    }

    expected = np.zeros(4)
    for kind, side in product(range(len(TYPES)), range(len(IDENTITIES))):
        joint = prior * kinds[kind] * sides[side] * speeds[1]
        expected += of_type[kind] * of_side[side] * joint / joint.sum()
    assert_allclose(classes(engine, [{}, case]), [prior, expected])
    assert threat(engine, **case) == pytest.approx(expected @ values)


def test_the_conversions_undo_each_other():
    prior, possibility = [0.5, 0.3, 0.2], [0.1, 1, 0.5]
    assert_allclose(probability_from(possibility), np.divide(possibility, 1.6))
    assert_allclose(probability_from(possibility, prior), np.divide([0.05, 0.3, 0.1], 0.45))
    assert_allclose(possibility_from(probability_from(possibility, prior), prior), possibility)


def test_a_bayesian_table_converts_to_a_fuzzy_one_with_the_same_scores():
    bayes = edited("mei-bayes", "factors.1.states.0.row", [0.095, 0.2, 0.8])
    for level, prior in zip(bayes["levels"], [0.6, 0.3, 0.1], strict=True):
        level["prior"] = prior
    fuzzy = as_fuzzy(bayes)

    assert (bayes["kind"], fuzzy["kind"]) == ("bayes", "fuzzy")
    assert {max(state["row"]) for each in fuzzy["factors"] for state in each["states"]} == {1}
    assert_allclose(classes(load(fuzzy), GRID), classes(load(bayes), GRID), atol=1e-11)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("factors.0.states.0.row", [1, 1], "factors.0.states.0.row: give 3 numbers"),
        ("factors.0.states.0.row", [0, 0, 0], "factors.0.states.0.row: combat aircraft rules out"),
        ("factors.0.states.0.row.1", -0.1, "factors.0.states.0.row.1: Input should be greater"),
        ("factors.0.feature", "colour", "factors.0.feature: unknown feature 'colour'"),
        ("levels.0.prior", 0.9, "levels: the priors sum to 1.5666"),
        ("levels.0.name", "raw", "levels.0.name: 'raw' is the name of another output"),
    ],
)
def test_refusals(path, value, message):
    assert refusal(edited("mei-fuzzy", path, value)).startswith(message)
