"""The order in which a network's factors are multiplied and its nodes summed out."""

from collections import defaultdict
from dataclasses import dataclass
from math import prod

from tewa.core.engines.bayes.terms import Axes, Table, Term, fold, multiply

# The entries of a table with evidence folded in: it is quick to build, and stays in cache.
MAX_FOLDED = 6_000
# What an entry costs at each level. Constant work is done once, and there are several assets.
_COST = (1, 200, 2_000)


@dataclass(frozen=True)
class Plan:
    # Proportional, in each row, to the joint probability of the target's states and the evidence.
    result: Term
    # The entries of the largest product on the way.
    width: int


def plan(terms: list[Term], target: Axes, *, narrowest: bool = False) -> Plan:
    """Greedily take the node that is cheapest to sum out, or that has the `narrowest` product."""
    # Dictionaries stand in for sets, to keep the order and so the rounding the same in every run.
    holding: dict[str, dict[Term, None]] = defaultdict(dict)
    alive = dict.fromkeys(terms)
    for term in terms:
        for node in term.axes:
            holding[node][term] = None

    def width_of(node: str) -> int:
        return prod(max(length, 2) for length in _union(*holding[node]).values())

    def cost_of(node: str) -> int:
        return width_of(node) * (1 if narrowest else _COST[max(t.level for t in holding[node])])

    costs = {node: cost_of(node) for node in holding if node not in target}
    width = 1
    while costs:
        node = min(costs, key=costs.__getitem__)
        width = max(width, width_of(node))
        bucket = list(holding[node])
        involved = _union(*bucket)
        for term in bucket:
            del alive[term]
            for name in term.axes:
                del holding[name][term]
        merged = _merge(bucket, {n: k for n, k in involved.items() if holding[n] or n in target})
        alive[merged] = None
        for name in involved:
            if name in merged.axes:
                holding[name][merged] = None
            if name in merged.axes and name in costs:
                costs[name] = cost_of(name)
            else:
                costs.pop(name, None)
    return Plan(_merge(list(alive), target), width)


def _merge(terms: list[Term], kept: Axes) -> Term:
    """Fold tables together while they stay small, then multiply from the cheapest term up."""
    waiting = sorted(terms, key=lambda term: (term.level, term.size))
    users: dict[str, int] = defaultdict(int)
    for term in waiting:
        for name in term.axes:
            users[name] += 1

    def remaining(first: Term, second: Term) -> Axes:
        own = {name: (name in first.axes) + (name in second.axes) for name in _union(first, second)}
        return {n: k for n, k in _union(first, second).items() if n in kept or users[n] > own[n]}

    def count(first: Term, second: Term) -> None:
        for name in first.axes.keys() & second.axes.keys():
            users[name] -= 1

    tables: list[Table] = []
    for table in (term for term in waiting if isinstance(term, Table)):
        if tables and _fits(tables[-1], table, axes := remaining(tables[-1], table)):
            count(tables[-1], table)
            tables[-1] = fold(tables[-1], table, axes)
        else:
            tables.append(table)

    batches = (term for term in waiting if not isinstance(term, Table))
    merged, *others = sorted([*tables, *batches], key=lambda term: (term.level, term.size))
    for term in others:
        axes = remaining(merged, term)
        count(merged, term)
        merged = multiply(merged, term, axes)
    return merged


def _fits(first: Table, second: Table, axes: Axes) -> bool:
    codes = prod((first.codes | second.codes).values())
    return codes == 1 or codes * prod(axes.values()) <= MAX_FOLDED


def _union(*terms: Term) -> Axes:
    return {name: length for term in terms for name, length in term.axes.items()}
