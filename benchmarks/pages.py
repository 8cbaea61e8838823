"""The workspace through a real server: its answers, and the way from an upload to a ranked list."""

import random
import statistics
import sys
import tempfile
from collections.abc import Iterable
from functools import partial

import psutil

from benchmarks._analyst import Analyst
from benchmarks.harness import TEWA, Ratio, medians, process, seconds
from benchmarks.inputs import demo_files, exercise_files
from tests.support.installation import Installation

# The address, how often it is asked, and the most that it may cost beside the demo.
QUESTIONS = {
    "Ranking at a time": ("{api}ranking/?at={at}", 200, 2),
    "The list or heat map, 25 rows with reasons": (
        "{api}ranking/?at={at}&detail=true&page_size=25",
        200,
        2,
    ),
    "One target's curve": ("{api}curve/?track={track}", 200, 2),
    "An explanation": ("{api}explanation/?track={track}&at={at}", 200, 2),
    "The plan view's picture": ("{api}picture/?at={at}", 60, None),
    "What changed": ("{api}change/?track={track}&at={at}", 60, None),
    "What if a cue": ("{api}what-if/?track={track}&at={at}&identity=hostile", 60, None),
    "What if the climate": ("{api}what-if/?track={track}&at={at}&climate=calm", 20, None),
    "Events": ("{api}events/?around={at}", 60, None),
    "The HTML report": ("{api}report/?at={at}", 20, None),
    "The workspace's page": ("{page}?t={at}", 60, None),
    "The comparison page": ("{page}compare/?method=standard&method=standard.raw&at={at}", 20, None),
    "The scenario's page": ("/scenarios/{scenario}/", 60, None),
    "The scenario's table of targets": ("/scenarios/{scenario}/targets/", 20, None),
    "The scenario's plan view": ("/api/scenarios/{scenario}/preview/", 20, None),
}


def run() -> Iterable[Ratio]:
    with tempfile.TemporaryDirectory() as folder, Installation(folder) as installation:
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
            _first_view_bytes(analyst, paths[-1]) / 1000,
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
            workers = psutil.Process(analyst.server.pid).children(recursive=True)
            most = max(map(_peak_megabytes, workers))
            yield Ratio(
                "A worker's memory, importing and evaluating those",
                "the budget",
                most,
                2000,
                at_most=1,
                unit="MB",
            )


def _latencies(analyst, large, small):
    views = list(zip(_views(analyst, large), _views(analyst, small), strict=True))
    for name, (address, count, at_most) in QUESTIONS.items():
        # What is worked out once for an evaluation has its own rows, in `analyses`.
        _, *rounds = (
            [seconds(partial(analyst.get, address.format(**view))) for view in pair]
            for pair in [views[-1], *views[:count]]
        )
        slow = [1000 * statistics.quantiles(each, n=20)[-1] for each in zip(*rounds, strict=True)]
        yield Ratio(
            f"{name} on that evaluation, 95th percentile",
            "the demo",
            *slow,
            at_most=at_most,
            unit="ms",
        )


def _views(analyst, path):
    """Times and targets to ask about: each a moment at which that target is in the list."""
    chance, about = random.Random(0), analyst.get(path).json()
    places = {"api": path, "page": path.removeprefix("/api"), "scenario": about["scenario"]}
    found = []
    while len(found) < max(count for _, count, _ in QUESTIONS.values()):
        at = round(chance.uniform(about["first_time"], about["last_time"]), 3)
        if listed := analyst.get(f"{path}ranking/?at={at}&page_size=5000").json()["results"]:
            found.append({**places, "at": at, "track": chance.choice(listed)["track"]})
    return found


def _first_view_bytes(analyst, path):
    """All that the page asks for as it opens."""
    top = analyst.get(f"{path}ranking/?page_size=1").json()["results"][0]
    at, track = top["time"], top["track"]
    leaders = analyst.get(f"{path}ranking/?at={at}&page_size=5").json()["results"]
    ends = [
        f"ranking/?at={at}&detail=true&page_size=25",
        *(f"{name}/?at={at}&track={track}" for name in ("picture", "explanation", "path")),
        *(f"curve/?track={leader['track']}" for leader in leaders),
        f"events/?around={at}",
        "notes/",
    ]
    return sum(len(analyst.get(path + end).content) for end in ends)


def _peak_megabytes(worker):
    with open(f"/proc/{worker.pid}/status") as status:  # noqa: PTH123
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024
