import numpy as np
import pytest

from tests.core.engines.skfuzzy_peer import simulation
from tests.core.engines.support import detail, document, edited, refusal, threat
from tewa.core.engines import load
from tewa.core.engines.mamdani.centroid import Centroid
from tewa.core.engines.mamdani.document import Output, Term
from tewa.core.engines.mamdani.terms import membership
from tewa.core.errors import InputError


def term(name, *parameters):
    shape = {2: "gaussian", 3: "triangle", 4: "trapezoid"}[len(parameters)]
    return {"name": name, "shape": shape, "parameters": list(parameters)}


def rule(then, *clauses, **fields):
    """Clauses are written "input term" or "input not term"."""
    words = [clause.split() for clause in clauses]
    when = [{"input": each[0], "term": each[-1], "negated": len(each) == 3} for each in words]
    return {"when": when, "then": then, **fields}


def random_variable(name, rng):
    low = rng.uniform(-100, 100)
    width = rng.uniform(1, 200)
    terms = []
    for index in range(rng.integers(2, 6)):
        centre, count = rng.uniform(0, 1), rng.integers(2, 5)
        if count == 2:
            parameters = [low + width * centre, width * rng.uniform(0.05, 0.3)]
        else:
            offsets = [-rng.uniform(0.1, 0.5), *sorted(rng.uniform(-0.1, 0.1, count - 2))]
            parameters = low + width * (centre + np.array([*offsets, rng.uniform(0.1, 0.5)]))
        terms.append(term(f"t{index}", *parameters))
    return {"name": name, "range": [low, low + width], "terms": terms}


def random_system(rng):
    inputs = [random_variable(f"x{index}", rng) for index in range(3)]
    output = random_variable("y", rng)
    rules = [
        rule(
            rng.choice(output["terms"])["name"],
            *(
                f"{each['name']} {'not' * (rng.random() < 0.3)} {rng.choice(each['terms'])['name']}"
                for each in inputs[: 3 if index == 0 else rng.integers(1, 4)]
            ),
            connective=str(rng.choice(["and", "or"])),
            weight=rng.uniform(0.1, 1),
        )
        for index in range(rng.integers(2, 8))
    ]
    methods = {
        "and_method": rng.choice(["min", "prod"]),
        "or_method": rng.choice(["max", "probor"]),
    }
    methods = {name: str(method) for name, method in methods.items()}
    return document("mamdani", inputs=inputs, output=output, rules=rules, **methods)


def crisp(engine, values):
    given = {name: str(value) for name, value in values.items()}
    return engine.query(engine.document.output.name, given, {})["value"]


def system(*rules):
    ramp = [term("high", 0, 1, 1)]
    inputs = [{"name": n, "feature": f"column:{n}", "range": [0, 1], "terms": ramp} for n in "ab"]
    terms = [term("small", 0, 0, 4), term("large", 6, 8, 10)]
    output = {"name": "y", "range": [0, 10], "terms": terms}
    return load(document("mamdani", inputs=inputs, output=output, rules=list(rules)))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("seed", range(25))
def test_it_agrees_with_scikit_fuzzy(seed):
    rng = np.random.default_rng(seed)
    engine = load(random_system(rng))
    peer = simulation(engine.document, points=2001)
    low, high = engine.document.output.range

    for _ in range(5):
        values = {each.name: rng.uniform(*each.range) for each in engine.document.inputs}
        peer.reset()
        peer.inputs(values)
        peer.compute()
        assert crisp(engine, values) == pytest.approx(
            peer.output.get("y"), abs=0.002 * (high - low)
        )


@pytest.mark.parametrize("seed", range(30))
def test_the_centroid_is_that_of_a_fine_grid(seed):
    rng = np.random.default_rng(seed)
    if seed % 2:
        output = Output(**random_variable("y", rng))
    else:  # whole numbers give vertical sides, shared edges and several crossings at one height
        corners = np.sort(rng.integers(-1, 8, (6, 4)), axis=1).tolist()
        inside = [each for each in corners if min(each[3], 6) > max(each[0], 0)]
        terms = [term(str(index), *each) for index, each in enumerate([*inside, inside[0]])]
        output = Output(name="y", range=(0, 6), terms=terms)
    places = (np.arange(120_000) + 0.5) / 120_000
    y = np.interp(places, (0, 1), output.range)
    shapes = np.array([membership(each, y) for each in output.terms])
    strengths = rng.choice([0, 1, 0.5, 1e-7, *rng.random(4)], (len(shapes), 8))
    strengths[0] = np.maximum(strengths[0], 1e-9)

    for found, case in zip(Centroid(output)(strengths[:, np.newaxis])[0], strengths.T, strict=True):
        union = np.minimum(shapes, case[:, np.newaxis]).max(axis=0)
        assert found == pytest.approx(union @ places / union.sum(), abs=1e-4 if seed % 2 else 1e-5)


@pytest.mark.parametrize(
    ("service", "food", "tip"), [(1, 2, 5.554), (3, 8, 18.006), (7, 8, 20.344)]
)
def test_the_tipping_problem(service, food, tip):
    served = [term("poor", 0, 1.5), term("good", 5, 1.5), term("excellent", 10, 1.5)]
    cooked = [term("rancid", -2, 0, 1, 3), term("delicious", 7, 9, 10, 12)]
    tips = [term("cheap", 0, 5, 10), term("average", 10, 15, 20), term("generous", 20, 25, 30)]
    tipper = document(
        "mamdani",
        inputs=[
            {"name": "service", "range": [0, 10], "terms": served},
            {"name": "food", "range": [0, 10], "terms": cooked},
        ],
        output={"name": "tip", "range": [0, 30], "terms": tips},
        rules=[
            rule("cheap", "service poor", "food rancid", connective="or"),
            rule("average", "service good"),
            rule("generous", "service excellent", "food delicious", connective="or"),
        ],
    )
    assert crisp(load(tipper), {"service": service, "food": food}) == pytest.approx(tip, abs=6e-4)
    assert np.isnan(threat(load(tipper), speed_mps=1)), "its inputs are not bound"

    tipper["inputs"][0]["feature"], tipper["inputs"][1]["feature"] = "speed_mps", "raid_size"
    assert threat(load(tipper), speed_mps=service, raid_size=food) == pytest.approx(
        tip / 30, abs=1e-4
    )


def test_no_rule_firing_is_no_score_whatever_was_scored_before():
    engine = system(rule("large", "a high"))
    assert crisp(engine, {"a": 1}) == pytest.approx(8)
    assert crisp(engine, {"a": 0}) is None
    assert detail(engine, **{"column:a": 0}).summary == "no rule fired"


def test_the_stronger_of_two_rules_with_one_output_counts():
    both = system(rule("small", "a high"), rule("small", "b high"))
    # A right-angled triangle 4 wide, clipped at 0.8, has area 1.92 and moment 2.6453.
    assert crisp(both, {"a": 0.8, "b": 0.1}) == pytest.approx(2.645333 / 1.92)
    assert crisp(both, {"a": 0.1, "b": 0.8}) == pytest.approx(2.645333 / 1.92)


def test_a_rule_that_needs_an_unknown_input_does_not_fire():
    assert crisp(system(rule("large", "a high", "b high")), {"a": 1}) is None
    assert crisp(system(rule("large", "b not high")), {"a": 1}) is None
    either = system(rule("large", "a high", "b high", connective="or"))
    assert crisp(either, {"a": 1}) == pytest.approx(8)


def test_a_value_outside_the_range_counts_as_its_end():
    assert crisp(system(rule("large", "a high")), {"a": np.inf}) == pytest.approx(8)


def test_a_vertical_side_belongs_to_the_top():
    degrees = membership(Term(**term("box", 0, 0, 2, 2)), np.array([-1e-9, 0, 2, 2 + 1e-9]))
    assert degrees.tolist() == [0, 1, 1, 0]


def test_an_input_that_is_not_there_is_named():
    with pytest.raises(InputError, match="no input 'c'; use one of a, b"):
        crisp(system(rule("large", "a high")), {"c": 1})


def test_a_query_takes_an_inputs_name_or_its_feature():
    engine = load("liang")
    expected = {"value": pytest.approx(threat(engine, distance_m=50_000))}
    assert engine.query("threatrating", {"range": "50000"}, {}) == expected
    assert engine.query("ThreatRating", {"distance_m": "50000"}, {}) == expected
    assert engine.query("threat", {"distance_m": "50000"}, {}) == expected
    assert engine.query("ThreatRating", {}, {}) == {"value": None, "reason": "no rule fired"}
    with pytest.raises(InputError, match="Range: expected a number"):
        engine.query("ThreatRating", {"Range": "close"}, {})


def test_liang_shows_the_rules_that_fired():
    shown = detail(load("liang"), altitude_m=100, speed_mps=300, distance_m=1e4, range_at_cpa_m=0)
    assert [(row[0], row[-1]) for row in shown.tables[0].rows] == [("1", 1), ("5", 0.05)]
    assert shown.states["speed_mps"] == "fast"


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("rules.0.when.1.term", "quick", "rules.0.when.1.term: Speed has no term 'quick'"),
        ("rules.0.when.1.input", "Mach", "rules.0.when.1.input: there is no input 'Mach'"),
        ("rules.2.then", "dire", "rules.2.then: ThreatRating has no term 'dire'"),
        ("inputs.0.terms.1.parameters.2", 0, "inputs.0.terms.1.parameters.2: end lies before peak"),
        ("inputs.0.terms.1.shape", "gaussian", "inputs.0.terms.1.parameters: a gaussian has 2"),
        ("inputs.0.feature", "type", "inputs.0.feature: type is a category"),
        ("output.range.1", 0.5, "output.terms.2.parameters: high has no area within the range"),
    ],
)
def test_refusals(path, value, message):
    assert refusal(edited("liang", path, value)).startswith(message)
