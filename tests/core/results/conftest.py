from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

from tewa.core.engines import load
from tewa.core.features.maneuvers import with_maneuvers
from tewa.core.results.store import Results
from tewa.core.results.writing import write_scores
from tewa.core.scoring import score, split
from tewa.core.tracks.base import Asset, Tracks

SLUGS = ("standard", "johansson-falkman", "mei-bayes", "benavoli")
ASSETS = [
    Asset("Port", x_m=0, y_m=0, priority=0.5),
    Asset("Plant", x_m=30_000, y_m=10_000),
    Asset("Depot", x_m=-20_000, y_m=-25_000),
]


def wandering(seed, count):
    """Targets with uneven clocks, gaps, and cues that come and go."""
    random = np.random.default_rng(seed)
    frames = []
    for number in random.permutation(count):
        size = int(random.integers(1, 60))
        steps = random.choice([2.0, 5.0, 10.0, 200.0], size, p=[0.3, 0.4, 0.27, 0.03])
        course = (random.uniform(0, 360) + np.cumsum(random.normal(0, 15, size))) % 360
        speed = random.uniform(80, 400)
        kind = random.choice(["fighter", "missile", "airliner", "fighter:0.3|bomber:0.7", ""])
        columns = {
            "track": f"T{number}",
            "time": random.integers(0, 200) + np.cumsum(steps),
            "x_m": random.uniform(-6e4, 6e4) + np.cumsum(5 * speed * np.sin(np.radians(course))),
            "y_m": random.uniform(-6e4, 6e4) + np.cumsum(5 * speed * np.cos(np.radians(course))),
            "altitude_m": random.uniform(100, 9000),
            "speed_mps": speed,
            "course_deg": course,
            "climb_mps": 0.0,
            "label": f"Call {number}",
            "type": pl.Series([str(kind) or None] * size, dtype=pl.String),
            "jamming": pl.Series(
                [[None, False, True][n] for n in random.integers(0, 3, size)], dtype=pl.Boolean
            ),
            "fire_control_radar": np.arange(size) > random.integers(0, 90),
        }
        frames.append(pl.DataFrame(columns))
    return with_maneuvers(Tracks(pl.concat(frames)))


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    """The same tracks scored into three files, and scored in memory."""
    tracks, folder = wandering(3, 30), tmp_path_factory.mktemp("scores")
    engines = {slug: load(slug) for slug in SLUGS}
    paths = []
    for number, part in enumerate(split(tracks, tracks.reports.height // 3 + 1)):
        paths.append(folder / f"{number}.scores")
        with paths[-1].open("wb") as file:
            write_scores(file, part, ASSETS, engines, climate="tense")

    def scored(tracks=tracks, climate="tense"):
        (piece,) = score(tracks, ASSETS, engines, climate=climate, features=["tbh_s", "distance_m"])
        return piece.columns

    return SimpleNamespace(
        tracks=tracks,
        reports=tracks.reports,
        assets=ASSETS,
        engines=engines,
        paths=paths,
        results=Results(paths),
        columns=scored(),
        scored=scored,
    )


@pytest.fixture
def by_hand(world):
    """The ranked list as (rank, track, asset, threat), by plain loops over the rules."""
    reports = list(world.reports.select("track", "time").iter_rows())

    def listing(slug, at, only=None, columns=world.columns):
        latest = {track: row for row, (track, time) in enumerate(reports) if time <= at}
        standing = []
        for track, row in latest.items():
            if at - reports[row][1] > 120:
                continue
            options = [
                (
                    -float(np.float32(np.nan_to_num(columns[slug][number, row], nan=-1))),
                    -asset.priority,
                    float(np.float32(columns["tbh_s"][number, row])),
                    track,
                    number,
                )
                for number, asset in enumerate(ASSETS)
                if only in (None, number)
            ]
            standing.append(min(options))
        standing.sort()
        unscored = [(None, s[3], ASSETS[s[4]].name, None) for s in standing if s[0] > 0]
        scored = [s for s in standing if s[0] <= 0]
        return unscored + [
            (n, s[3], ASSETS[s[4]].name, round(-s[0], 6)) for n, s in enumerate(scored, 1)
        ]

    return listing
