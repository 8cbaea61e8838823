"""`standard` on whole tracks: real traffic, made-up cases, the demo and exercises."""

import numpy as np
import pytest

from tests.reference import reference
from tewa.core import engines
from tewa.core.analysis.quality import judge, top_changes_per_minute, warning_times
from tewa.core.analysis.ranking import ranked
from tewa.core.analysis.threats import Threats
from tewa.core.scoring import score
from tewa.core.tracks.base import Asset, Tracks
from tewa.core.tracks.read import read_tracks
from tewa.core.tracks.simulator.demos import demo
from tewa.core.tracks.simulator.exercise import exercise
from tewa.core.tracks.simulator.flights import Plan, fly

ORIGIN = [Asset("Origin", x_m=0, y_m=0)]
UK = {
    "Heathrow": (51.47, -0.4543),
    "Birmingham": (52.4539, -1.748),
    "Manchester": (53.3537, -2.275),
}
SWISS = {"Zurich": (47.4647, 8.5492), "Geneva": (46.2381, 6.109)}


def scored(tracks, assets, slugs=("standard",)):
    pieces = score(tracks, assets, {slug: engines.load(slug) for slug in slugs})
    return Threats.of(pieces, [*slugs, "standard.raw"], assets, tracks.gap_s)


def flight(*points, track="A", cues=(), **more):
    waypoints = [
        {"x_m": x * 1000, "y_m": y * 1000, "altitude_m": altitude, "speed_mps": speed}
        for x, y, altitude, speed in points
    ]
    timed = [{"cue": cue, "value": value} for cue, value in dict(cues).items()]
    return {"track": track, "waypoints": waypoints, "cues": timed, **more}


def flown(*flights):
    return scored(Tracks(fly(Plan(flights=flights)).sort("track", "time")), ORIGIN)


@pytest.mark.parametrize(
    ("name", "airports", "allowed"),
    [
        ("opensky_uk_stonesoup.csv", UK, 0),
        ("basestation_record_AFR.sbs", {"Paris-CDG": (49.0097, 2.5479)}, 0),
        ("traffic_switzerland_cut.json.gz", SWISS, 3),
        ("opensky_edw24.parquet", SWISS, 0),
    ],
)
def test_real_peacetime_traffic_stays_below_high(name, airports, allowed):
    tracks = read_tracks([reference(f"tracks/{name}")]).tracks
    peaks = scored(tracks, [Asset(name, *at) for name, at in airports.items()]).peaks("standard")
    assert (~(peaks < 0.7)).sum() <= allowed


def test_an_airliner_that_lands_on_the_asset_and_taxis_stays_low():
    route = [(150, 40, 11_000, 330), (60, 0, 3500, 150), (15, 0, 800, 75), (0, 0, 0, 8)]
    assert flown(flight(*route, (-4, 1, 0, 8), cues={"iff": True})).peaks("standard") < 0.3


@pytest.mark.parametrize(
    ("altitude", "speed", "cues"),
    [
        (9000, 300, {"iff": True, "fire_control_radar": True}),
        (300, 30, {"identity": "hostile", "type": "drone"}),
        (900, 50, {"identity": "hostile", "type": "light", "iff": True}),
        (150, 250, {"iff": False}),
        (150, 250, {}),
    ],
)
def test_these_attacks_are_high_well_before_they_arrive(altitude, speed, cues):
    attack = flown(flight((0.4 * speed, 0, altitude, speed), (0, 0, altitude, speed), cues=cues))
    assert warning_times(attack, "standard") >= 90


def test_a_hostile_bomber_far_off_and_leaving_and_a_friendly_fighter_coming_home_are_low():
    armed = {"identity": "hostile", "armament": "missiles", "fire_control_radar": True}
    leaving = flight((250, 0, 9000, 240), (280, 0, 9000, 240), type="bomber", cues=armed)
    friend = {"identity": "friend", "iff": True, "armament": "missiles"}
    home = flight((80, 0, 3000, 280), (0, 0, 0, 280), track="B", type="fighter", cues=friend)
    assert flown(leaving, home).peaks("standard").max() < 0.3


@pytest.mark.parametrize("slug", ["standard", "johansson-falkman"])
def test_in_the_demo_the_fighter_rises_twice_and_ends_with_the_bomber_above_the_airliners(slug):
    paper = demo("johansson-falkman")
    threats = scored(paper.tracks, paper.assets, dict.fromkeys(["standard", slug]))
    fighter = threats.targets["track"].index_of("Fighter")
    rows = slice(*threats.bounds[fighter : fighter + 2])
    before, turned, cruising, fast = np.interp(
        [58, 84, 111, 138], threats.time[rows], threats.values(slug)[rows]
    )
    assert turned > before + 0.03
    # More than it gained by merely closing, in as long a time.
    assert fast - cruising > 2 * (cruising - turned) + 0.03
    last = ranked(threats.standings(slug, threats.bounds[1:] - 1))
    assert set(last["track"][:2]) == {"Fighter", "Bomber"}
    assert last["threat"][1] > last["threat"][2] + 0.2


@pytest.mark.parametrize("seed", [7001, 7002])
def test_on_unseen_exercises_it_warns_in_time_seldom_cries_wolf_and_orders_best(seed):
    made = exercise(seed, targets=2000, interval_s=10)
    slugs = [slug for slug in engines.shipped_slugs() if slug != "ensemble"]
    threats = scored(made.tracks, made.assets, slugs)
    standard, *published = (judge(threats, slug) for slug in slugs)
    assert standard.warned_in_time.value >= 0.9
    assert standard.harmless_high.value <= 0.05
    assert 1 - standard.auc.value <= min(1 - each.auc.value for each in published) / 2


def weaving_raid(seed):
    """Four hostile fighters that set out together, from different sides and distances."""
    random = np.random.default_rng(seed)
    flights = []
    for number in range(4):
        place = random.uniform(90, 130) * np.exp(2j * np.pi * random.random())
        speed = random.uniform(220, 300)
        weave = {"weave_deg": random.uniform(30, 60), "weave_period_s": random.uniform(25, 60)}
        route = (place.real, place.imag, 1500, speed), (0, 0, 300, speed)
        cues = {"identity": "hostile"}
        flights.append(flight(*route, track=f"W{number}", type="fighter", cues=cues, **weave))
    return flown(*flights)


def weaving_exercise(seed):
    made = exercise(seed, targets=100, spread_s=900, weaving=1)
    return scored(made.tracks, made.assets)


# In an exercise most changes are one attacker following another, which nothing should hide.
@pytest.mark.parametrize(("scenario", "share"), [(weaving_raid, 0.5), (weaving_exercise, 0.8)])
def test_against_weaving_the_stabiliser_cuts_changes_at_the_top_and_delays_no_warning(
    scenario, share
):
    changes = []
    for threats in map(scenario, range(7001, 7007)):
        changes.append([top_changes_per_minute(threats, name) for name in threats.methods])
        held, raw = (warning_times(threats, name) for name in threats.methods)
        assert raw.any() and (held == raw).all()
    held, raw = np.sum(changes, axis=0)
    assert held <= share * raw
