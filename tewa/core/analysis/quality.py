"""How well a method tells attackers from harmless targets, and how early.

A target is judged by its peak over time and assets. One with no score ranks below all others and
counts as 0, so an attacker with none is a miss. Targets with no truth, such as feints, stand apart.
"""

from collections.abc import Callable

import numpy as np
import polars as pl
from scipy.stats import bootstrap
from sklearn.calibration import calibration_curve
from sklearn.metrics import precision_recall_curve, roc_curve

from tewa.core.analysis.measures import IN_TIME_S, Curve, Curves, Estimate, Quality
from tewa.core.analysis.ranking import ROUNDING_S, ranked
from tewa.core.analysis.threats import Threats
from tewa.core.arrays import Floats, Ints, known
from tewa.core.errors import InputError
from tewa.core.levels import are_high

_RESAMPLES = 500
_CALIBRATION_BINS = 10
_CURVE_POINTS = 400
# The top of the list is read once a second, or less often if that would make more rows than this.
_MAX_LIST_ROWS = 5_000_000


def judge(threats: Threats, name: str) -> Quality:
    attackers, harmless, feints = threats.groups().values()
    if not len(attackers) + len(harmless):
        raise InputError("no target has a truth, so there is nothing to judge by")
    peaks = threats.peaks(name)
    # From 0 for the highest peak; equal peaks share a place.
    _, places = np.unique(-np.nan_to_num(peaks, nan=-1), return_inverse=True)
    errors = (np.nan_to_num(peaks) - threats.targets["truth"].to_numpy()) ** 2
    warning_s = warning_times(threats, name)
    alarms, hours = _alarms(threats, name), _hours(threats)
    return Quality(
        name=name,
        auc=_estimate(lambda a, h: _auc(places[a], places[h]), attackers, harmless),
        average_precision=_estimate(
            lambda a, h: _average_precision(places[a], places[h]), attackers, harmless
        ),
        brier=_estimate(lambda each: errors[each].mean(-1), np.append(attackers, harmless)),
        warned_in_time=_estimate(lambda a: (warning_s[a] >= IN_TIME_S).mean(-1), attackers),
        warning_s=_estimate(lambda a: np.median(warning_s[a], -1), attackers),
        harmless_high=_estimate(lambda h: (alarms[h] > 0).mean(-1), harmless),
        false_alarms_per_hour=_estimate(lambda h: alarms[h].sum(-1) / hours[h].sum(-1), harmless),
        feints_high=_estimate(lambda f: (alarms[f] > 0).mean(-1), feints),
        top_changes_per_minute=top_changes_per_minute(threats, name),
        unscored=int(np.isnan(peaks).sum()),
    )


def curves(threats: Threats, name: str) -> Curves | None:
    """None unless there are both attackers and harmless targets."""
    attackers, harmless, _ = threats.groups().values()
    if not (len(attackers) and len(harmless)):
        return None
    truth = np.repeat([1, 0], [len(attackers), len(harmless)])
    order = np.nan_to_num(threats.peaks(name), nan=-1)[np.append(attackers, harmless)]
    false_rate, true_rate, _ = roc_curve(truth, order)
    precision, recall, _ = precision_recall_curve(truth, order, drop_intermediate=True)
    observed, claimed = calibration_curve(truth, order.clip(0, 1), n_bins=_CALIBRATION_BINS)
    return Curves(
        _curve(false_rate, true_rate), _curve(recall, precision), _curve(claimed, observed)
    )


def warning_times(threats: Threats, name: str) -> Floats:
    """For each target, from its first high value to its closest approach; 0 if none came first."""
    times = np.where(are_high(threats.values(name)), threats.time, np.inf)
    first = np.minimum.reduceat(times, threats.bounds[:-1])
    warning: Floats = (threats.targets["closest_s"].to_numpy() - first).clip(0).round(3)
    return warning


def top_changes_per_minute(threats: Threats, name: str) -> float | None:
    """How often another target takes the first place, in the time that the list has one."""
    values = threats.values(name)
    since = threats.time - threats.time.min() - ROUNDING_S
    stands_s = np.minimum(threats.steps_s, threats.gap_s + 2 * ROUNDING_S)
    step_s = max(1, stands_s.sum() / _MAX_LIST_ROWS)
    end = np.minimum(since + stands_s, since.max() + 2 * ROUNDING_S)
    first, stop = np.ceil(since / step_s), np.ceil(end / step_s)
    counts = ((stop - first) * ~np.isnan(values)).astype(np.intp)
    rows = np.repeat(np.arange(len(values)), counts)
    if not len(rows):
        return None
    moments = np.arange(len(rows)) + (first - (np.cumsum(counts) - counts))[rows]
    listed = pl.DataFrame({"moment": moments.astype(np.int64), "row": rows, "threat": values[rows]})
    tied = listed.filter(pl.col("threat") == pl.col("threat").max().over("moment"))
    leaders = ranked(threats.standings(name, tied["row"].to_numpy()).with_columns(tied["moment"]))
    top = leaders.unique("moment", keep="first").sort("moment")["track"]
    return (len(top.rle()) - 1) / float(len(top) * step_s / 60)


def _alarms(threats: Threats, name: str) -> Ints:
    """How often each target became high, from a lower value or after a gap."""
    high = are_high(threats.values(name))
    high[1:] &= ~(high & (threats.steps_s <= threats.gap_s))[:-1]
    return np.add.reduceat(high.astype(np.intp), threats.bounds[:-1])


def _hours(threats: Threats) -> Floats:
    tracked_s = np.where(threats.steps_s <= threats.gap_s, threats.steps_s, 0)
    return np.add.reduceat(tracked_s, threats.bounds[:-1]) / 3600


# scikit-learn's two scores take one sample a call; these take all the resamples at once.
def _auc(attackers: Ints, harmless: Ints) -> Floats:
    hits, others = _tallies(attackers, harmless)
    beaten = (others * (hits.cumsum(-1) - hits / 2)).sum(-1)
    auc: Floats = beaten / (attackers.shape[-1] * harmless.shape[-1])
    return auc


def _average_precision(attackers: Ints, harmless: Ints) -> Floats:
    hits, others = _tallies(attackers, harmless)
    precision = hits.cumsum(-1) / (hits + others).cumsum(-1).clip(1)
    average: Floats = (hits * precision).sum(-1) / attackers.shape[-1]
    return average


def _tallies(*groups: Ints) -> list[Ints]:
    """For each sample of each group, how many of its targets have each place."""
    size = 1 + max(places.max() for places in groups)
    return [np.apply_along_axis(np.bincount, -1, places, minlength=size) for places in groups]


def _estimate(statistic: Callable[..., Floats], *groups: Ints) -> Estimate:
    """Each group of targets is resampled by itself, so that none is ever empty."""
    smallest = min(map(len, groups))
    if not smallest:
        return Estimate()
    with np.errstate(divide="ignore", invalid="ignore"):
        value = float(statistic(*groups))
        if not np.isfinite(value):
            return Estimate()
        if smallest == 1:
            return Estimate(value)
        low, high = bootstrap(
            groups,
            lambda *drawn, axis: statistic(*(each.astype(np.intp) for each in drawn)),
            n_resamples=_RESAMPLES,
            batch=50,
            method="percentile",
            random_state=0,
        ).confidence_interval
    # An interval of no width, as for a share of 0%, would claim certainty.
    return Estimate(value) if low == high else Estimate(value, known(low), known(high))


def _curve(x: Floats, y: Floats) -> Curve:
    kept = np.unique(np.linspace(0, len(x) - 1, _CURVE_POINTS).round().astype(np.intp))
    return Curve(x[kept].round(5).tolist(), y[kept].round(5).tolist())
