"""One question to a network, compiled for one pattern of evidence."""

from threading import Lock

from tewa.core.engines.bayes.order import Planner, widest, width
from tewa.core.engines.bayes.terms import Axes, Term
from tewa.core.engines.document import refuse

MAX_WIDTH = 2**22
# The entries of a table with evidence folded in: for a few rows, and for many.
QUICK_TABLE, LARGE_TABLE = 6_000, 250_000
# Searching for a better order takes some 25 ms, which a batch this large is taken to repay. It
# goes by the batch and not by the work so far, so that the same job always rounds the same way.
MANY_ROWS = 20_000
# Nanoseconds a report, below which there is too little to gain.
CHEAP_NS = 100


class Plan:
    def __init__(self, terms: list[Term], target: Axes) -> None:
        """Refuses a network that is too wide. No table has been built by then."""
        self._terms, self._target = terms, target
        planner = Planner(terms, target, QUICK_TABLE)
        tree = planner.greedy()
        if (entries := width(tree)) > MAX_WIDTH:
            refuse(
                f"too large to solve exactly: it needs a table of {entries:,} entries, "
                f"and the limit is {MAX_WIDTH:,}; remove some arcs or states",
                "nodes",
            )
        self._quick = planner.build(tree), widest(tree)
        self._searched = self._quick if planner.cost(tree) < CHEAP_NS else None
        self._lock = Lock()

    def for_rows(self, rows: int) -> tuple[Term, float]:
        """A term proportional to P(target, evidence), and the most entries that a row takes."""
        if rows < MANY_ROWS:
            return self._quick
        with self._lock:
            if self._searched is None:
                planner = Planner(self._terms, self._target, LARGE_TABLE)
                tree = planner.search(MAX_WIDTH)
                self._searched = planner.build(tree), widest(tree)
            return self._searched
