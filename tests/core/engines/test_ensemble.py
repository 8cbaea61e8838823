import numpy as np
import pytest

from tests.core.engines.support import detail, document, edited, refusal, scores, threat
from tewa.core.engines import compile_document, load, pin, shipped
from tewa.core.errors import DocumentError

CASE = {"distance_m": 30_000, "range_rate_mps": -200, "off_angle_deg": 10}


def ensemble(weights):
    members = [{"slug": slug, "weight": weight} for slug, weight in weights.items()]
    return document("ensemble", members=members)


@pytest.mark.parametrize(("kind", "members"), [("fighter", 3), ("airliner", 2)])
def test_the_weighted_mean_and_range_of_those_that_give_a_score(kind, members):
    weights, case = {"okello-thoms": 3, "mei-fuzzy": 1, "mei-bayes": 2}, CASE | {"type": kind}
    own = [threat(load(slug), **case) for slug in weights][:members]
    engine = load(ensemble(weights | {"liang": 0}))

    found = scores(engine, case)
    assert found["threat"] == pytest.approx(np.average(own, weights=[*weights.values()][:members]))
    assert found["spread"] == pytest.approx(np.ptp(own))
    assert detail(engine, **case).summary.startswith(f"{members} of 3 members scored")


def test_no_score_where_no_member_has_one():
    engine = load(ensemble({"mei-bayes": 1}))
    assert np.isnan(list(scores(engine, {"type": "airliner"}).values())).all()
    assert detail(engine, type="airliner").summary == "no member gave a score"


def test_a_pinned_member_stays_as_it_was_until_it_is_pinned_anew():
    versions = {1: shipped("mei-fuzzy")}

    def resolve(slug, version):
        return version or max(versions), versions[version or max(versions)]

    pinned = pin(ensemble({"ours": 1}), resolve)
    versions[2] = shipped("okello-thoms")
    assert pin(pinned, resolve) == pinned
    assert threat(compile_document(pinned), **CASE) == threat(load("mei-fuzzy"), **CASE)

    assert pin(ensemble({"ours": 1}), resolve)["members"][0]["version"] == 2
    older = document("ensemble", members=[{"slug": "ours", "version": 1}])
    assert pin(older, resolve) == pinned


def test_a_member_that_does_not_exist_is_named():
    with pytest.raises(DocumentError, match=r"members\.1\.slug: absent: "):
        load(ensemble({"liang": 1, "absent": 1}))


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("members.3.document.rules.0.weight", 2, "members.3.document.rules.0.weight: Input should"),
        ("members.3.document", None, "members.3.document: liang has not been pinned"),
        ("members.3.document.engine", "ensemble", "members.3.slug: an ensemble cannot be a member"),
        (
            "members",
            [{"slug": "liang", "weight": 0}],
            "members: at least one member needs a weight",
        ),
    ],
)
def test_refusals(path, value, message):
    assert refusal(edited("ensemble", path, value)).startswith(message)
