"""The order in which a network's factors are multiplied and its nodes summed out.

Every order gives the same answer, but one can cost twenty times another. An order is a binary
tree over the terms: a greedy one at first, improved by a search when there is work to repay it.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import reduce
from math import exp, log, prod
from random import Random

from tewa.core.engines.bayes.terms import (
    CONSTANT,
    PER_RUN,
    Axes,
    Table,
    Term,
    fold,
    is_matrix_product,
    multiply,
)

# How often a term of each level is computed, for each report.
_TIMES = (1e-5, 0.03, 1.0, 10.0)
# Measured nanoseconds: an entry of a product, of a matrix product, moved, and looked up; a call.
_PRODUCT, _MATRIX, _MOVE, _LOOK_UP, _CALL = 0.45, 0.05, 0.3, 0.6, 3.0
# Several short searches from different starts do better than one long one.
_STARTS = (1, 2, 5, 30, 100)
_MOVES, _HOT, _COLD = 2_000, 0.03, 0.002


@dataclass(frozen=True, slots=True)
class Product:
    """What the product of a set of terms is like, in whatever order it is reached."""

    members: int  # a bit for each term
    axes: Axes
    size: int
    level: int
    # The combinations of observations in it; 0 if it cannot be a table.
    codes: int


@dataclass(slots=True, eq=False)
class Tree:
    product: Product
    parts: "list[Tree]"


class Planner:
    def __init__(self, terms: list[Term], target: Axes, table_limit: int) -> None:
        self._terms, self._target, self._limit = terms, target, table_limit
        self._holders: dict[str, int] = defaultdict(int)
        for index, term in enumerate(terms):
            for name in term.axes:
                self._holders[name] |= 1 << index
        self._products: dict[int, Product] = {}
        self._costs: dict[tuple[int, int], float] = {}

    def greedy(self, delay: float = 1) -> Tree:
        """Sum out the node whose terms have the smallest product, × `delay` for each level up."""

        def urgency(trees: list[Tree]) -> float:
            return _width(*trees) * delay ** max(tree.product.level for tree in trees)

        trees = [Tree(self._leaf(index), []) for index in range(len(self._terms))]
        holding = {name: [t for t in trees if name in t.product.axes] for name in self._holders}
        widths = {name: urgency(holding[name]) for name in holding if name not in self._target}
        while widths:
            bucket = holding[min(widths, key=widths.__getitem__)]
            merged = self._merge(bucket)
            trees = [*(tree for tree in trees if tree not in bucket), merged]
            for name in _union(*bucket):
                if name not in merged.product.axes:
                    del widths[name]
                    continue
                holding[name] = [*(tree for tree in holding[name] if tree not in bucket), merged]
                if name in widths:
                    widths[name] = urgency(holding[name])
        return self._merge(trees)

    def search(self, max_width: int) -> Tree:
        """The cheapest order found. The plain greedy one must be within `max_width`."""
        random = Random(0)
        trees = [tree for tree in map(self.greedy, _STARTS) if width(tree) <= max_width]
        for tree in trees:
            self._anneal(tree, random, max_width)
        best = min(trees, key=self.cost)
        self._anneal(best, random, max_width)
        return best

    def _anneal(self, root: Tree, random: Random, max_width: int) -> None:
        """Simulated annealing, by the one move ((a b) c) → ((a c) b)."""
        joins = _joins(root)
        total = best = self.cost(root)
        kept = [(tree.product, [*tree.parts]) for tree in joins]
        for move in range(_MOVES if joins else 0):
            upper, side = random.choice(joins), random.getrandbits(1)
            lower, c = upper.parts[side], upper.parts[1 - side]
            if not lower.parts or self._folds(upper.product):
                continue
            a, b = lower.parts if random.getrandbits(1) else lower.parts[::-1]
            inner = self._times(a.product, c.product)
            change = self._cost(a.product, c.product) + self._cost(inner, b.product)
            change -= self._cost(a.product, b.product) + self._cost(lower.product, c.product)
            heat = _HOT * (_COLD / _HOT) ** (move / _MOVES)
            if change > 0 and random.random() >= exp(-log(1 + change / total) / heat):
                continue
            if max(_width(a, c), _width(Tree(inner, []), b)) > max_width:
                continue
            lower.product, lower.parts, upper.parts = inner, [a, c], [lower, b]
            total += change
            if total < best * 0.999:
                best, kept = total, [(tree.product, [*tree.parts]) for tree in joins]
        for tree, (product, parts) in zip(joins, kept, strict=True):
            tree.product, tree.parts = product, parts

    def cost(self, root: Tree) -> float:
        """Roughly, nanoseconds a report."""
        return sum(self._cost(*(part.product for part in tree.parts)) for tree in _joins(root))

    def build(self, root: Tree) -> Term:
        built: dict[Tree, Term] = {}
        for tree in reversed(_joins(root)):
            first, second = sorted((self._term(part, built) for part in tree.parts), key=_level)
            if isinstance(first, Table) and isinstance(second, Table) and self._folds(tree.product):
                built[tree] = fold(first, second, tree.product.axes)
            else:
                built[tree] = multiply(first, second, tree.product.axes)
        return self._term(root, built)

    def _term(self, tree: Tree, built: dict[Tree, Term]) -> Term:
        return built[tree] if tree.parts else self._terms[tree.product.members.bit_length() - 1]

    def _leaf(self, index: int) -> Product:
        term = self._terms[index]
        codes = prod(term.codes.values()) if isinstance(term, Table) else 0
        return Product(1 << index, term.axes, term.size, term.level, codes)

    def _times(self, first: Product, second: Product) -> Product:
        members = first.members | second.members
        if members not in self._products:
            axes = {
                name: length
                for name, length in (first.axes | second.axes).items()
                if self._holders[name] & ~members or name in self._target
            }
            level, codes = max(first.level, second.level), first.codes * second.codes
            if min(first.level, second.level) == PER_RUN < level:
                codes = 0  # One look-up cannot go by runs and by reports.
            self._products[members] = Product(members, axes, prod(axes.values()), level, codes)
        return self._products[members]

    def _folds(self, product: Product) -> bool:
        return product.codes == 1 or 0 < product.codes * product.size <= self._limit

    def _cost(self, first: Product, second: Product) -> float:
        key = (first.members, second.members)
        if key not in self._costs:
            self._costs[key] = self._estimate(*sorted((first, second), key=_level))
        return self._costs[key]

    def _estimate(self, first: Product, second: Product) -> float:
        result, entries = self._times(first, second), prod((first.axes | second.axes).values())
        if self._folds(result) and self._folds(first) and self._folds(second):
            return _TIMES[0] * entries * result.codes
        if is_matrix_product(first.level, second.level, first.axes, result.axes):
            each = _MATRIX * entries + _MOVE * (second.size + result.size)
            extra = 3 * _CALL if first.level == PER_RUN else _CALL
        else:
            each = _PRODUCT * entries + _MOVE * result.size
            extra = _LOOK_UP * first.size if first.level == PER_RUN < second.level else 0
        looked_up = (p for p in (first, second) if p.codes > 1 and self._folds(p))
        look_ups = sum(_LOOK_UP * p.size * _TIMES[p.level] + _CALL for p in looked_up)
        return each * _TIMES[result.level] + look_ups + extra + _CALL

    def _merge(self, trees: list[Tree]) -> Tree:
        """Fold tables together while they stay small; multiply the rest from the smallest up."""

        def join(first: Tree, second: Tree) -> Tree:
            return Tree(self._times(first.product, second.product), [first, second])

        groups: list[Tree] = []
        for tree in sorted(trees, key=lambda t: (not self._folds(t.product), t.product.size)):
            if groups and self._folds(self._times(groups[-1].product, tree.product)):
                groups[-1] = join(groups[-1], tree)
            else:
                groups.append(tree)
        return reduce(join, sorted(groups, key=lambda t: (t.product.level, t.product.size)))


def width(root: Tree) -> int:
    """The entries of the largest product on the way."""
    return max((_width(*tree.parts) for tree in _joins(root)), default=1)


def widest(root: Tree) -> float:
    """The entries, for each row, of the largest result on the way."""
    parts = (part.product for tree in _joins(root) for part in (tree, *tree.parts))
    sizes = (each.size * min(_TIMES[each.level], 1) for each in parts if each.level != CONSTANT)
    return max(sizes, default=1)


def _joins(root: Tree) -> list[Tree]:
    """The trees that are not single terms, each before its parts."""
    found = [root] if root.parts else []
    for tree in found:
        found.extend(part for part in tree.parts if part.parts)
    return found


def _level(each: Term | Product) -> int:
    return each.level


def _width(*trees: Tree) -> int:
    # A node of one state counts as two, since an array can only have so many axes.
    return prod(max(length, 2) for length in _union(*trees).values())


def _union(*trees: Tree) -> Axes:
    return {name: length for tree in trees for name, length in tree.product.axes.items()}
