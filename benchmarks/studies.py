"""The studies through a real server, from upload to result page, beside the command line."""

import json
from collections.abc import Iterable
from io import BytesIO

import polars as pl
from polars.testing import assert_frame_equal

from benchmarks._analyst import Analyst
from benchmarks.harness import TEWA, WORK, Ratio, kept, medians, process
from benchmarks.learning import ROWS, table
from benchmarks.profiles import matrix_file
from benchmarks.setups import installation
from tests.core.biometrics.making import gallery


def run() -> Iterable[Ratio]:
    small = kept("labelled-2000.csv", lambda path: table(2_000, 2).write_csv(path))
    large = kept("labelled.csv", lambda path: table(ROWS, 0).write_csv(path))
    few = kept("gallery.csv", lambda path: gallery(subjects=50, planted=3).write_csv(path))
    with installation("embedded") as tewa:
        analyst = Analyst(tewa)
        yield from _rules(analyst, small, "2,000 × 20", repeats=3)
        yield from _rules(analyst, large, "1,000,000 × 20", repeats=1)
        yield _profile(analyst, few, "2,000 scores")
        yield _profile(analyst, *matrix_file())


def _submit(analyst, kind, to, path, /, **settings):
    """Gives the address in the API of what it made, once its page has been shown."""
    with path.open("rb") as file:
        started = analyst.api.post(to, settings, files={"file": file})
    made = f"/api/{kind}/{analyst.finished(kind, started)}/"
    analyst.get(started.json()["url"])
    return made


def _study(analyst, path, **settings):
    return _submit(analyst, "studies", "/api/studies/", path, **settings)


def _rules(analyst, path, size, repeats):
    rules, predicted, made = WORK / "rules.json", WORK / "predicted.parquet", []

    def learn():
        made.append(_study(analyst, path, kind="rules", label="y", positive="1"))

    def predict():
        made.append(_submit(analyst, "predictions", f"{study}predict/", path))

    # A stored study is always cross-validated.
    options = ["--label", "y", "--positive", "1", "--validate", "--out", rules]
    times = medians(learn, process(*TEWA, "learn", path, *options), repeats=repeats)
    study = made[-1]
    assert analyst.get(f"{study}export/").json()["rules"] == json.loads(rules.read_text())["rules"]
    yield Ratio(f"Rules from {size}, upload to page", "`tewa learn --validate`", *times, at_most=2)

    command = process(*TEWA, "predict", rules, path, "--out", predicted)
    times = medians(predict, command, repeats=repeats)
    _assert_same(analyst, made[-1], predicted)
    beside = "`tewa predict`, which keeps none of the table's columns"
    yield Ratio(f"Predictions for {size}, upload to page", beside, *times, at_most=2)


def _profile(analyst, path, size):
    subjects, made = WORK / "profiles.parquet", []
    times = medians(
        lambda: made.append(_study(analyst, path, kind="profile")),
        process(*TEWA, "profile", path, "--out", subjects),
        repeats=3,
    )
    _assert_same(analyst, made[-1], subjects)
    return Ratio(f"Profile of {size}, upload to page", "`tewa profile`", *times, at_most=2)


def _assert_same(analyst, made, written):
    theirs = pl.read_parquet(written)
    download = BytesIO(analyst.get(f"{made}export/?format=parquet").content)
    assert_frame_equal(pl.read_parquet(download, columns=theirs.columns), theirs)
