"""The two-stage loop.

The rating starts from identity and platform, and the exception score from the climate's
tolerance. Every critical cue changes the rating, and an exception lowers the score by the cue's
weight. Further cues are looked at while the score is negative; an expected one raises it.
"""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from tewa.core.arrays import Bools, Floats, Ints
from tewa.core.engines.base import Detail, Engine, Scores, Table
from tewa.core.engines.cells import Branches, Cells, in_words
from tewa.core.engines.templates.document import Cue, Template, TemplatesDocument
from tewa.core.features.columns import Features

# Weights such as 0.1 + 0.2 − 0.3 must cancel, and not leave the score negative.
_NEGATIVE = -1e-9


class _CueTable:
    """What a cue adds to the rating and to the exception score, by template and cell."""

    def __init__(self, cue: Cue, templates: list[Template]) -> None:
        self.cue = cue
        self.cells = Cells(cue.feature, cue.rules)
        shape = (len(templates), self.cells.unknown + 1)
        self.change, self.step = np.zeros(shape), np.zeros(shape)
        self.counts, self.exception = np.zeros(shape, bool), np.zeros(shape, bool)
        for row, template in enumerate(templates):
            self.counts[row, :-1] = any(rule.is_for(template.name) for rule in cue.rules)
            for cell, value in enumerate(self.cells.values):
                if (found := cue.rule_at(template.name, value)) is not None:
                    self.change[row, cell] = cue.rules[found].change
                    self.exception[row, cell] = cue.rules[found].exception
        self.step[self.counts] = 0 if cue.critical else cue.weight
        self.step[self.exception] = -cue.weight

    def place(self, template: Ints, branches: Branches) -> Ints:
        """An index into the flattened tables."""
        return branches.cell(self.cells) + template * self.change.shape[1]


class TemplatesEngine(Engine[TemplatesDocument]):
    title = "Templates"
    document_type = TemplatesDocument

    def __init__(self, document: TemplatesDocument) -> None:
        super().__init__(document)
        self._type, self._identity, self._climate = (
            Cells(feature, []) for feature in ("type", "identity", "climate")
        )
        templates = document.templates
        of_type = {kind: index for index, each in enumerate(templates) for kind in each.types}
        general = next(index for index, each in enumerate(templates) if not each.types)
        self._template = np.array([of_type.get(kind, general) for kind in [*self._type.levels, ""]])
        self._platform_rating = np.array([each.rating for each in templates], np.float64)
        self._identity_rating = _by_level(self._identity, document.identities)
        self._tolerance = _by_level(self._climate, document.tolerance)
        in_order = sorted(document.cues, key=lambda cue: not cue.critical)
        self._cues = [_CueTable(cue, templates) for cue in in_order]
        self._cells = [self._type, self._identity, self._climate, *(c.cells for c in self._cues)]
        self.inputs = tuple(dict.fromkeys(cells.feature for cells in self._cells))

    def score(self, features: Features) -> Scores:
        branches = Branches(features, self._cells)
        rating = self._baseline(branches)
        for table, place, looked_at in self._loop(branches):
            change = table.change.take(place)
            rating = rating + (change if table.cue.critical else change * looked_at)
        low, high = self.document.scale
        return Scores(np.minimum(branches.mix(np.clip((rating - low) / (high - low), 0, 1)), 1))

    def _templates(self, branches: Branches) -> Ints:
        return self._template.take(branches.cell(self._type))

    def _baseline(self, branches: Branches) -> Floats:
        identity = self._identity_rating.take(branches.cell(self._identity))
        return identity + self._platform_rating.take(self._templates(branches))

    def _loop(self, branches: Branches) -> Iterator[tuple[_CueTable, Ints, Bools]]:
        """Each cue in turn, its place in its tables, and where the loop gets as far as it."""
        template = self._templates(branches)
        score = self._tolerance.take(branches.cell(self._climate))
        for table in self._cues:
            place = table.place(template, branches)
            step = table.step.take(place)
            looked_at = np.ones((1, 1), bool) if table.cue.critical else score < _NEGATIVE
            yield table, place, looked_at
            score = score + (step if table.cue.critical else step * looked_at)

    def detail(self, features: Features) -> Detail:
        branches = Branches(features, self._cells)
        weights = branches.weights

        def mean(values: Floats) -> float:
            return float((values * weights).sum())

        chosen = np.broadcast_to(self._templates(branches)[0], weights.shape)
        names = [self.document.templates[index].name for index in chosen]
        template = in_words(zip(names, weights, strict=True))
        rating = mean(self._baseline(branches))
        score = mean(self._tolerance.take(branches.cell(self._climate)))
        columns = ["Cue", "Stage", "Finding", "Change", "Exception score"]
        cues = Table(
            "Cues", columns, [["Identity and platform", "baseline", template, rating, score]]
        )
        seen = 0
        for table, place, looked_at in self._loop(branches):
            change = mean(table.change.take(place) * looked_at)
            rating += change
            score += mean(table.step.take(place) * looked_at)
            seen += bool((table.counts.take(place) & looked_at).any())
            findings = np.broadcast_to(_findings(table, place, looked_at)[0], weights.shape)
            finding = in_words(zip(findings.tolist(), weights, strict=True))
            stage = "critical" if table.cue.critical else "further"
            cues.rows.append([table.cue.name, stage, finding, change, score])
        looked = f"{seen} of {len(self._cues)} cues looked at"
        return Detail([cues], summary=f"template {template}, rating {rating:.1f}, {looked}")


def _by_level(cells: Cells, numbers: Mapping[str, float]) -> Floats:
    return np.array([*(numbers.get(level, 0) for level in cells.levels), 0], np.float64)


def _findings(table: _CueTable, place: Ints, looked_at: Bools) -> NDArray[np.str_]:
    words = np.where(table.exception, "exception", "as expected").astype("U20")
    words[~table.counts] = "not in the template"
    words[:, -1] = "unknown"
    return np.where(looked_at, words.take(place), "not looked at")
