"""Threat points (Runqvist 2004).

threat = weight(asset priority) × Σ points / Σ the most points that each known input could give
"""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from tewa.core.arrays import Floats
from tewa.core.engines.base import Detail, Engine, Scores, Table
from tewa.core.engines.cells import Branches, Cells, in_words
from tewa.core.engines.document import Document, FeatureName, Part, refuse
from tewa.core.engines.parts import MAX_ROWS, Condition, Curve, Number, along, check_rows
from tewa.core.features.catalogue import lookup
from tewa.core.features.columns import Features


class Award(Condition):
    points: Number


class Parameter(Part):
    """A known value that meets no rule gets no points."""

    feature: FeatureName
    rules: list[Award] = Field(min_length=1, max_length=MAX_ROWS)

    @model_validator(mode="after")
    def _fits_its_feature(self) -> Self:
        check_rows(self.feature, self.rules, "rules")
        return self


class PointsDocument(Document):
    engine: Literal["points"]
    # Asset priority → weight.
    priority_weight: Curve
    parameters: list[Parameter] = Field(min_length=1, max_length=50)

    @model_validator(mode="after")
    def _can_score(self) -> Self:
        features = [parameter.feature for parameter in self.parameters]
        for index, feature in enumerate(features):
            if feature in features[:index]:
                refuse(f"{feature} already has a table of rules", "parameters", index, "feature")
        if all(rule.points <= 0 for parameter in self.parameters for rule in parameter.rules):
            refuse("no rule gives any points", "parameters")
        return self


class _Scale:
    """One parameter's points, and the most that it could have given, by cell."""

    def __init__(self, parameter: Parameter) -> None:
        self.rules = parameter.rules
        self.cells = Cells(parameter.feature, self.rules)
        self.points = self.cells.table([rule.points for rule in self.rules], otherwise=0, unknown=0)
        self.most = np.append(np.full(self.cells.unknown, self.points[:-1].max()), 0)

    def describe(self, cell: int) -> str:
        row = self.cells.row[cell]
        return "meets no rule" if row is None else self.rules[row].describe()


class PointsEngine(Engine[PointsDocument]):
    title = "Threat points"
    document_type = PointsDocument

    def __init__(self, document: PointsDocument) -> None:
        super().__init__(document)
        self._scales = [_Scale(parameter) for parameter in document.parameters]
        self._cells = [scale.cells for scale in self._scales]
        read = [*(cells.feature for cells in self._cells), "asset_priority"]
        self.inputs = tuple(dict.fromkeys(read))

    def score(self, features: Features) -> Scores:
        branches = Branches(features, self._cells)
        found = [(scale, branches.cell(scale.cells)) for scale in self._scales]
        total = most = np.zeros((1, 1))
        # What is the same for every asset is added up first, while the arrays are small.
        for scale, cell in sorted(found, key=lambda pair: len(pair[1])):
            total = total + scale.points.take(cell)
            most = most + scale.most.take(cell)
        share = np.maximum(total, 0) / np.where(most > 0, most, np.nan)
        return Scores(np.minimum(branches.mix(share), 1) * self._weight(features))

    def _weight(self, features: Features) -> Floats:
        curve = self.document.priority_weight
        return along(curve, features.number("asset_priority"), max(y for _, y in curve))

    def detail(self, features: Features) -> Detail:
        branches = Branches(features, self._cells)
        table = Table("Points", ["Parameter", "Rule", "Points", "At most"], [])
        total = most = 0.0
        for scale in self._scales:
            label, shares = lookup(scale.cells.feature).label, branches.shares(scale.cells)
            if scale.cells.unknown in shares:
                table.rows.append([label, "unknown", None, None])
                continue
            points = float(sum(scale.points[cell] * share for cell, share in shares.items()))
            rule = in_words((scale.describe(cell), share) for cell, share in shares.items())
            table.rows.append([label, rule, points, float(scale.most[0])])
            total, most = total + points, most + scale.most[0]
        if most <= 0:
            return Detail([table], summary="no input that gives points is known")
        weight = self._weight(features).item()
        return Detail(
            [table], summary=f"{total:.3g} of {most:g} points, priority weight {weight:.2g}"
        )


ENGINE = PointsEngine
