"""`liang` beside pyfuzzylite, batched at its best size, and beside scikit-fuzzy."""

import json
import subprocess
import sys
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from benchmarks.harness import WORK, Ratio, medians, seconds
from tests.core.engines.skfuzzy_peer import simulation
from tewa.core.arrays import Floats
from tewa.core.engines import load
from tewa.core.features.columns import Category, Features
from tewa.core.scoring import BLOCK_PAIRS

ROWS = 200_000
SKFUZZY_ROWS = 2_000
# Of the output range.
AGREEMENT = 0.002
PEER_ENVIRONMENT = WORK / "pyfuzzylite"


class Columns(Features):
    """Every input differs in every row, so nothing is shared between assets."""

    def __init__(self, columns: dict[str, Floats], rows: slice) -> None:
        self._columns = {name: column[np.newaxis, rows] for name, column in columns.items()}
        self.shape = next(iter(self._columns.values())).shape

    def number(self, name: str) -> Floats:
        return self._columns[name]

    def category(self, name: str) -> Category:
        raise KeyError(name)


def peer_python() -> Path:
    """pyfuzzylite is GPL and needs numpy 1, so it runs in an environment of its own."""
    python, uv = PEER_ENVIRONMENT / "bin" / "python", [sys.executable, "-m", "uv", "--quiet"]
    if not python.exists():
        subprocess.run([*uv, "venv", "--python", sys.executable, PEER_ENVIRONMENT], check=True)
    subprocess.run([*uv, "pip", "install", "--python", python, "pyfuzzylite==8.0.6"], check=True)
    return python


def run() -> Iterable[Ratio]:
    engine = load("liang")
    document, rng = engine.document, np.random.default_rng(0)
    table = np.array([rng.uniform(*variable.range, ROWS) for variable in document.inputs])
    columns = {variable.feature: row for variable, row in zip(document.inputs, table, strict=True)}

    def ours(rows: int = ROWS) -> Floats:
        blocks = (slice(at, min(at + BLOCK_PAIRS, rows)) for at in range(0, rows, BLOCK_PAIRS))
        return np.hstack([engine.score(Columns(columns, block)).threat[0] for block in blocks])

    exchange = WORK / "mamdani.npz"
    WORK.mkdir(exist_ok=True)
    np.savez(exchange, document=document.model_dump_json(), inputs=table.T, expected=ours())
    script = Path(__file__).with_name("_pyfuzzylite.py")
    command = [peer_python(), "-P", script, exchange, str(AGREEMENT)]
    best = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    beside = f"pyfuzzylite, batches of {best['batch']:,}, centroid on {best['resolution']} points"
    work = "Mamdani, `liang`, {:,} rows"
    yield Ratio(work.format(ROWS), beside, medians(ours)[0], best["seconds"], at_least=5)

    peer = simulation(document, points=101)
    peer.inputs({v.name: columns[v.feature][:SKFUZZY_ROWS] for v in document.inputs})
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        theirs = seconds(peer.compute)
    np.testing.assert_allclose(
        peer.output[document.output.name], ours(SKFUZZY_ROWS), atol=AGREEMENT
    )
    (own,) = medians(lambda: ours(SKFUZZY_ROWS))
    yield Ratio(work.format(SKFUZZY_ROWS), "scikit-fuzzy, one batch", own, theirs, at_least=0)
