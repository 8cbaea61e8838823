"""The order in which a network's factors are multiplied and its nodes summed out."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations
from math import prod

from tewa.core.engines.bayes.terms import Axes, Table, Term, fold, multiply

# The entries of a table with evidence folded in: it is quick to build, and stays in cache.
MAX_FOLDED = 6_000
# What an entry costs at each level. Constant work is done once, and there are several assets.
_COST = (1, 200, 2_000)
# Partners are sought among this many terms, which keeps planning quick for a node of many children.
_CANDIDATES = 8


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
        if narrowest:
            return width_of(node)
        # The product, and the sum that is left of it.
        cost = _cost(*holding[node])
        return cost + cost // next(iter(holding[node])).axes[node]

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
    """Fold tables together while they stay small, then multiply the cheapest pair each time."""
    users = Counter(name for term in terms for name in term.axes)

    def remaining(first: Term, second: Term) -> Axes:
        return {
            name: length
            for name, length in (first.axes | second.axes).items()
            if name in kept or users[name] > (name in first.axes) + (name in second.axes)
        }

    tables = [term for term in terms if isinstance(term, Table)]
    batches = [term for term in terms if not isinstance(term, Table)]
    folded: list[Table] = []
    for table in sorted(tables, key=lambda term: (term.size, term.level)):
        for index, other in reversed([*enumerate(folded)][-_CANDIDATES:]):
            if _fits(other, table, axes := remaining(other, table), may_widen=not batches):
                users.subtract(other.axes.keys() & table.axes.keys())
                folded[index] = fold(other, table, axes)
                break
        else:
            folded.append(table)

    waiting = [*folded, *batches]
    while len(waiting) > 1:
        waiting.sort(key=lambda term: (term.level, term.size))
        first, second = min(combinations(waiting[:_CANDIDATES], 2), key=lambda pair: _cost(*pair))
        waiting = [term for term in waiting if term not in (first, second)]
        waiting.append(multiply(first, second, remaining(first, second)))
        users.subtract(first.axes.keys() & second.axes.keys())
    return waiting[0]


def _fits(first: Table, second: Table, axes: Axes, *, may_widen: bool) -> bool:
    """Beside per-row terms, a wider look-up costs more than the matrix product that it saves."""
    looked_up = [table.size for table in (first, second) if table.codes]
    if not looked_up:
        return True
    size = prod(axes.values())
    small = size * prod((first.codes | second.codes).values()) <= MAX_FOLDED
    return small and (may_widen or size <= max(looked_up))


def _cost(*terms: Term) -> int:
    return prod(_union(*terms).values()) * _COST[max(term.level for term in terms)]


def _union(*terms: Term) -> Axes:
    return {name: length for term in terms for name, length in term.axes.items()}
