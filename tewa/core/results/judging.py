"""Stored scores against the truth."""

from dataclasses import dataclass, replace
from itertools import groupby

from tewa.core.analysis.measures import Curves, Quality
from tewa.core.analysis.threats import Threats
from tewa.core.results.comparison import Lenses
from tewa.core.results.store import Results
from tewa.core.results.writing import TBH
from tewa.core.scoring import Scored
from tewa.core.threads import each


@dataclass(frozen=True)
class Judgement:
    """`census` counts the attackers, the harmless targets and the feints."""

    census: dict[str, int]
    methods: list[tuple[Quality, Curves | None]]


def judgement(lenses: Lenses) -> Judgement | None:
    """None if no target has a truth. That, and closest approach, are the first method's."""
    if "truth" not in next(iter(lenses.values())).results.report_names:
        return None
    # scipy and scikit-learn take a second to import, which only this should pay.
    from tewa.core.analysis.quality import curves, judge

    parts = [
        _threats(results, {name: lenses[name].slug for name in names})
        for results, names in groupby(lenses, lambda name: lenses[name].results)
    ]
    threats = replace(parts[0], methods={n: m for part in parts for n, m in part.methods.items()})
    if threats.targets["truth"].is_nan().all():
        return None
    judged = each(lambda n: (judge(threats, n), curves(threats, n)), lenses, len(threats.time))
    return Judgement(threats.census(), judged)


def _threats(results: Results, columns: dict[str, str]) -> Threats:
    wanted = (*results.position_names, "altitude_m", "truth")
    reported = [name for name in wanted if name in results.report_names]
    pieces = (
        Scored(
            results.reports(rows, reported),
            {name: results.scores(c, rows) for name, c in {TBH: TBH, **columns}.items()},
        )
        for rows in results.slices()
    )
    return Threats.of(pieces, list(columns), results.assets, results.gap_s)
