"""One question to a network, compiled for one pattern of evidence."""

from threading import Lock

from tewa.core.engines.bayes.order import Planner, widest, width
from tewa.core.engines.bayes.terms import Axes, Term
from tewa.core.engines.document import refuse

MAX_WIDTH = 2**22
# The entries of a table with evidence folded in: at first, and once there is much work.
QUICK_TABLE, LARGE_TABLE = 6_000, 250_000
# The search for a better order takes about this long, so it starts when as much is at stake.
SEARCH_NS = 50e6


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
        self._compiled = planner.build(tree), widest(tree)
        self._cost: float | None = planner.cost(tree)
        self._reports = 0
        self._lock = Lock()

    def for_reports(self, reports: int) -> tuple[Term, int]:
        """A term proportional to P(target, evidence), and the most entries that a row takes."""
        with self._lock:
            self._reports += reports
            if self._cost is not None and self._cost * self._reports > SEARCH_NS:
                planner = Planner(self._terms, self._target, LARGE_TABLE)
                tree = planner.search(MAX_WIDTH)
                self._compiled, self._cost = (planner.build(tree), widest(tree)), None
            return self._compiled
