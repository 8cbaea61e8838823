import numpy as np
import pytest

from tests.core.engines.support import detail, document, edited, refusal, threat
from tewa.core.engines import load, shipped_slugs


def points(*parameters):
    tables = [{"feature": feature, "rules": rules} for feature, rules in parameters]
    return document("points", priority_weight=[[0, 0.2], [1, 1]], parameters=tables)


TIME = ("time_to_area_s", [{"below": 60, "points": 15}, {"below": 300, "points": 5}])
SIDE = ("identity", [{"levels": ["hostile"], "points": 10}, {"levels": ["friend"], "points": -8}])
ENGINE = load(points(TIME, SIDE))


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ({"time_to_area_s": 59, "identity": "hostile"}, 1),
        ({"time_to_area_s": 60, "identity": "hostile"}, 15 / 25),
        ({"time_to_area_s": np.inf, "identity": "hostile"}, 10 / 25),
        ({"time_to_area_s": 100, "identity": "neutral"}, 5 / 25),
        ({"time_to_area_s": 100}, 5 / 15),
        ({"time_to_area_s": 100, "identity": "friend"}, 0),
        ({"time_to_area_s": 100, "identity": "friend:0.5|hostile:0.5"}, 0.5 * 15 / 25),
        ({"time_to_area_s": 100, "asset_priority": 0.5}, 0.6 * 5 / 15),
    ],
)
def test_points_over_the_most_that_the_known_inputs_could_give(case, expected):
    assert threat(ENGINE, **case) == pytest.approx(expected)


def test_with_no_known_input_there_is_no_score():
    assert np.isnan(threat(ENGINE, asset_priority=1))
    assert detail(ENGINE).summary == "no input that gives points is known"


def test_the_points_are_shown():
    shown = detail(ENGINE, time_to_area_s=100, asset_priority=0.5)
    assert shown.tables[0].rows == [
        ["time to the defended area", "below 300", 5, 15],
        ["identity", "unknown", None, None],
    ]
    assert shown.summary == "5 of 15 points, priority weight 0.6"


def test_a_files_own_text_column_in_any_letter_case():
    rules = [{"levels": ["Red"], "points": 10}, {"levels": ["blue"], "points": 0}, {"points": 4}]
    engine = load(points(("column:side", rules)))

    found = [threat(engine, **{"column:side": side}) for side in ("RED", "Blue", "grey", None)]
    assert found == pytest.approx([1, 0, 0.4, np.nan], nan_ok=True)


def test_priority_enters_no_other_shipped_method():
    reading = [slug for slug in shipped_slugs() if "asset_priority" in load(slug).inputs]
    assert reading == ["ensemble", "runqvist"]


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("parameters.0.rules.0.below", 500, "parameters.0.rules.1: the rows above cover all"),
        ("parameters.0.rules.0.at_least", 60, "parameters.0.rules.0.below: no value is at least"),
        ("parameters.0.rules.0.levels", ["x"], "parameters.0.rules.0.levels: give either levels"),
        ("parameters.0.feature", "type", "parameters.0.rules.0.below: type is tested by levels"),
        ("parameters.3.feature", "tbh_s", "parameters.3.rules.0.levels: tbh_s is a number"),
        ("parameters.3.rules.0.levels", ["foe"], "parameters.3.rules.0.levels: identity is one of"),
        ("parameters.1.feature", "altitude_m", "parameters.2.feature: altitude_m already has"),
        ("priority_weight.1.0", 0, "priority_weight.1.0: a curve's points must go from left"),
    ],
)
def test_refusals(path, value, message):
    assert refusal(edited("runqvist", path, value)).startswith(message)
