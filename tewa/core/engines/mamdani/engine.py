"""A rule's strength is its weight times the degree to which its clauses hold.

Each output term is clipped at its strongest rule, and the result is the centroid of their union.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import reduce

import numpy as np

from tewa.core.arrays import Floats
from tewa.core.engines.base import Detail, Engine, Json, Likelihoods, Scores, Table
from tewa.core.engines.mamdani.centroid import Centroid
from tewa.core.engines.mamdani.document import Clause, MamdaniDocument, Rule
from tewa.core.engines.mamdani.terms import membership
from tewa.core.errors import choose
from tewa.core.features.columns import Cases, Features

_NO_SCORE = "no rule fired"
_CONNECTIVES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "min": np.minimum,
    "prod": np.multiply,
    "max": np.maximum,
    "probor": lambda one, other: one + other - one * other,
}


class MamdaniEngine(Engine[MamdaniDocument]):
    title = "Mamdani fuzzy rules"
    document_type = MamdaniDocument

    def __init__(self, document: MamdaniDocument) -> None:
        super().__init__(document)
        self.inputs = tuple(dict.fromkeys(v.feature for v in document.inputs if v.feature))
        self._centroid = Centroid(document.output)
        self._joins = {
            "and": _CONNECTIVES[document.and_method],
            "or": _CONNECTIVES[document.or_method],
        }
        terms = {(v.name, term.name): term for v in document.inputs for term in v.terms}
        clauses = (clause for rule in document.rules for clause in rule.when)
        self._terms = {clause: terms[clause.input, clause.term] for clause in clauses}

    def score(self, features: Features) -> Scores:
        return Scores(self._infer(self._bound(features)))

    def query(self, node: str, given: Mapping[str, str], likelihoods: Likelihoods) -> Json:
        """The output in its own units. An input is given by its name or by its feature's."""
        output, inputs = self.document.output, self.document.inputs
        if likelihoods or choose(node, {output.name, "threat"}, "output") != output.name:
            return super().query(node, given, likelihoods)
        values: dict[str, Floats] = {}
        for typed in given:
            name = choose(typed, {*(v.name for v in inputs), *self.inputs}, "input")
            meant = [v for v in inputs if v.name == name] or [
                v for v in inputs if v.feature == name
            ]
            values |= {v.name: Cases([given]).number(typed) for v in meant}
        place, (low, high) = self._infer(self._in_range(values)).item(), output.range
        if np.isnan(place):
            return {"value": None, "reason": _NO_SCORE}
        return {"value": low + place * (high - low)}

    def _bound(self, features: Features) -> dict[str, Floats]:
        inputs = self.document.inputs
        return self._in_range({v.name: features.number(v.feature) for v in inputs if v.feature})

    def _in_range(self, values: Mapping[str, Floats]) -> dict[str, Floats]:
        unknown = np.full((1, 1), np.nan)
        return {
            v.name: np.clip(values.get(v.name, unknown), *v.range) for v in self.document.inputs
        }

    def _infer(self, values: Mapping[str, Floats]) -> Floats:
        strongest = {term.name: np.zeros((1, 1)) for term in self.document.output.terms}
        for rule, strength in self._strengths(values):
            strongest[rule.then] = np.maximum(strongest[rule.then], strength)
        return self._centroid(list(strongest.values()))

    def _strengths(self, values: Mapping[str, Floats]) -> Iterator[tuple[Rule, Floats]]:
        degrees = {clause: self._degree(clause, values[clause.input]) for clause in self._terms}
        for rule in self.document.rules:
            # What is the same for every asset is joined first, while the arrays are small.
            parts = sorted((degrees[clause] for clause in rule.when), key=len)
            yield rule, rule.weight * reduce(self._joins[rule.connective], parts)

    def _degree(self, clause: Clause, value: Floats) -> Floats:
        """A clause about an unknown input does not hold, negated or not."""
        degree = membership(self._terms[clause], value)
        return np.fmax(1 - degree if clause.negated else degree, 0)

    def detail(self, features: Features) -> Detail:
        values = self._bound(features)
        memberships, states = Table("Memberships", ["Input", "Term", "Degree"], []), {}
        for variable in self.document.inputs:
            held = {t.name: membership(t, values[variable.name]).item() for t in variable.terms}
            held = {name: degree for name, degree in held.items() if degree > 0}
            memberships.rows.extend([variable.name, name, degree] for name, degree in held.items())
            if held and variable.feature:
                states[variable.feature] = max(held, key=held.__getitem__)

        strengths = enumerate(self._strengths(values), 1)
        fired = [(each.item(), number, rule) for number, (rule, each) in strengths if each.item()]
        fired.sort(key=lambda each: -each[0])
        rules = Table("Rules that fired", ["Rule", "If", "Then", "Weight", "Strength"], [])
        for strength, number, rule in fired:
            rules.rows.append([str(number), _premise(rule), rule.then, rule.weight, strength])
        if not fired:
            return Detail([memberships], states, _NO_SCORE)
        strength, number, rule = fired[0]
        summary = f"strongest is rule {number}, for {rule.then} ({strength:.2g})"
        return Detail([rules, memberships], states, summary)


def _premise(rule: Rule) -> str:
    clauses = (f"{c.input} is {'not ' * c.negated}{c.term}" for c in rule.when)
    return f" {rule.connective} ".join(clauses)
