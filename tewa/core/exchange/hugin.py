"""Hugin's NET language, for discrete chance nodes with tables."""

from itertools import pairwise

from tewa.core.engines.base import Json
from tewa.core.errors import InputError
from tewa.core.exchange.blocks import Block, blocks, family, names
from tewa.core.exchange.networks import NetworkFile, numbers

_OTHER_NODES = ("continuous", "discrete", "decision", "utility", "function")


def read_net(text: str) -> Json:
    network = NetworkFile()
    for block in sorted(blocks(text, r"%[^\n]*"), key=lambda each: each.keyword == "potential"):
        with block.blamed():
            *kind, name = [block.keyword, *block.subject.split()]
            if block.keyword == "potential":
                _read_potential(network, block)
            elif kind in (["node"], ["discrete", "node"]):
                network.declare(name, _states(_attributes(block)))
            elif block.keyword in _OTHER_NODES:
                cause = f"{name} is a {' '.join(kind)}; only discrete chance nodes are read"
                raise InputError(cause)
            elif block.keyword != "net":
                raise InputError(f"{block.keyword[:40]!r} does not begin a node or a potential")
    return network.document()


def _attributes(block: Block) -> dict[str, str]:
    pairs = (statement.partition("=") for statement in block.statements)
    return {key.strip(): value.strip() for key, _, value in pairs}


def _states(attributes: dict[str, str]) -> list[str]:
    labels = names(attributes.get("states", "")[1:-1])
    values = attributes.get("state_values", "")[1:-1].split()
    # Numbered and interval nodes may leave their labels empty.
    if len(values) == len(labels) + 1:
        values = [f"{low} - {high}" for low, high in pairwise(values)]
    return values if values and not all(labels) else labels


def _read_potential(network: NetworkFile, block: Block) -> None:
    name, parents = family(block.subject)
    attributes = _attributes(block)
    if "data" not in attributes:
        raise InputError(f"{name} has no table of numbers; expressions are not read")
    network.set_table(name, parents, numbers(attributes["data"], name))
