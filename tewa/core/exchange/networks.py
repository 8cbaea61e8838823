"""What every network format is read into, and the checks that they share."""

import re
from dataclasses import dataclass, field
from math import prod

from tewa.core.engines.base import Json
from tewa.core.errors import InputError

MAX_CELLS = 2_000_000
_ALARMING = ("true", "yes", "high", "present")


@dataclass
class Variable:
    name: str
    states: list[str]
    parents: list[str] = field(default_factory=list)
    table: list[list[float]] | None = None


class NetworkFile:
    """A network as it is being read. Each table is sized against the limit before it is built."""

    def __init__(self) -> None:
        self.variables: dict[str, Variable] = {}
        self._cells = 0

    def declare(self, name: str, states: list[str]) -> None:
        if name in self.variables:
            raise InputError(f"{name} is declared twice")
        if not states:
            raise InputError(f"{name} has no states; only discrete nodes are read")
        self.variables[name] = Variable(name, states)

    def find(self, name: str) -> Variable:
        if name not in self.variables:
            raise InputError(f"{name} is used but not declared")
        return self.variables[name]

    def begin_table(self, name: str, parents: list[str]) -> int:
        """The number of rows that the table must have."""
        variable = self.find(name)
        if variable.table is not None:
            raise InputError(f"{name} has two tables")
        variable.parents = parents
        rows = prod(len(self.find(parent).states) for parent in parents)
        self._cells += rows * len(variable.states)
        if self._cells > MAX_CELLS:
            raise InputError(f"with {name}, the tables pass the limit of {MAX_CELLS:,} cells")
        return rows

    def set_table(self, name: str, parents: list[str], cells: list[float]) -> None:
        """`cells` run through the node's own states fastest, and then the last parent's."""
        rows, width = self.begin_table(name, parents), len(self.find(name).states)
        if len(cells) != rows * width:
            raise InputError(f"{name} needs {rows * width} probabilities, and has {len(cells)}")
        self.find(name).table = [cells[i : i + width] for i in range(0, len(cells), width)]

    def document(self) -> Json:
        """No node is bound yet, and the threat node is a guess for the admin to confirm."""
        if not self.variables:
            raise InputError("there is no node in this network")
        for variable in self.variables.values():
            if variable.table is None:
                raise InputError(f"{variable.name} has no table")
        nodes = list(self.variables.values())
        threat = next((each for each in nodes if each.name.casefold() == "threat"), nodes[-1])
        state = next((s for s in threat.states if s.casefold() in _ALARMING), threat.states[0])
        return {
            "engine": "bayes",
            "threat": {"node": threat.name, "state": state},
            "nodes": [vars(each) for each in nodes],
        }


def numbers(text: str, owner: str) -> list[float]:
    """The numbers in a list, whatever brackets and commas stand between them."""
    found = []
    for word in re.findall(r"[^\s,()\[\]]+", text):
        try:
            found.append(float(word))
        except ValueError:
            raise InputError(f"{owner} has {word[:40]!r} where a number belongs") from None
    return found
