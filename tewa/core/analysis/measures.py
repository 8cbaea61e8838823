"""What judging a method gives, and the columns in which the command and the page show it."""

from dataclasses import dataclass

IN_TIME_S = 60


@dataclass(frozen=True)
class Estimate:
    """With its 95% interval, from resampling targets. None where that says nothing."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Quality:
    name: str
    auc: Estimate
    average_precision: Estimate
    brier: Estimate
    warned_in_time: Estimate
    # The median over all attackers; a miss gave 0 s.
    warning_s: Estimate
    harmless_high: Estimate
    false_alarms_per_hour: Estimate
    feints_high: Estimate
    top_changes_per_minute: float | None
    unscored: int


@dataclass(frozen=True)
class Curve:
    x: list[float]
    y: list[float]


@dataclass(frozen=True)
class Curves:
    roc: Curve
    precision_recall: Curve
    calibration: Curve


@dataclass(frozen=True)
class Measure:
    field: str
    title: str
    pattern: str
    # 1 if more is better, −1 if less is, 0 if neither.
    better: int

    def of(self, quality: Quality) -> Estimate:
        found = getattr(quality, self.field)
        return found if isinstance(found, Estimate) else Estimate(found)

    def value(self, quality: Quality) -> str:
        value = self.of(quality).value
        return "–" if value is None else format(value, self.pattern)

    def interval(self, quality: Quality) -> str:
        found = self.of(quality)
        if found.low is None or found.high is None:
            return ""
        return f"{found.low:{self.pattern}}–{found.high:{self.pattern}}".replace("%", "")


MEASURES = (
    Measure("auc", "AUC", ".3f", 1),
    Measure("average_precision", "Average precision", ".3f", 1),
    Measure("brier", "Brier score", ".3f", -1),
    Measure("warned_in_time", f"Attackers high {IN_TIME_S} s ahead", ".1%", 1),
    Measure("warning_s", "Median warning (s)", ".0f", 1),
    Measure("harmless_high", "Harmless ever high", ".1%", -1),
    Measure("false_alarms_per_hour", "False alarms per track-hour", ".2f", -1),
    Measure("top_changes_per_minute", "Top changes per minute", ".2f", -1),
    Measure("feints_high", "Feints ever high", ".0%", 0),
    Measure("unscored", "Never scored", ",", 0),
)
