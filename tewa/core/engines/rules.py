"""An ordered rule list, as entropy-minimum learning (Kim) gives it.

The first rule whose conditions all hold gives the probability of the positive outcome, and the
default rule takes what is left.
"""

from dataclasses import dataclass
from itertools import product
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from tewa.core.arrays import Bools, Floats, Ints
from tewa.core.engines.base import Detail, Engine, Scores, Table
from tewa.core.engines.document import Document, FeatureName, Name, Part, Probability, refuse
from tewa.core.features.catalogue import lookup
from tewa.core.features.columns import Category, Features

MAX_RULES = 1000
Test = Literal["<=", ">", "is", "is not"]


class Condition(Part):
    """`<=` and `>` compare with a number; `is` and `is not` with a level, in any letter case."""

    feature: FeatureName
    test: Test
    value: float | str

    @property
    def numeric(self) -> bool:
        return self.test in ("<=", ">")

    @model_validator(mode="after")
    def _fits_its_feature(self) -> Self:
        feature = lookup(self.feature)
        if self.numeric == isinstance(self.value, str) or self.value == "":
            refuse(f"{self.test!r} needs {'a number' if self.numeric else 'text'}", "value")
        if self.numeric and feature.kind == "category":
            refuse(f"{feature.name} is a category: use 'is' or 'is not'", "test")
        if not self.numeric and feature.group != "column":
            if not feature.levels:
                refuse(f"{feature.name} is a number: use '<=' or '>'", "test")
            if str(self.value).casefold() not in feature.levels:
                refuse(f"expected one of {', '.join(feature.levels)}", "value")
        return self

    def __str__(self) -> str:
        feature = lookup(self.feature)
        if not self.numeric:
            return f"{feature.label} {self.test} {self.value}"
        number = repr(self.value).removesuffix(".0")
        words = "is at most" if self.test == "<=" else "is above"
        return f"{feature.label} {words} {number} {feature.unit}".rstrip()


class Outcome(Part):
    """The probability of the positive outcome, its margin, and the rows that it rests on."""

    probability: Probability
    low: Probability
    high: Probability
    n: int = Field(default=0, ge=0, le=10**12)
    positives: int = Field(default=0, ge=0)

    @model_validator(mode="after")
    def _is_ordered(self) -> Self:
        if not self.low <= self.probability <= self.high:
            refuse("the probability lies between low and high", "probability")
        if self.positives > self.n:
            refuse("more than the rule's n rows", "positives")
        return self


class Rule(Outcome):
    when: list[Condition] = Field(min_length=1, max_length=20)


class RulesDocument(Document):
    engine: Literal["rules"]
    label: Name = "outcome"
    positive: Name = "threat"
    negative: Name = "no threat"
    confidence: float = Field(default=0.95, gt=0, lt=1)
    rules: list[Rule] = Field(max_length=MAX_RULES)
    default: Outcome
    # An unknown input meets no condition. The counts vouch for that only where the rows learned
    # from had such gaps, so for these inputs a rule is weighed by its share of the rows instead.
    mix_unknown: list[FeatureName] = []

    @model_validator(mode="after")
    def _reads_each_input_one_way(self) -> Self:
        numeric: dict[str, bool] = {}
        for index, rule in enumerate(self.rules):
            for place, condition in enumerate(rule.when):
                if numeric.setdefault(condition.feature, condition.numeric) != condition.numeric:
                    cause = f"{condition.feature} is read both as a number and as a category"
                    refuse(cause, "rules", index, "when", place, "test")
        return self

    @property
    def outcomes(self) -> list[Outcome]:
        return [*self.rules, self.default]

    def premise(self, index: int) -> str:
        if index < len(self.rules):
            return "if " + " and ".join(map(str, self.rules[index].when))
        return "otherwise" if self.rules else "always"


@dataclass(frozen=True)
class Verdicts:
    """`first` and `last` index the rules that may apply; they differ only for uncertain inputs."""

    probability: Floats
    low: Floats
    high: Floats
    first: Ints
    last: Ints


class RulesEngine(Engine[RulesDocument]):
    title = "Rule list"
    document_type = RulesDocument
    outputs = ("low", "high")
    band = ("low", "high")

    def __init__(self, document: RulesDocument) -> None:
        super().__init__(document)
        conditions = [condition for rule in document.rules for condition in rule.when]
        self.inputs = tuple(dict.fromkeys(condition.feature for condition in conditions))
        # For each input read as a category, the levels that the rules name.
        self.levels: dict[str, list[str]] = {}
        for condition in conditions:
            if not condition.numeric:
                named = self.levels.setdefault(condition.feature, [])
                if (level := str(condition.value).casefold()) not in named:
                    named.append(level)
        outcomes = document.outcomes
        self._values = np.array([[each.probability, each.low, each.high] for each in outcomes]).T
        rows = np.array([each.n + 1.0 for each in outcomes])
        self._shares = rows / np.cumsum(rows[::-1])[::-1]

    def score(self, features: Features) -> Scores:
        verdicts = self.apply(features)
        return Scores(verdicts.probability, {"low": verdicts.low, "high": verdicts.high})

    def apply(self, features: Features) -> Verdicts:
        values = {name: features.number(name) for name in self.inputs if name not in self.levels}
        soft: dict[str, Floats] = {}
        for name, named in self.levels.items():
            category = features.category(name)
            weights = _level_weights(category, named)
            likeliest = np.where(weights.any(axis=1), weights.argmax(axis=1), np.nan)
            values[name] = likeliest[category.codes]
            if (np.count_nonzero(weights, axis=1) > 1).any():
                soft[name] = weights[category.codes]
        return self._mix_levels(values, soft) if soft else self._decide(values)

    def _meets(self, condition: Condition, value: Floats) -> Bools:
        if isinstance(condition.value, str):
            same = value == self.levels[condition.feature].index(condition.value.casefold())
            return np.asarray(same if condition.test == "is" else ~same & ~np.isnan(value))
        return value <= condition.value if condition.test == "<=" else value > condition.value

    def _decide(self, values: dict[str, Floats]) -> Verdicts:
        rules = self.document.rules
        shape = np.broadcast_shapes((1, 1), *(value.shape for value in values.values()))
        passed, still_open = np.zeros(shape, np.int16), np.ones(shape, np.bool_)
        for rule in rules:
            still_open &= ~self._holds(rule, values, {})
            passed += still_open
        last = passed.astype(np.intp)
        probability, low, high = (column[last] for column in self._values)
        first = last
        unknown = {n: np.isnan(values[n]) for n in self.document.mix_unknown if n in values}
        if any(mask.any() for mask in unknown.values()):
            for index in reversed(range(len(rules))):
                rule = rules[index]
                maybe = self._holds(rule, values, unknown) & (index < last)
                probability += maybe * self._shares[index] * (rule.probability - probability)
                np.minimum(low, rule.low, out=low, where=maybe)
                np.maximum(high, rule.high, out=high, where=maybe)
                first = np.where(maybe, index, first)
        return Verdicts(probability, low, high, first, last)

    def _holds(self, rule: Rule, values: dict[str, Floats], excused: dict[str, Bools]) -> Bools:
        holds = np.ones((1, 1), np.bool_)
        for condition in rule.when:
            met = self._meets(condition, values[condition.feature])
            if condition.feature in excused:
                met = met | excused[condition.feature]
            holds = holds & met
        return holds

    def _mix_levels(self, values: dict[str, Floats], soft: dict[str, Floats]) -> Verdicts:
        """The mean over each soft category's levels, which is exact where rules share one."""
        parts: list[tuple[Floats, Verdicts]] = []
        for levels in product(*(range(weights.shape[-1]) for weights in soft.values())):
            weight, given = np.ones((1, 1)), dict(values)
            for (name, weights), level in zip(soft.items(), levels, strict=True):
                unknown = np.isnan(values[name])
                weight = weight * np.where(unknown, level == 0, weights[..., level])
                given[name] = np.where(unknown, np.nan, level)
            if weight.any():
                parts.append((weight, self._decide(given)))
            if len(parts) == 2:
                parts = [_merge(*parts)]
        return parts[0][1] if parts else self._decide(values)

    def detail(self, features: Features) -> Detail:
        document, verdicts = self.document, self.apply(features)
        first, last = verdicts.first.item(), verdicts.last.item()
        results = ["does not hold"] * first
        results += ["may apply"] * (last - first + 1) if first < last else ["applies"]
        rows: list[list[str | float | None]] = [
            [str(index + 1), document.premise(index), result, each.probability, each.low, each.high]
            for index, (each, result) in enumerate(zip(document.outcomes, results, strict=False))
        ]
        summary = f"rule {last + 1}: {document.premise(last)}"
        if first < last:
            summary = f"an uncertain input leaves rules {first + 1} to {last + 1} open"
        elif last == len(document.rules):
            summary = "no rule holds, so the default applies"
        columns = ["Rule", "Condition", "Result", "Probability", "Low", "High"]
        return Detail([Table("Rules, in the order tried", columns, rows)], summary=summary)


def _level_weights(category: Category, named: list[str]) -> Floats:
    """Each distinct value's weight on the named levels, and last on all others together."""
    weights = category.over(named)
    others = (category.known - weights.sum(axis=1)).round(12)
    return np.column_stack([weights, others])


def _merge(one: tuple[Floats, Verdicts], other: tuple[Floats, Verdicts]) -> tuple[Floats, Verdicts]:
    (a_weight, a), (b_weight, b) = one, other
    total = a_weight + b_weight
    share = np.divide(b_weight, total, out=np.zeros(total.shape), where=total > 0)
    probability, low, high = (
        (1 - share) * mine + share * theirs
        for mine, theirs in ((a.probability, b.probability), (a.low, b.low), (a.high, b.high))
    )
    first = np.select([share == 0, share == 1], [a.first, b.first], np.minimum(a.first, b.first))
    last = np.select([share == 0, share == 1], [a.last, b.last], np.maximum(a.last, b.last))
    return total, Verdicts(probability, low, high, first, last)


ENGINE = RulesEngine
