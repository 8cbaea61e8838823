import numpy as np
import pytest

from tests.core.engines.support import detail, document, edited, refusal, scores, threat
from tewa.core.engines import load

ENGINE = load(
    document(
        "capability_intent",
        platforms=[
            {"type": "fighter", "prior": 0.25, "weapon_range_m": 20_000, "lethality": 1},
            {"type": "drone", "prior": 0.75, "weapon_range_m": 10_000, "lethality": 0.5},
        ],
        reach={"feature": "distance_m", "curve": [[1, 1], [3, 0]], "if_unknown": 0.4},
        intent=[
            {"feature": "range_rate_mps", "curve": [[-200, 1], [0, 0.2]], "if_unknown": 0.5},
            {"feature": "off_angle_deg", "curve": [[0, 1], [90, 0.1]], "if_unknown": 0.3},
        ],
    )
)
CASE = {"type": "fighter", "distance_m": 25_000, "range_rate_mps": -100, "off_angle_deg": 30}


@pytest.mark.parametrize(
    ("change", "capability", "intent"),
    [
        ({}, 0.875, 0.6 * 0.7),
        ({"type": "drone"}, 0.125, 0.6 * 0.7),
        ({"type": None}, 0.25 * 0.875 + 0.75 * 0.125, 0.6 * 0.7),
        ({"type": "fighter:0.3|drone:0.3|bomber:0.4"}, 0.5, 0.6 * 0.7),
        ({"distance_m": None, "off_angle_deg": None}, 0.4, 0.6 * 0.3),
        ({"distance_m": 0, "range_rate_mps": 300, "off_angle_deg": 180}, 1, 0.2 * 0.1),
    ],
)
def test_the_product_worked_by_hand(change, capability, intent):
    found = {name: column[0] for name, column in scores(ENGINE, CASE | change).items()}
    expected = {"threat": capability * intent, "capability": capability, "intent": intent}
    assert found == pytest.approx(expected)


def test_a_type_with_no_row_gets_no_score():
    assert np.isnan(threat(ENGINE, **CASE | {"type": "bomber"}))
    assert detail(ENGINE, type="bomber").summary == "the platform table has no row for this type"


def test_both_parts_are_shown():
    shown = detail(ENGINE, **CASE)
    assert shown.tables[0].rows == [["fighter", 1, 20_000, 0.875, 1]]
    assert shown.summary == "capability 0.88 × intent 0.42"


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("platforms.0.prior", 0.9, "platforms: the priors sum to"),
        ("platforms.1.type", "airliner", "platforms.1: 'airliner' is there twice"),
        ("platforms.1.type", "blimp", "platforms.1.type: a type is one of"),
        ("intent.0.curve.1.1", 2, "intent.0.curve.1.1: Input should be less than or equal to 1"),
    ],
)
def test_refusals(path, value, message):
    assert refusal(edited("okello-thoms", path, value)).startswith(message)
