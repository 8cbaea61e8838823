import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.core.engines.support import detail, edited, refusal, scores, threat
from tewa.core.engines import load, shipped
from tewa.core.features.catalogue import lookup

KNOT = 1852 / 3600
INBOUND = {"distance_m": 30_000, "off_angle_deg": 0, "climate": "tense"}


def as_listed(written, case):
    """The published loop, step by step, for one case."""
    general = next(each for each in written["templates"] if "types" not in each)
    own = (each for each in written["templates"] if case.get("type") in each.get("types", []))
    template = next(own, general)
    rating = written["identities"].get(case.get("identity"), 0) + template["rating"]
    score = written["tolerance"].get(case.get("climate"), 0)

    def assess(cue):
        value, name = case.get(cue["feature"]), template["name"]
        rules = [rule for rule in cue["rules"] if name in rule.get("templates", [name])]
        if value is None or not rules:
            return None
        for rule in rules:
            if isinstance(value, str):
                holds = value in rule["levels"]
            else:
                holds = rule.get("at_least", -np.inf) <= value < rule.get("below", np.inf)
            if holds:
                return rule["change"], rule.get("exception", False)
        return 0, False

    for cue in written["cues"]:
        if cue.get("critical") and (found := assess(cue)):
            rating += found[0]
            score -= cue["weight"] * found[1]
    further = [cue for cue in written["cues"] if not cue.get("critical")]
    while score < 0 and further:
        cue = further.pop(0)
        if found := assess(cue):
            rating += found[0]
            score += -cue["weight"] if found[1] else cue["weight"]
    return np.interp(rating, written["scale"], [0, 1])


def test_it_is_the_published_loop():
    written, rng = shipped("liebhaber"), np.random.default_rng(0)
    engine = load(written)
    choices = {name: lookup(name).levels or lookup(name).probes for name in engine.inputs}
    cases = [
        {name: rng.choice(values).item() for name, values in choices.items() if rng.random() < 0.7}
        for _ in range(1000)
    ]
    expected = [as_listed(written, case) for case in cases]
    assert_allclose(scores(engine, *cases)["threat"], expected, atol=1e-12)


@pytest.mark.parametrize(("knots", "change"), [(250, 0.2), (500, 1.8)])
def test_the_published_changes_for_speed(knots, change):
    engine = load("liebhaber")
    added = threat(engine, **INBOUND, speed_mps=knots * KNOT) - threat(engine, **INBOUND)
    assert added == pytest.approx(change / np.ptp(engine.document.scale))


def test_it_has_the_six_critical_cues():
    assert [cue.name for cue in load("liebhaber").document.cues if cue.critical] == [
        *("Platform type", "Weapon type", "Weapon envelope"),
        *("Coordinated activity", "Distance", "Course"),
    ]


@pytest.mark.parametrize(
    ("climate", "finding"), [("tense", "not looked at"), ("hostile", "exception")]
)
def test_the_climate_decides_how_soon_further_cues_are_looked_at(climate, finding):
    leaving = {"distance_m": 120_000, "off_angle_deg": 180, "jamming": True, "climate": climate}
    findings = {row[0]: row[2] for row in detail(load("liebhaber"), **leaving).tables[0].rows}

    assert findings["Jamming"] == finding
    assert findings["Distance"] == "as expected"
    assert findings["Weapon type"] == "unknown"


def test_the_changes_shown_add_up_to_the_rating():
    engine, case = load("liebhaber"), {**INBOUND, "type": "drone:0.5|light:0.5", "iff": False}
    rating = sum(row[3] for row in detail(engine, **case).tables[0].rows)
    assert np.interp(rating, engine.document.scale, [0, 1]) == pytest.approx(threat(engine, **case))


def test_an_uncertain_type_mixes_its_templates():
    engine = load("liebhaber")
    kinds = ("missile", "airliner", "missile:0.3|airliner:0.7")
    missile, airliner, either = (threat(engine, **INBOUND, type=k, speed_mps=280) for k in kinds)
    assert either == pytest.approx(0.3 * missile + 0.7 * airliner)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("templates.1.types", [], "templates: exactly one template must have no types"),
        ("templates.2.types", ["airliner"], "templates.2.types: airliner already has a template"),
        ("templates.2.types", ["blimp"], "templates.2.types: a type is one of"),
        ("cues.2.rules.0.templates", ["x"], "cues.2.rules.0.templates: there is no template 'x'"),
        ("cues.2.rules.0.templates", [], "cues.2.rules.1: the rows above cover all"),
        ("identities.foe", 1, "identities.foe: expected one of friend"),
        ("scale.1", -99, "scale.1: the scale must end above its start"),
    ],
)
def test_refusals(path, value, message):
    assert refusal(edited("liebhaber", path, value)).startswith(message)
