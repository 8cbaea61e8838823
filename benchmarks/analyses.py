"""What reads all of an evaluation's scores, through a real server, beside a script.

The scripts start from the exported scores, and do only the central part of each job.
"""

import io
import tempfile
from collections.abc import Iterable
from functools import partial
from itertools import combinations, permutations
from math import isclose
from pathlib import Path

import polars as pl
from scipy.stats import bootstrap, kendalltau, mannwhitneyu

from benchmarks._analyst import Analyst
from benchmarks.harness import Ratio, medians
from benchmarks.inputs import exercise_files
from tests.support.installation import Installation

SLUGS = ("standard", "liang", "liebhaber")
SMALL, LARGE = 10_000, 1_000_000
_medians = partial(medians, repeats=3)


def run() -> Iterable[Ratio]:
    with tempfile.TemporaryDirectory() as folder, Installation(folder) as installation:
        analyst = Analyst(installation)
        for reports in (SMALL, LARGE):
            tracks, assets = exercise_files(reports)
            path = analyst.evaluate(analyst.upload(tracks, assets), knowledge_bases=SLUGS)
            exported = Path(folder) / "scores.parquet"
            exported.write_bytes(analyst.get(f"{path}export/scores/?format=parquet").content)
            truth = pl.read_csv(tracks, columns=["track", "truth"]).unique("track").drop_nulls()
            found = [
                *_first_views(analyst, path, exported, truth),
                *_exports(analyst, path, exported),
            ]
            if reports == SMALL:
                found.append(_sheet(analyst, path, exported))
            for work, beside, times in found:
                yield Ratio(f"{work}, {reports:,} reports × 10 assets", beside, *times)


def _first_views(analyst, path, exported, truth):
    # The server keeps what it has worked out for a choice, so each view makes another.
    orders, ours, theirs = permutations(SLUGS), {}, {}

    def view(name):
        ours[name] = analyst.get(f"{path}{name}/?method={'&method='.join(next(orders))}").json()

    def peaks():
        return pl.scan_parquet(exported).group_by("track").agg(pl.max(*SLUGS)).collect()

    def compare():
        found = peaks()
        pairs = combinations(SLUGS, 2)
        theirs["tau"] = [kendalltau(found[a], found[b]).statistic for a, b in pairs]

    def judge():
        found = peaks().join(truth, "track")
        for slug in SLUGS:
            groups = [found.filter(truth=each)[slug].cast(float).to_numpy() for each in (1, 0)]
            theirs[slug] = _auc(*groups)
            bootstrap(groups, _auc, n_resamples=500, method="percentile")

    times = _medians(partial(view, "comparison"), compare)
    taus = sorted(each["tau"] for each in ours["comparison"]["agreement"])
    assert all(map(isclose, taus, sorted(theirs["tau"])))
    yield "First comparison of 3 methods", "polars and scipy: τ of the peaks", times

    times = _medians(partial(view, "quality"), judge)
    for each in ours["quality"]["results"]:
        assert isclose(each["measures"]["auc"]["value"], theirs[each["method"]["slug"]])
    yield "First view of their quality", "polars and scipy: one of ten measures, AUC", times

    others = iter(SLUGS)
    times = _medians(lambda: analyst.get(f"{path}events/?kb={next(others)}"), peaks)
    yield "First view of the events", "polars: the peaks", times


def _auc(attackers, harmless, axis=-1):
    wins = mannwhitneyu(attackers, harmless, axis=axis, method="asymptotic").statistic
    return wins / attackers.shape[axis] / harmless.shape[axis]


def _exports(analyst, path, exported):
    def take(end):
        with analyst.api.get(f"{path}export/{end}", stream=True) as response:
            response.raise_for_status()
            return sum(map(len, response.iter_content(2**20)))

    scores, copy = pl.read_parquet(exported), exported.with_name("copy")
    writers = {"csv": scores.write_csv, "parquet": partial(scores.write_parquet, compression="lz4")}
    for kind, write in writers.items():
        times = _medians(partial(take, f"scores/?format={kind}"), partial(write, copy))
        yield f"Downloading the scores as {kind}", "polars writing them from memory", times


def _sheet(analyst, path, exported):
    files = []

    def take():
        job = analyst.finished("jobs", analyst.api.post(f"{path}sheets/", json={}))
        files.append(analyst.get(f"{path}sheets/{job}/").content)

    scores = pl.read_parquet(exported)
    times = medians(take, partial(scores.write_excel, io.BytesIO()), repeats=1)
    assert pl.read_excel(files[0]).shape == scores.shape
    return "The scores as xlsx, through a worker", "polars writing them from memory", times
