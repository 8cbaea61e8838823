"""The workspace through a real server: its answers, and the way from an upload to a ranked list."""

import random
import statistics
import sys
import tempfile
import time
from collections.abc import Iterable
from functools import partial

import psutil

from benchmarks.harness import TEWA, Ratio, medians, process, seconds
from benchmarks.inputs import demo_files, exercise_files
from tests.support.installation import Installation

ASKED = 200
# The question, its query, and the most that it may cost beside the demo.
QUESTIONS = {
    "Ranking at a time": ("ranking/?at={at}", 2),
    "The page's 25 rows, with reasons": ("ranking/?at={at}&detail=true&page_size=25", 2),
    "One target's curve": ("curve/?track={track}", 2),
    "An explanation": ("explanation/?track={track}&at={at}", 2),
    "The plan view's picture": ("picture/?at={at}", None),
}


class Analyst:
    def __init__(self, installation):
        self.api = installation.api("analyst")

    def get(self, path):
        response = self.api.get(path)
        response.raise_for_status()
        return response

    def finished(self, kind, started):
        started.raise_for_status()
        path = f"/api/{kind}/{started.json()['id']}/"
        while (state := self.get(path).json())["status"] in ("queued", "running"):
            time.sleep(0.05)
        assert state["status"] == "done", state
        return state["id"]

    def upload(self, tracks, assets):
        with tracks.open("rb") as track_file, assets.open("rb") as asset_file:
            files = {"file": track_file, "assets": asset_file}
            return self.finished("scenarios", self.api.post("/api/scenarios/", files=files))

    def evaluate(self, scenario):
        """Up to the ranked list, which is kept as `ranked`."""
        started = self.api.post("/api/evaluations/", json={"scenario": scenario})
        path = f"/api/evaluations/{self.finished('evaluations', started)}/"
        self.ranked = self.get(f"{path}ranking/").json()["results"]
        return path

    def views(self, path):
        """Times and targets to ask about: each a moment at which that target is in the list."""
        chance, about = random.Random(0), self.get(path).json()
        found = []
        while len(found) < ASKED:
            at = round(chance.uniform(about["first_time"], about["last_time"]), 3)
            if listed := self.get(f"{path}ranking/?at={at}&page_size=5000").json()["results"]:
                found.append({"at": at, "track": chance.choice(listed)["track"]})
        return found

    def first_view_bytes(self, path):
        """All that the page asks for as it opens."""
        top = self.get(f"{path}ranking/?page_size=1").json()["results"][0]
        at, track = top["time"], top["track"]
        leaders = self.get(f"{path}ranking/?at={at}&page_size=5").json()["results"]
        ends = [
            f"ranking/?at={at}&detail=true&page_size=25",
            *(f"{name}/?at={at}&track={track}" for name in ("picture", "explanation", "path")),
            *(f"curve/?track={leader['track']}" for leader in leaders),
            f"events/?around={at}",
            "notes/",
        ]
        return sum(len(self.get(path + end).content) for end in ends)


def run() -> Iterable[Ratio]:
    with tempfile.TemporaryDirectory() as folder, Installation(folder) as installation:
        installation.add_users({"analyst": "analyst"})
        server = installation.serve(workers=2)
        analyst = Analyst(installation)
        demo = analyst.upload(*demo_files())
        small = analyst.evaluate(demo)
        starting = process(sys.executable, "-c", "import django, numpy, polars")
        times = medians(partial(analyst.evaluate, demo), starting)
        yield Ratio(
            "Demo evaluation, click to result",
            "starting Python with Django, numpy and polars",
            *times,
            at_most=2,
        )

        tracks, assets = exercise_files()
        command, paths = process(*TEWA, "score", tracks, "--assets", assets), []
        times = medians(
            lambda: paths.append(analyst.evaluate(analyst.upload(tracks, assets))), command
        )
        printed = command().stdout.decode().split()
        places = [printed.index(entry["track"]) for entry in analyst.ranked[:10]]
        assert places == sorted(places), "the page and the command line rank differently"
        yield Ratio(
            "1,000,000 reports × 10 assets, upload to ranked list",
            "`tewa score`",
            *times,
            at_most=2,
        )

        yield from _latencies(analyst, paths[-1], small)
        yield Ratio(
            "Data for the first view of that evaluation",
            "the budget",
            analyst.first_view_bytes(paths[-1]) / 1000,
            500,
            at_most=1,
            unit="kB",
        )

        huge = analyst.upload(*exercise_files(10_000_000))
        one = analyst.get(paths[-1]).json()["scenario"]
        times = medians(*(partial(analyst.evaluate, each) for each in (huge, one)), repeats=1)
        yield Ratio(
            "Evaluating 10,000,000 reports through workers", "1,000,000", *times, at_most=12
        )
        if sys.platform == "linux":
            most = max(map(_peak_megabytes, psutil.Process(server.pid).children(recursive=True)))
            yield Ratio(
                "A worker's memory, importing and evaluating those",
                "the budget",
                most,
                2048,
                at_most=1,
                unit="MB",
            )


def _latencies(analyst, large, small):
    views = {path: analyst.views(path) for path in (large, small)}
    for name, (query, at_most) in QUESTIONS.items():
        rounds = [
            [seconds(partial(analyst.get, path + query.format(**views[path][n]))) for path in views]
            for n in range(ASKED)
        ]
        slow = [1000 * statistics.quantiles(each, n=20)[-1] for each in zip(*rounds, strict=True)]
        yield Ratio(
            f"{name} on that evaluation, 95th percentile",
            "the demo",
            *slow,
            at_most=at_most,
            unit="ms",
        )


def _peak_megabytes(worker):
    with open(f"/proc/{worker.pid}/status") as status:  # noqa: PTH123
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024
