import json

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import kruskal
from sklearn.metrics import roc_auc_score

from tests.core.biometrics.making import gallery, scores
from tewa.core.biometrics.densities import Check, densities_of
from tewa.core.biometrics.detectors import detect
from tewa.core.biometrics.plots import plots_of
from tewa.core.biometrics.posterior import posterior
from tewa.core.biometrics.profile import profile
from tewa.core.biometrics.rates import by_category, equal_error, errors_at
from tewa.core.biometrics.scores import CATEGORIES, GOAT, SHEEP, WOLF_LAMB
from tewa.core.biometrics.summary import summary_of
from tewa.core.errors import InputError

GENUINE = pl.col("reference") == pl.col("probe")


def test_equation_2_matches_a_hand_calculation():
    prior, genuine, impostor = np.array([[0.9, 0.06, 0.04], [0.1, 0.5, 0.2], [0.3, 0.2, 0.05]])
    # The products are 0.027, 0.006 and 0.0004, so P(A) is 0.0334.
    assert posterior(prior, genuine, impostor) == pytest.approx([270 / 334, 60 / 334, 4 / 334])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("options", "detector"),
    [
        ({"planted": 10}, "type-2"),
        ({"planted": 10}, "type-1"),
        ({"planted": 30}, "type-2"),
        ({"planted": 3, "subjects": 40}, "type-2"),
        ({"planted": 10, "spread": 0.4}, "type-2"),
        ({"planted": 10, "roles": (0, 1)}, "type-2"),
        ({"planted": 10, "roles": (1, 0)}, "type-2"),
    ],
)
def test_planted_goats_and_wolves_are_recovered(options, detector, seed):
    table = profile(scores(gallery(seed, **options)), detector).table()
    block = np.arange(len(table)) // options["planted"]
    for place, category in enumerate(("goat", "wolf_lamb")):
        assert roc_auc_score(block == place, table[category]) >= 0.95
        assert table[category].filter(block == place).mean() > 0.5


@pytest.mark.parametrize(
    "options",
    [{}, {"subjects": 20}, {"genuine": 1}, {"genuine": 2}, {"spread": 0.4, "impostor": 99}],
)
def test_with_nothing_planted_nobody_is_confidently_not_a_sheep(options):
    sheep = [profile(scores(gallery(seed, **options))).table()["sheep"] for seed in range(6)]
    assert (pl.concat(sheep) < 0.1).mean() <= 0.01


def test_posteriors_sum_to_one_within_their_intervals():
    value, low, high = profile(scores(gallery(planted=5, spread=0.3))).posteriors
    assert value.sum(axis=1) == pytest.approx(1)
    assert ((low >= 0) & (low <= value) & (value <= high) & (high <= 1)).all()
    assert (high - low).max() > 0.1


def test_one_genuine_score_makes_no_confident_goat_and_says_why():
    found = profile(scores(gallery(planted=5, genuine=1)))
    assert 0.05 < found.table()["goat"].max() < 0.6
    assert "cannot tell a goat from an odd sample" in found.notices[0]
    assert found.differences["goats"] is None


def test_neither_row_order_nor_distances_change_a_profile():
    frame = gallery(planted=5, subjects=50)
    expected = profile(scores(frame)).posteriors
    for same in (frame.reverse(), frame.with_columns(score=100 - pl.col("score"))):
        assert profile(scores(same)).posteriors == pytest.approx(expected, abs=1e-9)


def test_poor_samples_do_not_make_goats_where_the_quality_is_given():
    poor = pl.col("reference").is_in([f"s{number}" for number in range(10)])
    frame = gallery().with_columns(
        score=pl.col("score") - 2 * (poor & GENUINE),
        quality=poor.replace_strict({True: "Poor", False: "good"}),
    )
    assert profile(scores(frame, quality_column="none")).table()["goat"][:10].min() > 0.9
    found = profile(scores(frame))
    assert found.table()["goat"].max() < 0.5
    assert [group["quality"] for group in plots_of(found, densities_of(found))["densities"]] == [
        "good",
        "poor",
    ]


def test_whether_subjects_differ_is_the_kruskal_wallis_test():
    frame = gallery(subjects=30, spread=0.2).with_columns(pl.col("score").round(1))
    differences = profile(scores(frame)).differences
    for name, rows, side in (
        ("goats", GENUINE, "probe"),
        ("lambs", ~GENUINE, "reference"),
        ("wolves", ~GENUINE, "probe"),
    ):
        expected = kruskal(*frame.filter(rows).group_by(side).agg("score")["score"].to_list())
        assert list(differences[name].values()) == pytest.approx(list(expected))


def test_type_1_cuts_at_two_sigma_of_the_means():
    genuine, impostor = np.r_[0.0, np.full(9, 10.0)], np.arange(10.0)
    labels, goat_cut, _ = detect(genuine, impostor, "type-1")
    assert goat_cut == pytest.approx(9 - 2 * 10**0.5)
    assert labels.tolist() == [GOAT] + [SHEEP] * 9


def test_type_2_takes_a_share_and_gives_a_subject_in_both_to_the_more_extreme():
    assert np.bincount(detect(np.arange(400.0), np.arange(400.0), "type-2").labels).tolist() == [
        380,
        10,
        10,
    ]
    genuine, impostor = np.arange(20.0), np.r_[99, np.arange(19.0)]
    labels = detect(genuine, impostor, "type-2").labels
    assert labels.tolist() == [WOLF_LAMB, GOAT, GOAT] + [SHEEP] * 15 + [WOLF_LAMB] * 2


def test_a_new_pair_is_profiled_and_a_second_check_starts_from_the_first():
    densities = densities_of(profile(scores(gallery(planted=5))))
    prior = densities.priors[0]
    low, high, usual = Check(1.5, 0), Check(4, 3), Check(4.2, -0.2)
    first, second = densities.assess([low, low])
    assert prior[GOAT] * 5 < first[0, GOAT] < second[0, GOAT]
    assert second[0] == pytest.approx(posterior(first[0], first[0] / prior, np.ones(3)))
    assert (first[1] < first[0]).all()
    assert densities.assess([high])[0][0, WOLF_LAMB] > prior[WOLF_LAMB] * 5
    assert densities.assess([usual])[0][0, SHEEP] > prior[SHEEP]
    assert densities.assess([Check(-1e9, None)])[0][0].argmax() == GOAT


def test_densities_are_densities_about_their_categorys_scores():
    found = profile(scores(gallery(planted=5)))
    drawn = plots_of(found, densities_of(found))["densities"][0]["genuine"]
    for category, mean in zip(CATEGORIES, (4, 2, 4), strict=True):
        x, y = np.array(drawn["x"]), np.array(drawn[category]["y"])
        assert np.trapezoid(y, x) == pytest.approx(1, abs=0.02)
        assert np.trapezoid(x * y, x) == pytest.approx(mean, abs=0.35)
        assert drawn[category]["own"]
    few = profile(scores(gallery(subjects=20, genuine=3)))
    assert densities_of(few).own[0, 0].tolist() == [True, False, False]


def test_error_rates_are_counted_overall_and_by_category():
    assert equal_error(np.array([2.0, 5, 6, 7]), np.array([0.0, 1, 3, 5.5])) == (0.25, 5)
    frame = gallery(planted=5)
    found = profile(scores(frame))
    everyone, _, goats, wolves = errors_at(by_category(found.scores, found.detection.labels), 2)
    assert everyone["false_matches"] == len(frame.filter(~GENUINE, pl.col("score") >= 2))
    own = frame.filter(GENUINE, pl.col("probe").is_in([f"s{number}" for number in range(5)]))
    assert goats["false_non_match_rate"] == (own["score"] < 2).mean()
    assert wolves["false_match_rate"] > 5 * everyone["false_match_rate"]


@pytest.mark.filterwarnings("error")
@settings(max_examples=40)
@given(
    sizes=st.tuples(st.integers(8, 14), st.sampled_from([1, 2, 6]), st.sampled_from([1, 2, 9])),
    step=st.sampled_from([1e-3, 1, 4]),
    scale=st.sampled_from([1e-9, 1, -1e12]),
    perfect=st.booleans(),
    failing=st.sampled_from([0, 0.3]),
    groups=st.sampled_from([1, 7]),
    detector=st.sampled_from(["type-1", "type-2"]),
)
def test_coarse_and_gappy_scores_give_numbers_throughout(
    sizes, step, scale, perfect, failing, groups, detector
):
    frame = gallery(subjects=sizes[0], genuine=sizes[1], impostor=sizes[2])
    chance = pl.Series(np.random.default_rng(0).random(len(frame)))
    score = pl.when(GENUINE & perfect).then(9).otherwise((pl.col("score") / step).round() * step)
    frame = frame.with_columns(
        score=pl.when(chance >= failing).then(score * scale), quality=(chance**9 * groups).floor()
    )
    try:
        found = profile(scores(frame), detector)
    except InputError as refusal:
        assert "too few" in str(refusal) or "the same" in str(refusal)
        return
    densities = densities_of(found)
    json.dumps([summary_of(found), plots_of(found, densities)], allow_nan=False)
    assert found.posteriors[0].sum(axis=1) == pytest.approx(1)
    assert densities.assess([Check(3, 1)])[0][0].sum() == pytest.approx(1)


SORTED = st.lists(st.integers(0, 12).map(float), min_size=1, max_size=20).map(np.sort)


@given(SORTED, SORTED)
def test_no_threshold_brings_the_two_rates_closer_than_that_of_the_equal_error(genuine, impostor):
    def rates(threshold):
        return (impostor >= threshold).mean(), (genuine < threshold).mean()

    rate, threshold = equal_error(genuine, impostor)
    assert rate == pytest.approx(np.mean(rates(threshold)))
    assert np.ptp(rates(threshold)) == pytest.approx(min(np.ptp(rates(t)) for t in range(14)))
