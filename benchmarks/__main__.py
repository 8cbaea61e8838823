"""`python -m benchmarks [NAME...]` prints a Markdown table of ratios."""

import compileall
import pkgutil
import sys
from importlib import import_module

import benchmarks
from benchmarks.harness import Ratio
from tewa.paths import RESOURCES


def row(ratio: Ratio) -> str:
    kind = "the cost" if ratio.at_least is None else "as fast"
    goal = ""
    if ratio.at_least or ratio.at_most:
        goal = f"≥ {ratio.at_least:,g}" if ratio.at_least else f"≤ {ratio.at_most:g}"
    figure = f"{ratio.figure:,.0f}" if ratio.figure >= 100 else f"{ratio.figure:.2f}"
    cells = [
        ratio.work,
        ratio.beside,
        *(f"{float(f'{each:.3g}'):,g} {ratio.unit}" for each in (ratio.ours, ratio.peer)),
        f"{figure}× {kind}",
        goal + ("" if ratio.met else " **missed**"),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    everything = [m.name for m in pkgutil.iter_modules(benchmarks.__path__) if m.name[0] != "_"]
    if unknown := set(sys.argv[1:]) - set(everything):
        sys.exit(f"no such benchmark: {', '.join(unknown)}")
    # Or, where Python may not write bytecode, every start would compile the source again.
    compileall.compile_dir(RESOURCES / "tewa", quiet=1)
    print("| Work | Beside | Ours | Theirs | Ratio | Goal |\n|---|---|---|---|---|---|")
    for name in sys.argv[1:] or everything:
        for ratio in getattr(import_module(f"benchmarks.{name}"), "run", tuple)():
            print(row(ratio), flush=True)


main()
