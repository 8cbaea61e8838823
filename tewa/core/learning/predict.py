"""Apply a rule list to a table, through the engine that scores tracks with it."""

from pathlib import Path

import numpy as np
import polars as pl

from tewa.core.arrays import Floats
from tewa.core.engines.rules import RulesEngine
from tewa.core.errors import InputError
from tewa.core.features.catalogue import COLUMN_PREFIX, FLAG_LEVELS, lookup
from tewa.core.features.columns import Category, Features
from tewa.core.features.soft import parse_distribution
from tewa.core.learning.columns import coded, numbers_of
from tewa.core.learning.tables import column_named
from tewa.core.tables import Table, read_table
from tewa.core.tables.questions import Answers

_SAME_ANSWER = ({"yes", "true", "1"}, {"no", "false", "0"})


class TableFeatures(Features):
    """A table's columns, read for the levels that one rule list names."""

    def __init__(self, table: Table, levels: dict[str, list[str]]) -> None:
        self._table = table
        self._levels = levels
        self.shape = (1, table.frame.height)

    def _column(self, name: str) -> str:
        return column_named(self._table, name.removeprefix(COLUMN_PREFIX))

    def number(self, name: str) -> Floats:
        if lookup(name).kind == "flag":
            return self._table.flags(self._column(name)).cast(pl.Float64).to_numpy()[None]
        return numbers_of(self._table, self._column(name))[None]

    def category(self, name: str) -> Category:
        feature, column = lookup(name), self._column(name)
        if feature.kind == "flag":
            codes = np.nan_to_num(self.number(name) + 1).astype(np.intp)
            return Category.of(name, codes, FLAG_LEVELS)
        codes, texts = coded(self._table, column)
        if feature.kind == "category":
            for code, text in enumerate(texts):
                try:
                    parse_distribution(text, feature.levels)
                except InputError as error:
                    row = int(np.argmax(codes == code))
                    raise self._table.error(error.cause, row=row, column=column) from None
        else:
            texts = [_as_named(text, self._levels[name]) for text in texts]
        return Category.of(name, codes[None] + 1, texts)


def _as_named(text: str, named: list[str]) -> str:
    """A spreadsheet may have made "TRUE" of a rule's "yes"."""
    word = text.casefold()
    spellings = next((each for each in _SAME_ANSWER if word in each), set())
    if word in named or any(level.isdecimal() for level in named):
        return text
    return next((level for level in named if level in spellings), text)


def read_inputs(engine: RulesEngine, path: Path, answers: Answers) -> Table:
    """Only the columns that the rules name."""

    def condense(part: Table) -> pl.DataFrame:
        names = [column_named(part, name.removeprefix(COLUMN_PREFIX)) for name in engine.inputs]
        return part.frame.select(list(dict.fromkeys(names)) or part.frame.columns[:1])

    return read_table(path, answers=answers, condense=condense)


def predict(engine: RulesEngine, table: Table) -> pl.DataFrame:
    """A row per row. `rule` counts from 1, and is "2 to 5" where an unknown leaves those open."""
    features = TableFeatures(table, engine.levels)
    verdicts = engine.apply(features)
    columns = {
        name: np.broadcast_to(getattr(verdicts, name), features.shape)[0]
        for name in ("probability", "low", "high", "first", "last")
    }
    first, last = pl.col("first") + 1, pl.col("last") + 1
    rule = last.cast(pl.String)
    if (verdicts.first != verdicts.last).any():
        span = pl.format("{} to {}", first, last)
        rule = pl.when(first == last).then(rule).otherwise(span)
    return pl.DataFrame(columns).select("probability", "low", "high", rule=rule)
