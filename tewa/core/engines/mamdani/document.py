"""Fuzzy variables with their terms, and weighted rules from the inputs to one output."""

from itertools import pairwise
from typing import Literal, Self

from pydantic import Field, model_validator

from tewa.core.engines.document import (
    Document,
    Name,
    NumberFeatureName,
    Part,
    Probability,
    refuse,
    refuse_repeats,
)
from tewa.core.engines.parts import Number

PARAMETERS = {
    "triangle": ("start", "peak", "end"),
    "trapezoid": ("start", "top from", "top to", "end"),
    "gaussian": ("centre", "standard deviation"),
}
# Scoring holds a column for each term of each input.
MAX_INPUT_TERMS = 500


class Term(Part):
    name: Name
    shape: Literal["triangle", "trapezoid", "gaussian"]
    parameters: list[Number]

    @model_validator(mode="after")
    def _has_its_shape(self) -> Self:
        names = PARAMETERS[self.shape]
        if len(self.parameters) != len(names):
            refuse(f"a {self.shape} has {len(names)} parameters: {', '.join(names)}", "parameters")
        if self.shape == "gaussian":
            if self.parameters[1] <= 0:
                refuse("the standard deviation must be above 0", "parameters", 1)
            return self
        for index, (before, after) in enumerate(pairwise(self.parameters), 1):
            if after < before:
                refuse(f"{names[index]} lies before {names[index - 1]}", "parameters", index)
        return self

    @property
    def corners(self) -> tuple[float, float, float, float]:
        """Of a trapezoid, or of a triangle seen as one."""
        return self.parameters[0], self.parameters[1], self.parameters[-2], self.parameters[-1]


class Variable(Part):
    name: Name
    range: tuple[Number, Number]
    terms: list[Term] = Field(min_length=1, max_length=50)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.range[0] >= self.range[1]:
            refuse("a range must end above its start", "range", 1)
        refuse_repeats((term.name for term in self.terms), "terms")
        return self


class Input(Variable):
    """Unknown until it is bound to a feature. A value outside the range counts as its end."""

    feature: NumberFeatureName | None = None


class Output(Variable):
    """The threat value is the centroid's place in the range, from 0 to 1."""

    @model_validator(mode="after")
    def _terms_have_area(self) -> Self:
        for index, term in enumerate(self.terms):
            start, end = term.parameters[0], term.parameters[-1]
            if term.shape == "gaussian":
                start, end = start - 6 * end, start + 6 * end
            width = min(end, self.range[1]) - max(start, self.range[0])
            if width <= 1e-9 * (self.range[1] - self.range[0]):
                refuse(f"{term.name} has no area within the range", "terms", index, "parameters")
        return self


class Clause(Part):
    input: Name
    term: Name
    negated: bool = False


class Rule(Part):
    when: list[Clause] = Field(min_length=1, max_length=100)
    connective: Literal["and", "or"] = "and"
    then: Name
    weight: Probability = 1


class MamdaniDocument(Document):
    engine: Literal["mamdani"]
    and_method: Literal["min", "prod"] = "min"
    or_method: Literal["max", "probor"] = "max"
    inputs: list[Input] = Field(min_length=1, max_length=100)
    output: Output
    rules: list[Rule] = Field(min_length=1, max_length=5000)

    @model_validator(mode="after")
    def _rules_use_what_is_there(self) -> Self:
        refuse_repeats((variable.name for variable in self.inputs), "inputs")
        terms = {each.name: {term.name for term in each.terms} for each in self.inputs}
        if sum(map(len, terms.values())) > MAX_INPUT_TERMS:
            refuse(f"the inputs have more than {MAX_INPUT_TERMS} terms in all", "inputs")
        conclusions = {term.name for term in self.output.terms}
        for index, rule in enumerate(self.rules):
            for place, clause in enumerate(rule.when):
                path = ("rules", index, "when", place)
                if clause.input not in terms:
                    refuse(f"there is no input {clause.input!r}", *path, "input")
                if clause.term not in terms[clause.input]:
                    refuse(f"{clause.input} has no term {clause.term!r}", *path, "term")
            if rule.then not in conclusions:
                refuse(f"{self.output.name} has no term {rule.then!r}", "rules", index, "then")
        return self
