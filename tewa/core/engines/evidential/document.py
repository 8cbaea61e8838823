"""Variables, how features bear on them, and uncertain implications between them."""

from typing import Literal, Self

from pydantic import Field, model_validator

from tewa.core.engines.document import (
    ROUNDING,
    Document,
    FeatureName,
    Name,
    Part,
    Probability,
    refuse,
    refuse_repeats,
)
from tewa.core.engines.parts import MAX_ROWS, Condition, check_rows


class Variable(Part):
    name: Name
    states: list[Name] = Field(min_length=2, max_length=100)

    @model_validator(mode="after")
    def _has_distinct_states(self) -> Self:
        refuse_repeats(self.states, "states")
        return self


class Clause(Part):
    """The variable is in one of these states."""

    variable: Name
    states: list[Name] = Field(min_length=1, max_length=100)


class Mass(Part):
    """Belief committed to exactly this set of states."""

    states: list[Name] = Field(min_length=1, max_length=100)
    confidence: Probability = 1


class Reading(Mass, Condition):
    """Where the condition holds, the variable is in one of `states`, with that confidence."""


class Evidence(Part):
    """An unknown value, and one that meets no rule, is the vacuous belief."""

    variable: Name
    feature: FeatureName
    rules: list[Reading] = Field(min_length=1, max_length=MAX_ROWS)

    @model_validator(mode="after")
    def _fits_its_feature(self) -> Self:
        check_rows(self.feature, self.rules, "rules")
        return self


class Implication(Part):
    """If all of `when` holds, then `variable` has the masses in `then`; the rest is ignorance.

    With no `when` it is a prior. Masses on single states that sum to 1 are a row of a CPT.
    """

    when: list[Clause] = Field(default=[], max_length=20)
    variable: Name
    then: list[Mass] = Field(min_length=1, max_length=100)

    @model_validator(mode="after")
    def _is_a_mass_function(self) -> Self:
        names = [clause.variable for clause in self.when]
        refuse_repeats(names, "when")
        if self.variable in names:
            refuse(f"{self.variable} is on both sides of the rule", "variable")
        total = sum(mass.confidence for mass in self.then)
        if total > 1 + ROUNDING:
            refuse(f"the confidences sum to {total:.6g}, which is more than 1", "then")
        return self


class EvidentialDocument(Document):
    engine: Literal["evidential"]
    threat: Clause
    variables: list[Variable] = Field(min_length=1, max_length=200)
    evidence: list[Evidence] = Field(default=[], max_length=200)
    rules: list[Implication] = Field(default=[], max_length=1000)

    @model_validator(mode="after")
    def _is_a_network(self) -> Self:
        refuse_repeats((variable.name for variable in self.variables), "variables")
        frames = {variable.name: variable.states for variable in self.variables}

        def check(
            variable: str, sets: dict[tuple[str | int, ...], list[str]], *path: str | int
        ) -> None:
            if variable not in frames:
                refuse(f"there is no variable {variable!r}", *path, "variable")
            for place, states in sets.items():
                for state in states:
                    if state not in frames[variable]:
                        refuse(f"{variable} has no state {state!r}", *path, *place, "states")

        check(self.threat.variable, {(): self.threat.states}, "threat")
        for index, evidence in enumerate(self.evidence):
            sets = _places("rules", [rule.states for rule in evidence.rules])
            check(evidence.variable, sets, "evidence", index)
        for index, rule in enumerate(self.rules):
            check(
                rule.variable, _places("then", [mass.states for mass in rule.then]), "rules", index
            )
            for place, clause in enumerate(rule.when):
                check(clause.variable, {(): clause.states}, "rules", index, "when", place)
        return self


def _places(field: str, sets: list[list[str]]) -> dict[tuple[str | int, ...], list[str]]:
    return {(field, index): states for index, states in enumerate(sets)}
