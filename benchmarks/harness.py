"""Timing, and the ratios that benchmarks report."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

# Generated inputs and the peers' environments, kept between runs.
WORK = Path(__file__).parent / ".work"
TEWA = [sys.executable, "-m", "tewa"]


@dataclass(frozen=True)
class Ratio:
    """Two measurements from one run.

    With `at_least`, the figure is peer / ours: how many times as fast we are. Otherwise it is
    ours / peer: how many times the cost, to be `at_most` a bound if there is one.
    """

    work: str
    beside: str
    ours: float
    peer: float
    at_least: float | None = None
    at_most: float | None = None
    unit: str = "s"

    @property
    def figure(self) -> float:
        return self.ours / self.peer if self.at_least is None else self.peer / self.ours

    @property
    def met(self) -> bool:
        if self.at_least is not None:
            return self.figure >= self.at_least
        return self.at_most is None or self.figure <= self.at_most


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(*works: Callable[[], object], repeats: int = 5) -> list[float]:
    """The median time of each piece of work. They take turns, so that noise falls on all alike."""
    rounds = [[seconds(work) for work in works] for _ in range(repeats)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def process(*command: str | Path) -> Callable[[], subprocess.CompletedProcess[bytes]]:
    """Work for `medians`: a fresh process, from start to exit."""
    return lambda: subprocess.run(command, check=True, capture_output=True)


def peak_megabytes(command: Sequence[str | Path]) -> float:
    """The most memory that a fresh process held."""
    # A child's figure starts at its parent's size, so a small process stands between.
    measure = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    done = subprocess.run(
        [sys.executable, "-c", measure, *map(os.fspath, command)], check=True, capture_output=True
    )
    return int(done.stdout) / (2**20 if sys.platform == "darwin" else 2**10)


def kept(name: str, write: Callable[[Path], object]) -> Path:
    """A generated input, written on first use."""
    path = WORK / name
    if not path.exists():
        WORK.mkdir(exist_ok=True)
        partial = path.with_name(f"partial-{os.getpid()}-{name}")
        write(partial)
        partial.rename(path)
    return path
