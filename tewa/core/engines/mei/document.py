"""Threat levels, and for each factor a table of its states' likelihoods or memberships."""

from typing import Annotated, Literal, Self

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


class ThreatLevel(Part):
    """A class, which is also an output. The threat value is the posterior mean of `value`."""

    name: Name
    value: Probability
    prior: Annotated[float, Field(gt=0, le=1)]


class State(Condition):
    """`row` has a number for each threat level: p(state | level), or a membership."""

    name: Name
    row: list[Probability]


class Factor(Part):
    name: Name
    feature: FeatureName
    states: list[State] = Field(min_length=1, max_length=MAX_ROWS)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        refuse_repeats((state.name for state in self.states), "states")
        check_rows(self.feature, self.states, "states")
        return self


class MeiDocument(Document):
    engine: Literal["mei"]
    # In a Bayesian table each level's column sums to 1; a fuzzy one has no such rule.
    kind: Literal["bayes", "fuzzy"]
    levels: list[ThreatLevel] = Field(min_length=2, max_length=20)
    factors: list[Factor] = Field(min_length=1, max_length=50)

    @model_validator(mode="after")
    def _is_a_classifier(self) -> Self:
        refuse_repeats((level.name for level in self.levels), "levels")
        refuse_repeats((factor.name for factor in self.factors), "factors")
        for index, level in enumerate(self.levels):
            if level.name in ("raw", "threat"):
                refuse(f"{level.name!r} is the name of another output", "levels", index, "name")
        total = sum(level.prior for level in self.levels)
        if abs(total - 1) > ROUNDING:
            refuse(f"the priors sum to {total:.6g}, not 1", "levels")
        for index, factor in enumerate(self.factors):
            self._check_table(factor, "factors", index, "states")
        return self

    def _check_table(self, factor: Factor, *path: str | int) -> None:
        for index, state in enumerate(factor.states):
            if len(state.row) != len(self.levels):
                refuse(f"give {len(self.levels)} numbers, one for each level", *path, index, "row")
            if not any(state.row):
                refuse(f"{state.name} rules out every level", *path, index, "row")
        if self.kind == "bayes":
            for column, level in enumerate(self.levels):
                total = sum(state.row[column] for state in factor.states)
                if abs(total - 1) > ROUNDING:
                    cause = f"the {level.name} column of {factor.name} sums to {total:.6g}, not 1"
                    refuse(cause, *path, len(factor.states) - 1, "row", column)
