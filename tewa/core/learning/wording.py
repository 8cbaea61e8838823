"""A rule list in plain words, and what changed between two lists."""

from typing import Literal, TypedDict

from tewa.core.engines.rules import RulesDocument
from tewa.core.learning.dominance import Dominant

DOMINANT = 6


class Statement(TypedDict):
    """One rule, for the outcome that it finds the likelier: x of its n rows have that outcome."""

    number: int
    premise: str
    conclusion: str
    is_positive: bool
    x: int
    n: int
    probability: float
    low: float
    high: float


class RuleChange(TypedDict):
    change: Literal["new", "dropped", "adjusted", "same"]
    before: Statement | None
    after: Statement | None


class AttributeChange(TypedDict):
    """Ranks count from 1; there is none for an attribute that could not be split."""

    name: str
    rank_before: int | None
    rank_after: int | None
    split_before: str
    split_after: str


def statements(document: RulesDocument) -> list[Statement]:
    found = []
    for index, rule in enumerate(document.outcomes):
        positive = rule.probability >= 0.5
        found.append(
            Statement(
                number=index + 1,
                premise=document.premise(index),
                conclusion=document.positive if positive else document.negative,
                is_positive=positive,
                x=rule.positives if positive else rule.n - rule.positives,
                n=rule.n,
                probability=rule.probability if positive else 1 - rule.probability,
                low=rule.low if positive else 1 - rule.high,
                high=rule.high if positive else 1 - rule.low,
            )
        )
    return found


def rule_changes(before: RulesDocument, after: RulesDocument) -> list[RuleChange]:
    """A rule is adjusted where it tests the same things but a threshold or its conclusion moved."""
    old, new = statements(before), statements(after)
    partners: dict[int, int] = {}
    for exact in (True, False):
        free = dict(enumerate(_shapes(before, exact)))
        for at in partners.values():
            del free[at]
        for index, shape in enumerate(_shapes(after, exact)):
            match = next((at for at in free if free[at] == shape), None)
            if index not in partners and match is not None:
                partners[index] = match
                del free[match]
    exact_before, exact_after = _shapes(before, True), _shapes(after, True)
    changes = []
    for index, rule in enumerate(new):
        if (match := partners.get(index)) is None:
            changes.append(RuleChange(change="new", before=None, after=rule))
            continue
        same = exact_before[match] == exact_after[index]
        same &= old[match]["is_positive"] == rule["is_positive"]
        changes.append(
            RuleChange(change="same" if same else "adjusted", before=old[match], after=rule)
        )
    dropped = (rule for at, rule in enumerate(old) if at not in partners.values())
    return changes + [RuleChange(change="dropped", before=rule, after=None) for rule in dropped]


def _shapes(document: RulesDocument, exact: bool) -> list[frozenset[object]]:
    return [
        *(
            frozenset(
                (each.feature, each.test, each.value if exact or not each.numeric else None)
                for each in rule.when
            )
            for rule in document.rules
        ),
        frozenset(),
    ]


def attribute_changes(before: list[Dominant], after: list[Dominant]) -> list[AttributeChange]:
    """The attributes that lead either ranking, where their rank or their split has moved."""
    old, new = (
        {each["feature"]: (rank, each["split"]) for rank, each in enumerate(ranking, 1)}
        for ranking in (before, after)
    )
    leading = {each["feature"]: each["name"] for each in after[:DOMINANT] + before[:DOMINANT]}
    changes = []
    for feature, name in leading.items():
        was, now = old.get(feature, (None, "")), new.get(feature, (None, ""))
        if was != now:
            changes.append(
                AttributeChange(
                    name=name,
                    rank_before=was[0],
                    rank_after=now[0],
                    split_before=was[1],
                    split_after=now[1],
                )
            )
    return changes
