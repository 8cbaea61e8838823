"""From a user's table to labelled rows."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from tewa.core.arrays import Ints
from tewa.core.learning.columns import (
    EMPTY,
    Column,
    attribute_of,
    coded,
    is_measured,
    is_number,
    numbers_of,
    parse_numbers,
)
from tewa.core.learning.dataset import Dataset
from tewa.core.tables import Table, read_table
from tewa.core.tables.cells import FLAGS
from tewa.core.tables.questions import Answers

TRACK = "track"


@dataclass(frozen=True)
class Choice:
    """What to learn. Columns that look like ids are left out, unless they are in `keep`."""

    label: str
    positive: str
    leave_out: Sequence[str] = ()
    keep: Sequence[str] = ()
    group: str | None = None


def read_labelled(
    path: Path, *, source: str | None = None, answers: Answers | None = None
) -> Table:
    """Columns of measurements become numbers part by part: as text they take several times more."""
    measured: dict[str, bool] = {}

    def condense(part: Table) -> pl.DataFrame:
        columns = []
        for name in part.frame.columns:
            if name not in measured:
                measured[name] = is_measured(part, name)
            if measured[name] and (parsed := parse_numbers(part, name)).bad is None:
                columns.append(parsed.values.alias(name))
        return part.frame.with_columns(columns)

    return read_table(path, source=source, answers=answers, condense=condense)


def column_named(table: Table, name: str) -> str:
    if found := table.find(name):
        return found
    columns = table.frame.columns
    shown = ", ".join(columns[:30]) + (", …" if len(columns) > 30 else "")
    raise table.error(f"there is no column {name!r}; the columns are {shown}")


def dataset_of(table: Table, columns: list[Column], choice: Choice) -> tuple[Dataset, list[str]]:
    """The rows that have a label, and a notice for each thing that was left out or doubted."""
    label = column_named(table, choice.label)
    group = column_named(table, choice.group) if choice.group else table.find(TRACK)
    unwanted = {label, group, *(column_named(table, name) for name in choice.leave_out)}
    kept = {column_named(table, name) for name in choice.keep}
    codes, positive, negative = _outcome(table, label, choice.positive)
    notices, attributes = [], {}
    for column in columns:
        if column.name in unwanted:
            continue
        dropped = column.left_out and column.name not in kept
        if column.flag not in ("", EMPTY) and column.name not in kept:
            fate = "left out" if dropped else "used all the same"
            notices.append(f"Column {column.name!r} {column.flag}; it was {fate}.")
        if not dropped:
            attribute = attribute_of(table, column.name)
            if attribute.feature in attributes:
                raise table.error(f"a second column for {attribute.feature}", column=column.name)
            attributes[attribute.feature] = attribute
    if not attributes:
        raise table.error(" ".join(["no column is left to learn from.", *notices]))
    groups = None
    if group and group != label:
        groups = _groups(table, group)
        notices.append(
            f"Rows with the same {group!r} were held out together, and count as one case."
        )
    data = Dataset(list(attributes.values()), codes == 1, groups, label, positive, negative)
    if unlabelled := int(np.count_nonzero(codes < 0)):
        notices.append(f"Rows with no {label!r} were left out: {unlabelled:,}.")
        data = data.take(np.flatnonzero(codes >= 0))
    return data, notices


def _outcome(table: Table, label: str, wanted: str) -> tuple[Ints, str, str]:
    """1 for a positive row, 0 for a negative one and −1 for a blank; and the two values."""
    if is_number(table, label):
        numbers = numbers_of(table, label)
        distinct = np.unique(numbers[~np.isnan(numbers)])
        codes = np.where(np.isnan(numbers), -1, np.searchsorted(distinct, numbers))
        values, count = [f"{number:.15g}" for number in distinct[:8]], len(distinct)
    else:
        codes, values = coded(table, label)
        count = len(values)
    shown = ", ".join(repr(value[:40]) for value in values[:8]) + (", …" if count > 8 else "")
    if count != 2:
        cause = f"the outcome needs two values, and this has {count:,}" + f": {shown}" * bool(count)
        rarest = np.bincount(codes[codes >= 0]).argmin() if 2 < count <= 8 else None
        row = None if rarest is None else int(np.argmax(codes == rarest))
        raise table.error(cause, row=row, column=label)
    same = [value.casefold() == wanted.strip().casefold() for value in values]
    if not any(same):
        same = [_meaning(value) == _meaning(wanted) for value in values]
    if sum(same) != 1:
        raise table.error(f"no row has the value {wanted!r}; they have {shown}", column=label)
    positive = same.index(True)
    return np.where(codes < 0, -1, codes == positive), values[positive], values[1 - positive]


def _meaning(value: str) -> float | str:
    """1, 1.0, yes and TRUE are one value, as a spreadsheet may have respelt it."""
    word = value.strip().casefold()
    with suppress(ValueError):
        return float(word)
    return float(FLAGS[word]) if word in FLAGS else word


def _groups(table: Table, column: str) -> Ints:
    codes, texts = coded(table, column)
    alone = codes < 0
    codes[alone] = len(texts) + np.arange(np.count_nonzero(alone))
    return codes


def combined(
    tables: list[Table], columns: list[Column], choice: Choice
) -> tuple[Table, Choice, list[str]]:
    """Later tables' rows below the first's, which `columns` describe, with notices about them.

    Only the columns in use are taken, so the choice that goes with the result is returned too.
    """
    first = tables[0]
    named = (choice.label, *choice.keep, *([choice.group] if choice.group else []))
    needed = {first.find(TRACK), *(column_named(first, name) for name in named)}
    unwanted = {column_named(first, name) for name in choice.leave_out} - {first.find(choice.label)}
    unwanted -= {first.find(choice.group or TRACK)}
    needed |= {column.name for column in columns if column.flag == EMPTY or not column.left_out}
    used = [column for column in columns if column.name in needed - unwanted]
    earlier, added = (
        pl.concat(_typed(table, used) for table in tables[:-1]),
        _typed(tables[-1], used),
    )
    notices = []
    known = {tables[-1].find(column.name) for column in columns}
    if extra := [name for name in tables[-1].frame.columns if name not in known]:
        notices.append(
            f"Columns that the first table lacks were left out: {', '.join(extra[:20])}."
        )
    hashes = earlier.hash_rows()
    repeats = int(added.hash_rows().is_in(hashes.implode()).sum())
    if repeats > min(len(added), len(earlier)) / 2 and hashes.n_unique() > 0.9 * len(hashes):
        notices.append(
            f"{repeats:,} of the added rows repeat earlier ones. If they are the same cases, they "
            "now count twice, and the margins and the quality look better than they are."
        )
    whole = Table.of(pl.concat([earlier, added]))
    whole.source = "the rows of all the tables together"
    return whole, replace(choice, leave_out=(), keep=whole.frame.columns), notices


def _typed(table: Table, columns: list[Column]) -> pl.DataFrame:
    found = [column_named(table, column.name) for column in columns]
    return pl.DataFrame(
        [
            pl.Series(column.name, numbers_of(table, name), nan_to_null=True)
            if column.kind == "number"
            else table.text(name).alias(column.name)
            for column, name in zip(columns, found, strict=True)
        ]
    )
