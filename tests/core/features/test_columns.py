import numpy as np
import polars as pl
import pytest

from tewa.core.errors import InputError
from tewa.core.features.catalogue import TYPES, lookup
from tewa.core.features.columns import Cases
from tewa.core.features.reports import ReportFeatures
from tewa.core.features.soft import parse_distribution
from tewa.core.tracks.base import Asset

REPORTS = pl.DataFrame(
    {
        "x_m": [0.0, 1, 2],
        "y_m": [0.0, 1, 2],
        "type": pl.Series(["fighter:0.7|bomber:0.3", None, "drone"], dtype=pl.Categorical),
        "iff": [True, None, False],
        "Sensor": ["north", "south", None],
        "echo": ["1.5", "faint", None],
        "truth": [1, 0, 1],
    }
)
FEATURES = ReportFeatures(REPORTS, [Asset("A", x_m=0, y_m=0, priority=0.4)], "calm")


@pytest.mark.parametrize(
    "text", ["fighter:0.75|bomber:0.25", " Fighter : 3 | BOMBER:1", "fighter:75%|bomber:0,25"]
)
def test_spellings_of_a_soft_type(text):
    assert parse_distribution(text, TYPES) == {"fighter": 0.75, "bomber": 0.25}


@pytest.mark.parametrize(
    "text", ["zeppelin", "fighter:-1", "fighter:nan", "fighter:0", "fighter:x", "|"]
)
def test_bad_soft_types(text):
    with pytest.raises(InputError):
        parse_distribution(text, TYPES)


@pytest.mark.parametrize("name", ["truth", "column:truth", "column:Truth", "column:", "wingspan"])
def test_what_cannot_be_bound(name):
    with pytest.raises(ValueError, match=r"truth|unknown feature"):
        lookup(name)


@pytest.mark.parametrize("name", ["type", "iff", "climate", "identity", "column:Sensor"])
def test_a_case_reads_back_as_its_report(name):
    direct = FEATURES.category(name)
    again = Cases([FEATURES.case(0, row) for row in range(3)]).category(name)
    assert [again.distributions[code] for code in again.codes[0]] == [
        direct.distributions[code] for code in direct.codes[0]
    ]


def test_a_case_holds_the_values_and_never_the_truth():
    case = FEATURES.block(1, 3).case(0, 1)
    assert (case["type"], case["iff"], case["climate"]) == ("drone", False, "calm")
    assert (case["asset_priority"], case["distance_m"]) == (0.4, pytest.approx(8**0.5))
    assert not [name for name in case if "truth" in name]


def test_other_columns_as_numbers():
    np.testing.assert_equal(FEATURES.number("column:ECHO"), [[1.5, np.nan, np.nan]])
    assert np.isnan(FEATURES.number("column:absent")).all()
