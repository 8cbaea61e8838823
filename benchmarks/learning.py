"""Rule learning on 1,000,000 rows × 20 attributes, beside sklearn's depth-4 entropy tree."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.tree import DecisionTreeClassifier

from benchmarks.harness import TEWA, WORK, Ratio, kept, medians, peak_megabytes, process
from tewa.core.engines import compile_document
from tewa.core.learning.columns import survey
from tewa.core.learning.document import document_of
from tewa.core.learning.learner import learn
from tewa.core.learning.predict import predict
from tewa.core.learning.tables import Choice, dataset_of
from tewa.core.tables import Table

ROWS, COLUMNS = 1_000_000, 20
PEER = "sklearn's depth-4 entropy tree"


def table(rows: int, seed: int) -> pl.DataFrame:
    """A smooth boundary with an interaction, so that the list runs to its full length."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(COLUMNS, rows)).round(6)
    odds = np.exp(1.5 * x[0] - x[1] + x[2] * x[3] + 0.5 * x[4])
    outcome = (random.random(rows) < odds / (1 + odds)).astype(np.int8)
    return pl.DataFrame({**{f"x{at}": column for at, column in enumerate(x)}, "y": outcome})


def run() -> Iterable[Ratio]:
    rows, unseen = table(ROWS, 0), table(100_000, 1)
    matrix, outcome = rows.drop("y").to_numpy(), rows["y"].to_numpy()
    tree = DecisionTreeClassifier(criterion="entropy", max_depth=4, random_state=0)
    documents = {}

    def ours(as_published: bool) -> None:
        given = Table.of(rows)
        data, _ = dataset_of(given, survey(given), Choice("y", "1"))
        documents[as_published] = document_of(
            learn(data, as_published=as_published), data, name="x"
        )

    default, published, peer = medians(
        lambda: ours(False), lambda: ours(True), lambda: tree.fit(matrix, outcome), repeats=1
    )
    scored = predict(compile_document(documents[False]), Table.of(unseen))
    accuracy = ((scored["probability"] >= 0.5) == (unseen["y"] == 1)).mean()
    assert accuracy >= tree.score(unseen.drop("y").to_numpy(), unseen["y"].to_numpy())
    yield Ratio("Learn rules and their margins, 1,000,000 × 20", PEER, default, peer, at_least=4)
    yield Ratio("Learn rules as published, 1,000,000 × 20", PEER, published, peer, at_least=4)
    yield from _commands(kept("labelled.csv", rows.write_csv), peer)


def _commands(path: Path, fitting: float) -> Iterable[Ratio]:
    rules = WORK / "rules.json"
    learning = [*TEWA, "learn", path, "--label", "y", "--positive", "1", "--out", rules]
    learned, predicted, read = medians(
        process(*learning),
        process(*TEWA, "predict", rules, path, "--out", WORK / "predicted.csv"),
        process(TEWA[0], "-c", "import polars, sys; polars.read_csv(sys.argv[1])", path),
        repeats=3,
    )
    work = "`tewa learn`, 1,000,000 × 20 in CSV"
    yield Ratio(work, f"reading it, then {PEER}", learned, read + fitting, at_least=4)
    yield Ratio(work, "1 GB of memory", peak_megabytes(learning), 1000, at_most=1, unit="MB")
    yield Ratio("`tewa predict`, 1,000,000 × 20 in CSV", "only reading it", predicted, read)
