from itertools import pairwise

import numpy as np
import pytest
from sklearn import metrics

from tests.core.analysis.made_up import target, threats_of
from tewa.core.analysis.measures import Estimate
from tewa.core.analysis.quality import curves, judge, top_changes_per_minute, warning_times
from tewa.core.analysis.ranking import ranked
from tewa.core.errors import InputError


def crowd(reports=1):
    random = np.random.default_rng(0)
    truth = np.arange(120) % 3 == 0
    peaks = (random.random(120) * 0.7 + 0.3 * truth).round(1)
    pieces = (target(f"T{i}", range(reports), int(truth[i]), kb=peaks[i]) for i in range(120))
    return threats_of(*pieces), truth, peaks


def test_the_scores_agree_with_scikit_learn_ties_included():
    threats, truth, peaks = crowd()
    found = judge(threats, "kb")
    assert found.auc.value == pytest.approx(metrics.roc_auc_score(truth, peaks))
    precision = metrics.average_precision_score(truth, peaks)
    assert found.average_precision.value == pytest.approx(precision)
    assert found.brier.value == pytest.approx(metrics.brier_score_loss(truth, peaks))
    roc = curves(threats, "kb").roc
    assert metrics.auc(roc.x, roc.y) == pytest.approx(found.auc.value, abs=1e-4)


def test_intervals_resample_targets_so_more_reports_do_not_narrow_them():
    few, many = (judge(crowd(reports)[0], "kb").harmless_high for reports in (1, 50))
    assert few == many
    error = np.sqrt(few.value * (1 - few.value) / 80)
    assert few.high - few.low == pytest.approx(2 * 1.96 * error, rel=0.25)


def test_an_attacker_with_no_score_is_a_miss():
    threats = threats_of(
        target("Seen", [0, 100], 1, closest_s=100, kb=1),
        target("Unscored", [0, 100], 1, closest_s=100, kb=None),
        target("Harmless", [0, 100], 0, kb=0),
    )
    found = judge(threats, "kb")
    assert (found.auc.value, found.warned_in_time.value, found.unscored) == (0.5, 0.5, 1)
    assert (found.brier.value, found.warning_s.value) == (pytest.approx(1 / 3), 50)


def test_warning_runs_from_the_first_high_value_to_the_closest_approach():
    times = [0, 40, 100, 130]
    threats = threats_of(
        target("Early", times, 1, closest_s=100, kb=[0.1, 0.7, 0.2, 0.9]),
        target("After", times, 1, closest_s=100, kb=[0.1, 0.69, 0.2, 0.9]),
    )
    assert warning_times(threats, "kb").tolist() == [60, 0]
    assert judge(threats, "kb").warned_in_time.value == 0.5


def test_false_alarms_count_each_rise_over_the_hours_that_were_tracked():
    threats = threats_of(
        target("Twice", [0, 60, 120, 180], 0, kb=[0.8, 0.9, 0.1, 0.8]),
        target("Across a gap", [0, 90, 9000, 9090], 0, kb=0.8),
        target("Feint", [0, 60], None, kb=0.9),
    )
    found = judge(threats, "kb")
    assert found.false_alarms_per_hour.value == pytest.approx(4 / (360 / 3600))
    assert (found.harmless_high.value, found.feints_high) == (1, Estimate(1))
    assert found.auc == Estimate() and curves(threats, "kb") is None


def test_without_any_truth_there_is_nothing_to_judge():
    with pytest.raises(InputError, match="no target has a truth"):
        judge(threats_of(target("A", [0], kb=0.5)), "kb")


def test_resamples_that_all_agree_give_no_interval():
    quiet = [target(f"T{n}", [0, 10], truth=0, kb=0.1) for n in range(3)]
    assert judge(threats_of(*quiet), "kb").harmless_high == Estimate(0)


@pytest.mark.parametrize("seed", range(4))
def test_changes_at_the_top_agree_with_reading_the_list_every_second(seed):
    random = np.random.default_rng(seed)
    pieces = []
    for number in range(5):
        times = 1_700_000_000 + np.unique(random.integers(0, 600, 12)) / 2
        values = random.choice([np.nan, 0.2, 0.5, 0.8], len(times))
        pieces.append(target(f"T{number}", times, closest_s=2e9 + 1e6 * (number % 3), kb=values))
    threats = threats_of(*pieces, gap_s=20)
    seconds = np.arange(threats.time.min(), threats.time.max() + 0.1)
    ages = seconds[:, None] - threats.time
    standing = (ages >= 0) & (ages <= 20) & (ages < threats.steps_s)
    lists = [ranked(threats.standings("kb", np.flatnonzero(each))) for each in standing]
    tops = [track for each in lists for track in each.filter(rank=1)["track"]]
    changes = sum(a != b for a, b in pairwise(tops))
    assert top_changes_per_minute(threats, "kb") == pytest.approx(changes / len(tops) * 60)
