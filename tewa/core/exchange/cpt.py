"""One node's table as a spreadsheet: a column for each parent, and then one for each state."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path
from unicodedata import normalize

import polars as pl

from tewa.core.engines.base import Json
from tewa.core.engines.bayes.document import Node
from tewa.core.errors import InputError
from tewa.core.exchange.export import network_of
from tewa.core.tables import Table, read_table, write_table
from tewa.core.tables.header import unnumbered


def write_cpt(document: Json, name: str, path: Path) -> None:
    node, parents = _family(document, name)
    labels = product(*(parent.states for parent in parents))
    rows = [(*label, *row) for label, row in zip(labels, node.table, strict=True)]
    schema = dict.fromkeys(node.parents, pl.String) | dict.fromkeys(_headings(node), pl.Float64)
    write_table(pl.DataFrame(rows, schema, orient="row"), path)


def read_cpt(
    document: Json, name: str, path: Path, *, source: str | None = None
) -> list[list[float]]:
    """The rows in the document's order. Rows and columns go by label, wherever they stand."""
    node, parents = _family(document, name)
    wanted = [*node.parents, *_headings(node)]
    table = read_table(path, source=source, expects=lambda cell: _match(cell, wanted) is not None)
    columns: dict[str, str] = {}
    for column in table.frame.columns:
        heading = _match(unnumbered(column), wanted)
        if heading in columns:
            raise table.error(f"{heading!r} heads two columns", column=column)
        if heading:
            columns[heading] = column
    if missing := [heading for heading in wanted if heading not in columns]:
        raise table.error(f"there is no column {missing[0]!r}; {name} needs {', '.join(wanted)}")

    labels = [_states(table, columns[parent.name], parent) for parent in parents]
    cells = pl.DataFrame([table.numbers(columns[heading]) for heading in _headings(node)])
    rows: dict[tuple[str, ...], list[float]] = {}
    for index, row in enumerate(cells.iter_rows()):
        label = tuple(column[index] for column in labels)
        if label in rows or None in row:
            raise table.error(
                "this row is repeated" if label in rows else "a cell is empty", row=index
            )
        rows[label] = list(row)
    order = list(product(*(parent.states for parent in parents)))
    if absent := [label for label in order if label not in rows]:
        raise table.error(f"{name} has no row for {', '.join(absent[0])}")
    return [rows[label] for label in order]


def _family(document: Json, name: str) -> tuple[Node, list[Node]]:
    nodes = {node.name: node for node in network_of(document).nodes}
    if name not in nodes:
        raise InputError(f"there is no node {name!r}")
    return nodes[name], [nodes[parent] for parent in nodes[name].parents]


def _headings(node: Node) -> list[str]:
    return [f"P({node.name} = {state})" for state in node.states]


def _states(table: Table, column: str, parent: Node) -> list[str]:
    states = []
    for index, cell in enumerate(table.frame[column].cast(pl.String).fill_null("")):
        if (state := _match(cell, parent.states)) is None:
            raise table.error(f"{parent.name} has no state {cell!r}", row=index, column=column)
        states.append(state)
    return states


def _match(cell: str, names: Sequence[str]) -> str | None:
    """A spreadsheet writes true as TRUE, and keeps the apostrophe that guards a formula."""
    plain = _plain(cell.strip().removeprefix("'"))
    return cell if cell in names else next((n for n in names if _plain(n) == plain), None)


def _plain(name: str) -> str:
    return normalize("NFKC", name).casefold()
