"""A discrete Bayesian network, and how features become its evidence."""

from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from math import prod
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
from tewa.core.features.catalogue import lookup


class Binding(Part):
    """Ties a node to a feature.

    A number needs `boundaries`, rising, one between each two states; a value on a boundary belongs
    to the upper state. `overlaps` gives each boundary the width of a straight ramp, centred on it,
    over which the evidence passes from one state to the next.

    A category or flag sets the state that has its level's name, or the one given in `levels`.
    A level that has no state is unknown.

    `evidence` says what an uncertain value means: a likelihood is multiplied in (Pearl), and a
    probability is mixed over (Jeffrey).
    """

    feature: FeatureName
    boundaries: list[float] | None = None
    overlaps: list[Annotated[float, Field(ge=0)]] | None = None
    levels: dict[str, str] = {}
    evidence: Literal["likelihood", "probability"] = "likelihood"

    @model_validator(mode="after")
    def _fits_its_feature(self) -> Self:
        feature = lookup(self.feature)
        if self.boundaries is None:
            if feature.kind == "number" and feature.group != "column":
                refuse(f"{feature.name} is a number, so its states need boundaries", "boundaries")
            if self.overlaps:
                refuse("overlaps need boundaries", "overlaps")
        elif feature.kind != "number" or self.levels:
            refuse("boundaries are for a number, and levels for a category", "boundaries")
        elif self.overlaps is not None and len(self.overlaps) != len(self.boundaries):
            refuse("give one overlap for each boundary", "overlaps")
        for index, (lower, upper) in enumerate(pairwise(self.ramps), 1):
            if sum(upper) <= sum(lower):
                refuse("boundaries must rise", "boundaries", index)
            if upper[0] < lower[1] - 1e-9 * abs(lower[1]):
                refuse("this overlap runs into the one before it", "overlaps", index)
        for level in self.levels:
            if feature.levels and level not in feature.levels:
                refuse(f"{feature.name} is one of {', '.join(feature.levels)}", "levels", level)
        return self

    @property
    def ramps(self) -> list[tuple[float, float]]:
        """Where each boundary starts and ends."""
        boundaries = self.boundaries or []
        widths = self.overlaps or [0.0] * len(boundaries)
        return [(at - w / 2, at + w / 2) for at, w in zip(boundaries, widths, strict=True)]


class Node(Part):
    """`table` has a row for each combination of parent states, the last parent changing fastest."""

    name: Name
    states: list[Name] = Field(min_length=1, max_length=1000)
    parents: list[Name] = Field(default=[], max_length=24)
    table: list[list[Probability]]
    binding: Binding | None = None
    description: str = ""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        refuse_repeats(self.states, "states")
        refuse_repeats(self.parents, "parents")
        for index, row in enumerate(self.table):
            if len(row) != len(self.states):
                refuse(f"{self.name} has {len(self.states)} states, not {len(row)}", "table", index)
            if abs(sum(row) - 1) > ROUNDING:
                refuse(f"this row of {self.name} sums to {sum(row):.6g}, not 1", "table", index)
        if self.binding:
            self._check_binding(self.binding)
        return self

    def _check_binding(self, binding: Binding) -> None:
        if binding.boundaries is not None:
            if len(binding.boundaries) != len(self.states) - 1:
                needed = f"{len(self.states)} states need {len(self.states) - 1} boundaries"
                refuse(needed, "binding", "boundaries")
            return
        for level, state in binding.levels.items():
            if state not in self.states:
                refuse(f"{self.name} has no state {state!r}", "binding", "levels", level)
        levels = lookup(binding.feature).levels
        if levels and not set(levels) & set(self.state_of_level()):
            refuse(f"say which state each of {', '.join(levels)} sets", "binding", "levels")

    def state_of_level(self) -> dict[str, int]:
        """For a node bound to a category: level, in lower case → index of the state."""
        given = self.binding.levels if self.binding else {}
        by_name = {state: state for state in self.states}
        return {
            level.casefold(): self.states.index(state) for level, state in (by_name | given).items()
        }


class Target(Part):
    """The threat value is the probability of this state of this node."""

    node: Name
    state: Name


class BayesDocument(Document):
    engine: Literal["bayes"]
    threat: Target
    nodes: list[Node] = Field(min_length=1, max_length=2000)

    @model_validator(mode="after")
    def _is_a_network(self) -> Self:
        refuse_repeats((node.name for node in self.nodes), "nodes")
        states = {node.name: node.states for node in self.nodes}
        for index, node in enumerate(self.nodes):
            for place, parent in enumerate(node.parents):
                if parent not in states:
                    refuse(f"there is no node {parent!r}", "nodes", index, "parents", place)
        try:
            TopologicalSorter({node.name: node.parents for node in self.nodes}).prepare()
        except CycleError as error:
            cycle = error.args[1]
            place = list(states).index(cycle[0])
            refuse(f"the arcs form a cycle: {' → '.join(cycle)}", "nodes", place, "parents")
        for index, node in enumerate(self.nodes):
            rows = prod(len(states[parent]) for parent in node.parents)
            if len(node.table) != rows:
                cause = f"{node.name} needs {rows} rows, one for each state of its parents"
                refuse(f"{cause}, and has {len(node.table)}", "nodes", index, "table")
        if self.threat.node not in states:
            refuse(f"there is no node {self.threat.node!r}", "threat", "node")
        if self.threat.state not in states[self.threat.node]:
            refuse(f"{self.threat.node} has no state {self.threat.state!r}", "threat", "state")
        return self
