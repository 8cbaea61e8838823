import pytest

from tests.core.analysis.made_up import ASSETS, target, threats_of
from tewa.core.analysis.comparison import (
    Difference,
    Standing,
    agreement_over_time,
    agreement_with,
    compare,
    compare_threats,
)

FOUR = [
    target("A", [0, 10], one=[0.2, 0.9], two=[0.3, 0.8]),
    target("B", [0, 10], one=[0.7, 0.6], two=[0.1, 0.2]),
    target("C", [0, 10], one=0.5, two=0.4),
    target("D", [0], one=0.1, two=0.15),
]


def test_ranks_stand_side_by_side_in_the_first_methods_order():
    found = compare(FOUR, ["one", "two"], ASSETS)
    ranks = {each.track: [standing.rank for standing in each.by_method] for each in found.targets}
    assert list(ranks.items()) == [("A", [1, 1]), ("B", [2, 3]), ("C", [3, 2]), ("D", [4, 4])]


def test_tau_counts_the_pairs_and_overlap_the_common_top():
    (by_peak,) = compare_threats(threats_of(*FOUR), top=2).agreement
    assert (by_peak.tau, by_peak.overlap) == (pytest.approx((5 - 1) / 6), 0.5)
    (at_start,) = compare_threats(threats_of(*FOUR), at=5, top=1).agreement
    assert (at_start.tau, at_start.overlap) == (pytest.approx((3 - 3) / 6), 0)


def test_a_target_leaves_the_list_after_the_gap():
    threats = threats_of(*FOUR)
    listed = [len(compare_threats(threats, at).targets) for at in (-1, 120, 121, 130, 131)]
    assert listed == [0, 4, 3, 3, 0]


def test_differences_give_each_targets_widest_moment_largest_first():
    found = compare(FOUR, ["one", "two"], ASSETS).differences
    assert found[0] == Difference("B", 0, pytest.approx(0.6), pytest.approx([0.7, 0.1]))
    assert found[-1].track == "D"
    assert compare([target("A", [0], one=0.4, two=0.4)], ["one", "two"], ASSETS).differences == []


def test_no_score_is_no_rank_and_is_left_out_of_tau_but_counts_as_a_difference():
    found = compare([*FOUR, target("E", [0], one=0.95, two=None)], ["one", "two"], ASSETS)
    assert found.targets[0].by_method[1] == Standing(None, None)
    assert (found.agreement[0].targets, found.agreement[0].tau) == (4, pytest.approx(4 / 6))
    assert found.differences[0].threats == [pytest.approx(0.95), None]


@pytest.mark.parametrize(("other", "tau"), [(0.5, None), (0.6, 1), (0.4, -1)])
def test_two_targets_agree_or_not_unless_they_tie(other, tau):
    pair = target("A", [0], one=0.1, two=0.5), target("B", [0], one=0.2, two=other)
    assert compare(pair, ["one", "two"], ASSETS).agreement[0].tau == tau


def test_agreement_over_time_follows_the_lists():
    times, taus = agreement_over_time(threats_of(*FOUR))
    assert (times[0], times[-1]) == (0, 10)
    assert (taus["two"][0], taus["two"][-1]) == pytest.approx((0, 4 / 6))


def test_each_method_is_held_against_an_analysts_order():
    threats = threats_of(*FOUR, target("E", [0], one=None, two=None))
    one, two = agreement_with(threats, ["A", "B"], at=10)
    assert (one.tau, one.overlap, two.tau, two.overlap) == (1, 1, 1, 0.5)
    assert agreement_with(threats, ["E", "D"], at=10)[0].tau == -1
