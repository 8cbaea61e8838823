import pytest

from tewa.core.engines import load
from tewa.core.engines.explain import reasons, state_of
from tewa.core.quantities import two_decimals


@pytest.mark.parametrize(
    ("name", "value", "si", "metric", "aviation"),
    [
        ("distance_m", 4949.6, "4,950 m", "4.9 km", "2.7 NM"),
        ("range_at_cpa_m", 185_200, "185,200 m", "185 km", "100 NM"),
        ("altitude_m", 10_668, "10,668 m", "10,668 m", "35,000 ft"),
        ("range_rate_mps", -0.2, "-0.2 m/s", "0 m/s", "0 kt"),
        ("climb_mps", -5.08, "-5.08 m/s", "-5.1 m/s", "-1,000 ft/min"),
        ("tbh_s", 90, "90 s", "90 s", "90 s"),
        ("column:note", "5 m tall", "5 m tall", "5 m tall", "5 m tall"),
    ],
)
def test_an_input_is_worded_in_the_readers_units(name, value, si, metric, aviation):
    worded = [state_of(name, {name: value}, units) for units in ("si", "metric", "aviation")]
    assert [text.replace("\u00a0", " ") for text in worded] == [si, metric, aviation]


def test_rounding_never_carries_a_score_into_the_next_level():
    assert [two_decimals(each) for each in (0.298, 0.697, 0.7, 0.857)] == [
        "0.29",
        "0.69",
        "0.70",
        "0.86",
    ]


def test_a_score_that_nothing_raised_still_has_a_reason():
    assert reasons(load("mei-bayes"), [{"distance_m": 40_000.0}]) == ["distance 40,000 m"]
