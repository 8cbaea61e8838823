"""A Bayesian network for other tools. Bindings, checks and the stabiliser have no place there."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import product
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tewa.core.engines import compile_document
from tewa.core.engines.base import Json
from tewa.core.engines.bayes.document import BayesDocument
from tewa.core.errors import InputError
from tewa.core.exchange.networks import Variable

_BIF_KEYWORDS = ("network", "variable", "probability", "property", "table", "default", "type")


@dataclass(frozen=True)
class Exported:
    text: str
    # A sentence for each name that the format could not hold.
    renamed: list[str]


def write_bif(document: Json) -> Exported:
    nodes, renamed = _variables(document, _bif_name)
    lines = [f"network {_bif_name(document['slug'])} {{", "}"]
    for node in nodes.values():
        states = f"[ {len(node.states)} ] {{ {', '.join(node.states)} }}"
        lines += [f"variable {node.name} {{", f"  type discrete {states};", "}"]
    for node in nodes.values():
        given = f" | {', '.join(node.parents)}" if node.parents else ""
        lines.append(f"probability ( {node.name}{given} ) {{")
        labels = product(*(nodes[parent].states for parent in node.parents))
        for label, row in zip(labels, node.table or [], strict=True):
            heading = f"({', '.join(label)})" if label else "table"
            lines.append(f"  {heading} {', '.join(map(repr, row))};")
        lines.append("}")
    return Exported("\n".join(lines) + "\n", renamed)


def write_xdsl(document: Json) -> Exported:
    nodes, renamed = _variables(document, _genie_name)
    name = _genie_name(document["slug"])
    root = Element("smile", version="1.0", id=name, numsamples="10000")
    tables = SubElement(root, "nodes")
    drawing = SubElement(SubElement(root, "extensions"), "genie", version="1.0", name=name)
    depths: dict[str, int] = {}
    for node in nodes.values():
        table = SubElement(tables, "cpt", id=node.name)
        for state in node.states:
            SubElement(table, "state", id=state)
        if node.parents:
            SubElement(table, "parents").text = " ".join(node.parents)
        cells = (repr(cell) for row in node.table or [] for cell in row)
        SubElement(table, "probabilities").text = " ".join(cells)

        depth = max((depths[parent] + 1 for parent in node.parents), default=0)
        left, top = 30 + 150 * list(depths.values()).count(depth), 30 + 110 * depth
        depths[node.name] = depth
        shape = SubElement(drawing, "node", id=node.name)
        SubElement(shape, "name").text = node.name
        SubElement(shape, "interior", color="e5f6f7")
        SubElement(shape, "outline", color="000080")
        SubElement(shape, "font", color="000000", name="Arial", size="8")
        SubElement(shape, "position").text = f"{left} {top} {left + 120} {top + 50}"
    indent(root)
    return Exported(tostring(root, "utf-8", xml_declaration=True).decode() + "\n", renamed)


def to_pgmpy(document: Json) -> Any:
    """The network as a `DiscreteBayesianNetwork`, with every name as it is."""
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork

    nodes, _ = _variables(document, str)
    model = DiscreteBayesianNetwork()
    model.add_nodes_from(nodes)
    for node in nodes.values():
        model.add_edges_from((parent, node.name) for parent in node.parents)
        states = {name: nodes[name].states for name in [node.name, *node.parents]}
        columns = list(zip(*node.table or [], strict=True))
        sizes = [len(states[parent]) for parent in node.parents]
        model.add_cpds(
            TabularCPD(node.name, len(node.states), columns, node.parents, sizes, states)
        )
    return model


def network_of(document: Json) -> BayesDocument:
    network = compile_document(document).document
    if not isinstance(network, BayesDocument):
        raise InputError("only a Bayesian network can be exchanged in this format")
    return network


def _variables(
    document: Json, legal: Callable[[str], str]
) -> tuple[dict[str, Variable], list[str]]:
    """The nodes under legal names, parents first, with rows that sum to 1; and what was renamed."""
    nodes = {node.name: node for node in network_of(document).nodes}
    names = _legal_names(list(nodes), legal)
    renamed = [f"The node {old} is {new}." for old, new in names.items() if old != new]
    variables = {}
    for name in TopologicalSorter({n: node.parents for n, node in nodes.items()}).static_order():
        node = nodes[name]
        states = _legal_names(node.states, legal)
        renamed += [f"{name}'s state {old} is {new}." for old, new in states.items() if old != new]
        table = [
            row if abs(sum(row) - 1) < 1e-12 else [p / sum(row) for p in row] for row in node.table
        ]
        parents = [names[parent] for parent in node.parents]
        variables[names[name]] = Variable(names[name], list(states.values()), parents, table)
    return variables, renamed


def _legal_names(names: list[str], legal: Callable[[str], str]) -> dict[str, str]:
    taken, found = set(names), {}
    for name in names:
        candidate = legal(name)
        while candidate != name and candidate in taken:
            candidate += "_"
        taken.add(candidate)
        found[name] = candidate
    return found


def _bif_name(name: str) -> str:
    name = re.sub(r"[^\w.-]+", "_", name)
    return f"{name}_" if name in _BIF_KEYWORDS else name


def _genie_name(name: str) -> str:
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    name = re.sub(r"\W+", "_", "".join(letters), flags=re.ASCII)
    return name if name[:1].isalpha() else f"s{name}"
