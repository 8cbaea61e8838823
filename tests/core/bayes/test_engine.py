from math import inf

import pytest

from tewa.core.engines import compile_document, load, shipped
from tewa.core.engines.explain import changes, explain, reasons, run_checks, threats
from tewa.core.errors import DocumentError
from tewa.core.features.columns import Cases


def sign_of_threat(binding, states=("near", "far"), table=((0.9, 0.1), (0.3, 0.7)), **more):
    """P(threat) is 0.5; 0.75 given the sign's first state, and 0.125 given its second."""
    threat = {"name": "Threat", "states": ["true", "false"], "table": [[0.5, 0.5]]}
    sign = {
        "name": "Sign",
        "states": states,
        "parents": ["Threat"],
        "table": table,
        "binding": binding,
    }
    return compile_document(
        {
            "engine": "bayes",
            "slug": "sign",
            "name": "Sign",
            "threat": {"node": "Threat", "state": "true"},
            "nodes": [threat, sign],
            **more,
        }
    )


DISTANCE = {"feature": "distance_m", "boundaries": [100]}


def test_a_hard_boundary_belongs_to_the_upper_state():
    cases = [{"distance_m": value} for value in (99.9, 100, inf, None)]
    assert threats(sign_of_threat(DISTANCE), cases) == pytest.approx([0.75, 0.125, 0.125, 0.5])


@pytest.mark.parametrize(
    ("meaning", "between"), [("likelihood", 0.7 / (0.7 + 0.4)), ("probability", 0.59375)]
)
def test_an_overlap_is_multiplied_in_or_mixed_over(meaning, between):
    engine = sign_of_threat(DISTANCE | {"overlaps": [40], "evidence": meaning})
    cases = [{"distance_m": value} for value in (80, 90, 120, inf, None)]
    assert threats(engine, cases) == pytest.approx([0.75, between, 0.125, 0.125, 0.5])


@pytest.mark.parametrize(("meaning", "soft"), [("likelihood", 0.5), ("probability", 0.4375)])
def test_a_soft_type_and_a_level_with_no_state(meaning, soft):
    binding = {
        "feature": "type",
        "levels": {"fighter": "near", "light": "far"},
        "evidence": meaning,
    }
    cases = [{"type": text} for text in ("Fighter", "fighter:0.5|light:0.5", "drone", "unknown")]
    assert threats(sign_of_threat(binding), cases) == pytest.approx([0.75, soft, 0.5, 0.5])


def test_impossible_evidence_is_no_score_with_its_reason():
    engine = sign_of_threat({"feature": "iff"}, ["yes", "no"], [[1, 0], [1, 0]])
    assert threats(engine, [{"iff": True}, {"iff": False}]) == [0.5, None]
    assert explain(engine, {"iff": False}).sentence == "No score: impossible evidence."
    assert reasons(engine, [{"iff": False}]) == ["impossible evidence"]
    assert engine.marginals(Cases([{"iff": False}])) == {"Threat": None, "Sign": None}


def test_an_explanation_gives_effects_unknowns_and_changes():
    engine = sign_of_threat(DISTANCE)
    (seen,) = explain(engine, {"distance_m": 5}).inputs
    assert (seen.state, seen.effect) == ("near", pytest.approx(0.25))
    (missing,) = explain(engine, {}).unknown
    assert (missing.lowest, missing.highest, missing.swing) == pytest.approx((0.125, 0.75, 0.375))
    (change,) = changes(engine, {"distance_m": 500}, {"distance_m": 5})
    assert (change.label, change.before, change.after) == ("distance", "far", "near")
    assert change.effect == pytest.approx(0.625)
    assert changes(engine, {"distance_m": 6}, {"distance_m": 5}) == []


def test_saved_checks_pass_and_fail():
    checks = [{"name": str(d), "inputs": {"distance_m": d}, "expect": ["high"]} for d in (5, 500)]
    results = run_checks(sign_of_threat(DISTANCE, checks=checks))
    assert [(each.level, each.passed) for each in results] == [("high", True), ("low", False)]


def test_johansson_falkman_has_the_papers_prior():
    cases = [{}, {"climate": "tense"}, {"climate": "calm"}, {"climate": "hostile"}]
    prior, tense, calm, hostile = threats(load("johansson-falkman"), cases)
    assert (prior, tense) == pytest.approx((0.341, 0.341), abs=5e-4)
    assert calm < tense < hostile


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("nodes", 1, "table", 2), [0.5, 0.6], "nodes.1.table.2: this row of Intent sums to 1.1"),
        (("nodes", 1, "table", 0, 1), -0.1, "nodes.1.table.0.1: .*greater than or equal to 0"),
        (("nodes", 1, "table", 0, 1), float("nan"), "nodes.1.table.0.1: "),
        (("nodes", 1, "table"), [[0.5, 0.5]], "nodes.1.table: Intent needs 3 rows"),
        (("nodes", 0, "parents"), ["Threat"], "parents: the arcs form a cycle: .*Threat"),
        (("nodes", 1, "parents"), ["Weather"], "nodes.1.parents.0: there is no node 'Weather'"),
        (("nodes", 3, "binding", "feature"), "girth", "nodes.3.binding.feature: unknown feature"),
        (("nodes", 3, "binding", "boundaries", 2), 1, "boundaries.2: boundaries must rise"),
        (("nodes", 3, "binding", "overlaps"), [9e4] * 5, "overlaps.1: this overlap runs into"),
        (("nodes", 2, "states", 1), "airliner", "nodes.2.states.1: 'airliner' is there twice"),
        (("threat", "state"), "maybe", "threat.state: Threat has no state 'maybe'"),
        (("format",), 2, "format: format 2 is not one that this release reads"),
        (("engine",), "base", "engine: expected one of .*bayes"),
    ],
)
def test_an_invalid_document_names_the_field_and_the_cause(path, value, message):
    document = part = shipped("johansson-falkman")
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    with pytest.raises(DocumentError, match=message):
        compile_document(document)
