import tracemalloc
from collections import Counter
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.core.engines.support import detail, document, edited, refusal, scores, threat
from tewa.core.engines import load
from tewa.core.features.catalogue import IDENTITIES

FIGURES = ("threat", "belief", "plausibility", "conflict")


def network(frames, rules=(), evidence=()):
    """The threat is the first state of the first variable."""
    name, states = next(iter(frames.items()))
    return document(
        "evidential",
        threat={"variable": name, "states": states[:1]},
        variables=[{"name": name, "states": states} for name, states in frames.items()],
        rules=list(rules),
        evidence=list(evidence),
    )


def implies(when, variable, *masses):
    return {
        "when": [{"variable": name, "states": list(states)} for name, states in when.items()],
        "variable": variable,
        "then": [{"states": list(states), "confidence": mass} for states, mass in masses],
    }


def brute_force(written, readings):
    """Dempster's rule on the joint frame. `readings` are (variable, [(states, mass)])."""
    names = [variable["name"] for variable in written["variables"]]
    frames = (variable["states"] for variable in written["variables"])
    worlds = [dict(zip(names, world, strict=True)) for world in product(*frames)]
    everything = frozenset(range(len(worlds)))

    def where(variable, states):
        return frozenset(at for at, world in enumerate(worlds) if world[variable] in states)

    joint = {everything: 1.0}
    for rule in [*written["rules"], *(implies({}, name, *masses) for name, masses in readings)]:
        premise = everything.intersection(*(where(**clause) for clause in rule["when"]))
        masses = [
            ((everything - premise) | where(rule["variable"], mass["states"]), mass["confidence"])
            for mass in rule["then"]
        ]
        masses.append((everything, 1 - sum(mass for _, mass in masses)))
        combined = Counter()
        for (one, first), (other, second) in product(joint.items(), masses):
            combined[one & other] += first * second
        joint = combined

    marginal = Counter()
    for members, mass in joint.items():
        marginal[frozenset(worlds[at][written["threat"]["variable"]] for at in members)] += mass
    conflict, target = marginal.pop(frozenset(), 0), set(written["threat"]["states"])
    parts = [
        (len(each & target) / len(each), each <= target, bool(each & target)) for each in marginal
    ]
    return [*(np.dot(list(marginal.values()), parts) / (1 - conflict)), conflict]


@pytest.mark.parametrize("seed", range(60))
def test_it_agrees_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    frames = {f"V{at}": list("abc"[: rng.integers(2, 4)]) for at in range(rng.integers(2, 6))}

    def some(name):
        return rng.choice(frames[name], rng.integers(1, len(frames[name])), replace=False).tolist()

    def variables(count):
        return rng.permutation(list(frames))[:count].tolist()

    rules = []
    for _ in range(rng.integers(1, 7)):
        variable, *causes = variables(rng.integers(1, 4))
        masses = rng.dirichlet(np.ones(rng.integers(2, 4)))[1:]
        when = {name: some(name) for name in causes}
        rules.append(implies(when, variable, *((some(variable), mass) for mass in masses)))
    (timed,), (named,) = variables(1), variables(1)
    slow, fast, *sides = [(some(name), rng.random()) for name in [timed] * 2 + [named] * 4]
    conditions = [{"below": 100}, {"at_least": 200}, *({"levels": [each]} for each in IDENTITIES)]
    rows = [
        condition | {"states": states, "confidence": mass}
        for condition, (states, mass) in zip(conditions, [slow, fast, *sides], strict=True)
    ]
    evidence = [
        {"variable": timed, "feature": "speed_mps", "rules": rows[:2]},
        {"variable": named, "feature": "identity", "rules": rows[2:]},
    ]
    written = network(frames, rules, evidence)
    written["threat"]["states"] = some("V0")
    soft = [(sides[0][0], 0.25 * sides[0][1]), (sides[3][0], 0.75 * sides[3][1])]
    cases = [
        ({}, []),
        ({"speed_mps": 150}, []),
        ({"speed_mps": 50, "identity": "neutral"}, [(timed, [slow]), (named, [sides[1]])]),
        ({"speed_mps": 200, "identity": "friend:1|hostile:3"}, [(timed, [fast]), (named, soft)]),
    ]

    found = scores(load(written), *(case for case, _ in cases))
    expected = [brute_force(written, readings) for _, readings in cases]
    assert_allclose(np.column_stack([found[name] for name in FIGURES]), expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_with_bayesian_masses_it_is_the_bayesian_engine(seed):
    rng = np.random.default_rng(seed)
    states, names = ["yes", "no"], list("ABCDE")
    features = dict(zip(names[1:], ["iff", "jamming", "air_lane", "feet_wet"], strict=True))
    order = rng.permutation(names).tolist()
    nodes, rules = [], []
    for at, name in enumerate(order):
        parents = rng.permutation(order[:at])[:2].tolist()
        table = rng.dirichlet([1, 1], 2 ** len(parents)).tolist()
        binding = {"feature": features[name]} if name in features else None
        nodes.append(
            {"name": name, "states": states, "parents": parents, "table": table, "binding": binding}
        )
        for given, row in zip(product(states, repeat=len(parents)), table, strict=True):
            when = {parent: [state] for parent, state in zip(parents, given, strict=True)}
            rules.append(implies(when, name, (["yes"], row[0]), (["no"], row[1])))
    readings = [{"levels": [state], "states": [state]} for state in states]
    evidence = [{"variable": n, "feature": f, "rules": readings} for n, f in features.items()]
    evidential = load(network(dict.fromkeys(names, states), rules, evidence))
    bayes = load(document("bayes", threat={"node": "A", "state": "yes"}, nodes=nodes))
    cases = [
        dict(zip(features.values(), values, strict=True))
        for values in product([None, True, False], repeat=4)
    ]

    found, expected = scores(evidential, *cases), scores(bayes, *cases)["threat"]
    for name in FIGURES[:3]:
        assert_allclose(found[name], expected, rtol=0, atol=1e-9)


def test_total_conflict_is_no_score():
    certain = [implies({}, "X", ("a", 0.7), ("b", 0.2), ("c", 0.1)), implies({}, "X", ("d", 1))]
    engine = load(network({"X": list("abcd")}, certain))

    assert np.isnan(threat(engine))
    assert scores(engine, {})["conflict"] == pytest.approx(1)
    assert detail(engine).summary == "total conflict"


def test_zadehs_example():
    doctors = [implies({}, "X", (other, 0.99), ("t", 0.01)) for other in "mc"]
    found = scores(load(network({"X": list("tmc")}, doctors)), {})
    assert_allclose([found[name][0] for name in FIGURES], [1, 1, 1, 0.9999])


def test_knowing_nothing_is_the_vacuous_belief():
    found = scores(load("benavoli"), {})
    assert_allclose([found[name][0] for name in FIGURES], [0.5, 0, 1, 0], atol=1e-12)


def test_benavoli_shows_masses_on_the_threat_and_its_causes():
    combined, given = detail(load("benavoli"), fire_control_radar=True, tbh_s=30).tables

    assert [row[0] for row in given.rows] == ["FireControlRadar", "Imminence", "Imminence"]
    for variable in ("Threat", "Intent", "Capability"):
        assert sum(mass for name, _, mass in combined.rows if name == variable) == pytest.approx(1)


def test_a_long_chain_is_solved_locally():
    frames = {f"V{at}": ["a", "b"] for at in range(100)}
    links = [implies({f"V{at + 1}": "a"}, f"V{at}", ("a", 0.99)) for at in range(99)]
    seen = {"variable": "V99", "feature": "iff", "rules": [{"levels": ["yes"], "states": ["a"]}]}

    found = scores(load(network(frames, links, [seen])), {"iff": True}, {"iff": False})
    assert_allclose(found["belief"], [0.99**99, 0])


def test_many_sources_need_no_table_of_all_their_combinations():
    rules = [{"at_least": 0.5, "states": ["a"], "confidence": 0.1}]
    sources = [{"variable": "X", "feature": f"column:c{at}", "rules": rules} for at in range(40)]
    values = np.random.default_rng(0).random((200, 40))
    cases = [{f"column:c{at}": value for at, value in enumerate(row)} for row in values]

    found = scores(load(network({"X": ["a", "b"]}, evidence=sources)), *cases)
    assert_allclose(found["belief"], 1 - 0.9 ** (values >= 0.5).sum(axis=1))


@pytest.mark.parametrize("shape", ["one wide rule", "many focal sets"])
def test_too_large_a_network_is_refused_before_it_takes_the_memory(shape):
    if shape == "one wide rule":
        frames = {f"V{at}": list("abcdefghij") for at in range(15)}
        rules = [implies(dict.fromkeys(list(frames)[1:], "a"), "V0", ("a", 0.5))]
    else:
        frames = {"X": [str(at) for at in range(40)]}
        rules = [implies({}, "X", (set(frames["X"]) - {each}, 0.5)) for each in frames["X"]]

    tracemalloc.start()
    message = refusal(network(frames, rules))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert message.startswith("rules: too large to solve exactly")
    assert peak < 20e6


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("threat.variable", "Risk", "threat.variable: there is no variable 'Risk'"),
        ("rules.0.when.0.states", ["odd"], "rules.0.when.0.states: Manoeuvres has no state 'odd'"),
        ("rules.0.then.0.states", ["odd"], "rules.0.then.0.states: Intent has no state 'odd'"),
        ("evidence.4.rules.1.states", ["x"], "evidence.4.rules.1.states: IFF has no state 'x'"),
        ("rules.0.variable", "Manoeuvres", "rules.0.variable: Manoeuvres is on both sides"),
        ("rules.0.then", [{"states": ["hostile"]}] * 2, "rules.0.then: the confidences sum to 2"),
    ],
)
def test_refusals(path, value, message):
    assert refusal(edited("benavoli", path, value)).startswith(message)
