from types import SimpleNamespace

import polars as pl
import pytest

from tests.core.analysis.made_up import ASSETS, target
from tewa.core.results.comparison import (
    Difference,
    Standing,
    agreement_over_time,
    agreement_with,
    agreements,
    differences,
    side_by_side,
)
from tewa.core.results.lens import Lens
from tewa.core.results.store import Results
from tewa.core.results.writing import write_scores
from tewa.core.tracks.base import Tracks

ALL = slice(None)
FOUR = [
    target("A", [0, 10], one=[0.2, 0.9], two=[0.3, 0.8]),
    target("B", [0, 10], one=[0.7, 0.6], two=[0.1, 0.2]),
    target("C", [0, 10], one=0.5, two=0.4),
    target("D", [0], one=0.1, two=0.15),
]


def repeating(column):
    """An engine whose threat is a column of the reports."""
    return SimpleNamespace(
        inputs=[f"column:{column}"],
        outputs=[],
        document=SimpleNamespace(stabiliser=None),
        score=lambda features: SimpleNamespace(threat=features.number(f"column:{column}")),
    )


@pytest.fixture
def stored(tmp_path_factory):
    def lenses(*pieces):
        reports = pl.concat(
            piece.reports.with_columns(**{name: each[0] for name, each in piece.columns.items()})
            for piece in pieces
        )
        path, engines = (
            tmp_path_factory.mktemp("made") / "a",
            {n: repeating(n) for n in ("one", "two")},
        )
        with path.open("wb") as file:
            write_scores(file, Tracks(reports), ASSETS, engines, climate="tense")
        return {name: Lens(Results([path]), name) for name in engines}

    return lenses


def test_ranks_stand_side_by_side_in_the_first_methods_order(stored):
    found = side_by_side(stored(*FOUR), None, slice(1, 4))
    ranks = [(each.track, [standing.rank for standing in each.by_method]) for each in found]
    assert ranks == [("B", [2, 3]), ("C", [3, 2]), ("D", [4, 4])]


def test_tau_counts_the_pairs_and_overlap_the_common_top(stored):
    (by_peak,) = agreements(stored(*FOUR), None, top=2)
    assert (by_peak.tau, by_peak.overlap) == (pytest.approx((5 - 1) / 6), 0.5)
    (at_start,) = agreements(stored(*FOUR), 5, top=1)
    assert (at_start.tau, at_start.overlap) == (pytest.approx((3 - 3) / 6), 0)


def test_a_target_leaves_the_list_after_the_gap(stored):
    lenses = stored(*FOUR)
    assert [len(side_by_side(lenses, at, ALL)) for at in (-1, 120, 121, 130, 131)] == [
        0,
        4,
        3,
        3,
        0,
    ]


def test_differences_give_each_targets_widest_moment_largest_first(stored):
    found = differences(stored(*FOUR))
    assert (found[0], found[-1].track) == (Difference("B", None, 0, 0.6, [0.7, 0.1]), "D")
    assert differences(stored(target("A", [0], one=0.4, two=0.4))) == []


def test_no_score_is_no_rank_and_is_left_out_of_tau_but_counts_as_a_difference(stored):
    lenses = stored(*FOUR, target("E", [0], one=0.95, two=None))
    assert side_by_side(lenses, None, ALL)[0].by_method[1] == Standing(None, None)
    (found,) = agreements(lenses, None)
    assert (found.targets, found.tau) == (4, pytest.approx(4 / 6))
    assert differences(lenses)[0].threats == [0.95, None]


@pytest.mark.parametrize(("other", "tau"), [(0.5, None), (0.6, 1), (0.4, -1)])
def test_two_targets_agree_or_not_unless_they_tie(stored, other, tau):
    lenses = stored(target("A", [0], one=0.1, two=0.5), target("B", [0], one=0.2, two=other))
    assert agreements(lenses, None)[0].tau == tau


def test_agreement_over_time_follows_the_lists(stored):
    times, (taus,) = agreement_over_time(stored(*FOUR))
    assert (times[0], times[-1]) == (0, 10)
    assert (taus[0], taus[-1]) == pytest.approx((0, 4 / 6))


def test_each_method_is_held_against_an_analysts_order(stored):
    lenses = stored(*FOUR, target("E", [0], one=None, two=None))
    one, two = agreement_with(lenses, ["A", "B"], at=10)
    assert (one.tau, one.overlap, two.tau, two.overlap) == (1, 1, 1, 0.5)
    assert agreement_with(lenses, ["E", "D"], at=10)[0].tau == -1
