"""p(t | e) = Σ p(t | c, d) p(c | e) p(d | e), where p(t | c, d) ∝ p(t) L(c, t) L(d, t).

Each combination of states is normalised before they are mixed.
"""

from collections.abc import Mapping
from functools import partial

import numpy as np

from tewa.core.arrays import Floats
from tewa.core.engines.base import Detail, Engine, Json, Likelihoods, Scores, Table
from tewa.core.engines.cells import Branches, Cells, in_words
from tewa.core.engines.mei.conversion import as_fuzzy, likelihoods
from tewa.core.engines.mei.document import MeiDocument
from tewa.core.features.columns import Features


class MeiEngine(Engine[MeiDocument]):
    title = "Bayesian and fuzzy Bayesian classifier"
    document_type = MeiDocument
    conversions = {"fuzzy": as_fuzzy}

    def __init__(self, document: MeiDocument) -> None:
        super().__init__(document)
        self.inputs = tuple(dict.fromkeys(factor.feature for factor in document.factors))
        self.outputs = tuple(level.name for level in document.levels)
        self._prior = np.reshape([level.prior for level in document.levels], (-1, 1, 1))
        self._cells = [Cells(factor.feature, factor.states) for factor in document.factors]
        # (levels, cells). An unknown value drops its factor; one with no row rules out all levels.
        self._tables = [
            np.array([cells.table(of_state, otherwise=0, unknown=1) for of_state in table.T])
            for cells, table in zip(
                self._cells, (likelihoods(document, each) for each in document.factors), strict=True
            )
        ]

    def score(self, features: Features) -> Scores:
        posterior = self._posterior(Branches(features, self._cells))
        threat = np.zeros(posterior.shape[1:])
        for level, probability in zip(self.document.levels, posterior, strict=True):
            threat += level.value * probability
        return Scores(np.minimum(threat, 1), dict(zip(self.outputs, posterior, strict=True)))

    def query(self, node: str, given: Mapping[str, str], likelihoods: Likelihoods) -> Json:
        """The threat is a distribution over the classes."""
        ask = partial(super().query, given=given, likelihoods=likelihoods)
        answer = ask(node)
        if node.casefold() != "threat" or answer["value"] is None:
            return answer
        return {name: ask(name)["value"] for name in self.outputs}

    def _posterior(self, branches: Branches) -> Floats:
        """(levels, assets, reports)."""
        found = zip(self._tables, map(branches.cell, self._cells), strict=True)
        joint: Floats = self._prior
        for table, cell in sorted(found, key=lambda pair: len(pair[1])):
            joint = joint * table.take(cell, axis=1)
        with np.errstate(invalid="ignore"):
            joint /= joint.sum(axis=0)
        return branches.mix(joint)

    def detail(self, features: Features) -> Detail:
        branches = Branches(features, self._cells)
        rows = Table("Rows that apply", ["Factor", "State", "Probability", *self.outputs], [])
        states, reason = {}, "together, the states rule out every level"
        for factor, cells in zip(self.document.factors, self._cells, strict=True):
            shares = branches.shares(cells)
            if cells.unknown in shares:
                continue
            by_row: dict[int, float] = {}
            for cell, share in shares.items():
                if (row := cells.row[cell]) is not None:
                    by_row[row] = by_row.get(row, 0) + share
            if not by_row:
                reason = f"the {factor.name} table has no row for this value"
                continue
            total = sum(by_row.values())
            found = [(factor.states[row], share / total) for row, share in by_row.items()]
            rows.rows.extend([factor.name, each.name, share, *each.row] for each, share in found)
            states[factor.feature] = in_words((each.name, share) for each, share in found)

        posterior = self._posterior(branches).ravel()
        if np.isnan(posterior).any():
            return Detail([rows], states, reason)
        classes = Table("Posterior", list(self.outputs), [[*posterior.tolist()]])
        likeliest = f"{self.outputs[posterior.argmax()]} ({posterior.max():.1f})"
        return Detail([classes, rows], states, f"most likely class: {likeliest}")
