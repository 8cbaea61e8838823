"""The Bayesian Interchange Format, version 0.15."""

import re
from itertools import product

from tewa.core.engines.base import Json
from tewa.core.errors import InputError
from tewa.core.exchange.blocks import Block, blocks, family, names, unquoted
from tewa.core.exchange.networks import NetworkFile, numbers

_COMMENT = r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"


def read_bif(text: str) -> Json:
    network = NetworkFile()
    # Tables may come before the variables that they name.
    for block in sorted(blocks(text, _COMMENT), key=lambda each: each.keyword == "probability"):
        with block.blamed():
            if block.keyword == "variable":
                _declare(network, block)
            elif block.keyword == "probability":
                _read_table(network, block)
            elif block.keyword != "network":
                raise InputError(f"{block.keyword[:40]!r} is not a BIF block")
    return network.document()


def _declare(network: NetworkFile, block: Block) -> None:
    name, states = unquoted(block.subject), []
    for statement in block.statements:
        if found := re.match(r"type\s+discrete\s*\[\s*(\d{1,9})\s*\]\s*\{(.*)\}", statement, re.S):
            states = names(found[2], int(found[1]))
            if len(states) != int(found[1]):
                raise InputError(f"{name} declares {found[1]} states and lists {len(states)}")
    network.declare(name, states)


def _read_table(network: NetworkFile, block: Block) -> None:
    name, parents = family(block.subject)
    if " ".join(parents) in network.variables:
        parents = [" ".join(parents)]
    height, width = network.begin_table(name, parents), len(network.find(name).states)
    labels = list(product(*(network.find(parent).states for parent in parents)))
    rows: dict[tuple[str, ...], list[float]] = {}
    default = None
    for statement in block.statements:
        if statement.startswith("table"):
            cells = numbers(statement.removeprefix("table"), name)
            if len(cells) != height * width:
                raise InputError(
                    f"{name} needs {height * width} probabilities, and has {len(cells)}"
                )
            # Unlike in other formats, the node's own state changes slowest.
            rows |= {label: cells[row::height] for row, label in enumerate(labels)}
        elif statement.startswith("default"):
            default = numbers(statement.removeprefix("default"), name)
        elif statement.startswith("("):
            given, _, values = statement[1:].rpartition(")")
            label = tuple(names(given, len(parents)))
            if label in rows:
                raise InputError(f"{name} has two rows for ({given})")
            rows[label] = numbers(values, name)
        elif not statement.startswith("property"):
            raise InputError(f"{name}'s table has {statement[:40]!r}, which is not BIF")
    if strays := sorted(rows.keys() - set(labels)):
        raise InputError(f"{name} has a row for ({', '.join(strays[0])}), which no parent can be")
    if default is None and (missing := [label for label in labels if label not in rows]):
        given = ", ".join(f"{p} = {state}" for p, state in zip(parents, missing[0], strict=True))
        raise InputError(f"{name} has no row for {given}" if parents else f"{name} has no table")
    network.find(name).table = [rows.get(label, default or []) for label in labels]
