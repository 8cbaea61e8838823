"""Doddington profiles of a 517 × 517 matrix, beside a process that only reads the file."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import roc_curve

from benchmarks.harness import TEWA, WORK, Ratio, kept, medians, process
from tests.reference import REFERENCE
from tewa.core.biometrics.rates import equal_error
from tewa.core.biometrics.read import read_scores
from tewa.core.biometrics.summary import sorted_scores

SUBJECTS = 517
NIST = REFERENCE / "scores" / "scores_bssr1_face_c_matrix.csv"


def write_matrix(path: Path) -> None:
    random = np.random.default_rng(0)
    own = random.normal(0, 0.01, SUBJECTS)
    scores = random.normal(0.53 + own + own[:, None] + 0.2 * np.eye(SUBJECTS), 0.04).round(5)
    ids = [f"s{number}" for number in range(SUBJECTS)]
    pl.DataFrame({"id": ids, **dict(zip(ids, scores, strict=True))}).write_csv(path)


def matrix_file() -> tuple[Path, str]:
    """NIST's file where it lies beside the checkout, and else a simulated one of its size."""
    path = NIST if NIST.exists() else kept("matrix.csv", write_matrix)
    return path, f"267,289 {'NIST BSSR1' if path == NIST else 'simulated'} scores"


def run() -> Iterable[Ratio]:
    path, name = matrix_file()
    ours, read = medians(
        process(*TEWA, "profile", path, "--out", WORK / "profiles.csv"),
        process(TEWA[0], "-c", "import numpy, polars, sys; polars.read_csv(sys.argv[1])", path),
    )
    assert len(pl.read_csv(WORK / "profiles.csv")) == SUBJECTS
    yield Ratio(f"`tewa profile`, {name}", "only reading them", ours, read)

    scores = read_scores(path)

    def by_sklearn() -> float:
        false, true, _ = roc_curve(scores.genuine, scores.similarity, drop_intermediate=False)
        closest = np.abs(false - (1 - true)).argmin()
        return (false[closest] + 1 - true[closest]) / 2

    def by_us() -> float:
        return equal_error(*sorted_scores(scores))[0]

    assert abs(by_us() - by_sklearn()) < 1e-9
    ours, peer = medians(by_us, by_sklearn)
    yield Ratio(f"Equal error rate, {name}", "sklearn's roc_curve", ours, peer, at_least=2)
