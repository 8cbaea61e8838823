"""All rules and evidence are combined by Dempster's rule and marginalised to the threat variable.

belief = Σ m(A) over A ⊆ T; plausibility = Σ m(A) over A ∩ T ≠ ∅; threat = Σ m(A) |A ∩ T| / |A|
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import compress

import numpy as np

from tewa.core.arrays import Bools
from tewa.core.cached import cached
from tewa.core.engines.base import Detail, Engine, Scores, Table
from tewa.core.engines.cells import Cells
from tewa.core.engines.document import refuse
from tewa.core.engines.evidential.document import Evidence, EvidentialDocument, Implication
from tewa.core.engines.evidential.focal import MAX_CELLS, FocalSets, check_size, joint_frame
from tewa.core.engines.evidential.network import Belief, Marginal, Masses
from tewa.core.errors import DocumentError
from tewa.core.features.columns import Features

Frames = dict[str, list[str]]
_ANY = "any (ignorance)"


class _Source:
    """Turns a feature into masses on a variable. The last focal set is the whole frame."""

    def __init__(self, evidence: Evidence, states: list[str]) -> None:
        self.variable = evidence.variable
        self.cells = Cells(evidence.feature, evidence.rules)
        named = list(dict.fromkeys(frozenset(rule.states) for rule in evidence.rules))
        sets = np.array([*(_among(states, each) for each in named), _among(states, states)])
        self.belief = Belief(FocalSets({self.variable: len(states)}, sets))
        committed = np.array(
            [
                self.cells.table(
                    [rule.confidence * (set(rule.states) == each) for rule in evidence.rules],
                    otherwise=0,
                    unknown=0,
                )
                for each in named
            ]
        )
        self._table = np.vstack([committed, 1 - committed.sum(axis=0)])

    def masses(self, features: Features) -> Masses:
        if not self.cells.levels:
            return Masses(self.cells.of_number(features), self._table)
        codes, weights = self.cells.of_category(features)
        return Masses(codes, self._table @ weights.T)


def _among(states: Sequence[str], chosen: Collection[str]) -> Bools:
    return np.array([state in chosen for state in states])


def _implication(rule: Implication, frames: Frames) -> Belief:
    """Each mass goes to "the premise is false, or the variable is in these states"."""
    names = [rule.variable, *(clause.variable for clause in rule.when)]
    frame = joint_frame({name: len(frames[name]) for name in names})
    check_size(frame, len(rule.then) + 1)

    def holds(variable: str, states: list[str]) -> Bools:
        shape = [-1 if name == variable else 1 for name in frame]
        return _among(frames[variable], states).reshape(shape)

    premise = np.ones(tuple(frame.values()), bool)
    for clause in rule.when:
        premise &= holds(clause.variable, clause.states)
    masses = [(mass.states, mass.confidence) for mass in rule.then if mass.confidence]
    total = sum(confidence for _, confidence in masses)
    # What is left by adding in binary is no ignorance, and would hide a total conflict.
    if total < 1 - 1e-12:
        masses, total = [*masses, (frames[rule.variable], 1 - total)], 1
    sets = np.array([~premise | holds(rule.variable, states) for states, _ in masses])
    return Belief(FocalSets(frame, sets), Masses.fixed([mass / total for _, mass in masses]))


class EvidentialEngine(Engine[EvidentialDocument]):
    title = "Evidential network"
    document_type = EvidentialDocument
    outputs = ("belief", "plausibility", "conflict")
    band = ("belief", "plausibility")

    def __init__(self, document: EvidentialDocument) -> None:
        super().__init__(document)
        self.inputs = tuple(dict.fromkeys(evidence.feature for evidence in document.evidence))
        self._frames = {variable.name: variable.states for variable in document.variables}
        self._sources = [_Source(each, self._frames[each.variable]) for each in document.evidence]
        self._beliefs = [source.belief for source in self._sources]
        cells = 0
        for rule in document.rules:
            self._beliefs.append(_implication(rule, self._frames))
            cells += self._beliefs[-1].focal.sets.size
            if cells > MAX_CELLS:
                refuse("too large to solve exactly: the rules span too many states", "rules")
        self._threat = self._marginal(document.threat.variable)

        size = self._threat.sets.sum(axis=1)
        target = _among(self._frames[document.threat.variable], document.threat.states)
        inside = (self._threat.sets & target).sum(axis=1)
        pignistic = inside / np.maximum(size, 1)
        # How much of each set's mass each figure takes.
        self._parts = np.array([pignistic, pignistic == 1, inside > 0, size > 0, size == 0])

    def _marginal(self, variable: str) -> Marginal:
        return Marginal(self._beliefs, variable, len(self._frames[variable]))

    def _evidence(self, features: Features) -> dict[Belief, Masses]:
        return {source.belief: source.masses(features) for source in self._sources}

    def score(self, features: Features) -> Scores:
        masses = self._threat(self._evidence(features))
        sums = np.einsum("fs,sd->fd", self._parts, masses.table)
        with np.errstate(invalid="ignore"):
            figures = np.minimum([*(sums[:3] / sums[3]), sums[4]], 1)
        threat, *outputs = figures.take(masses.codes, axis=1)
        return Scores(threat, dict(zip(self.outputs, outputs, strict=True)))

    @cached
    def _causes(self) -> dict[str, Marginal]:
        """The variables that bear on the threat directly, such as intent and capability."""
        threat, marginals = self.document.threat.variable, {}
        rules = (rule for rule in self.document.rules if rule.variable == threat)
        for name in dict.fromkeys(clause.variable for rule in rules for clause in rule.when):
            # Another variable's plan can be too large where the threat's is not.
            with suppress(DocumentError):
                marginals[name] = self._marginal(name)
        return marginals

    def detail(self, features: Features) -> Detail:
        evidence, columns = self._evidence(features), ["Variable", "States", "Mass"]
        given = Table("Evidence", columns, [])
        for source in self._sources:
            rows = list(
                self._rows(source.variable, source.belief.focal.sets, evidence[source.belief])
            )
            if [states for _, states, _ in rows] != [_ANY]:
                given.rows.extend(rows)
        scores = self.score(features)
        if np.isnan(scores.threat.item()):
            return Detail([given], summary="total conflict")
        combined = Table("Combined masses", columns, [])
        for name, marginal in (
            {self.document.threat.variable: self._threat} | self._causes
        ).items():
            combined.rows.extend(self._rows(name, marginal.sets, marginal(evidence)))
        summary = ", ".join(f"{name} {value.item():.2f}" for name, value in scores.outputs.items())
        return Detail([combined, given], summary=summary)

    def _rows(
        self, variable: str, sets: Bools, masses: Masses
    ) -> Iterator[list[str | float | None]]:
        of_case = masses.table[:, masses.codes.item()] * sets.any(axis=1)
        for members, mass in zip(sets, of_case / of_case.sum(), strict=True):
            if mass > 0:
                states = " or ".join(compress(self._frames[variable], members))
                yield [variable, _ANY if members.all() else states, float(mass)]
