from copy import deepcopy

from tests.knowledge.support import FAR_JAMMING, NEAR_QUIET, network, threat_column, with_row
from tewa.core.engines import load
from tewa.knowledge.merging import Merge
from tewa.knowledge.validation import complete


def merged(base, mine, theirs, **choices):
    merge = Merge(choices)
    return merge.of(base, mine, theirs), [clash.name for clash in merge.clashes]


def test_different_rows_of_one_table_are_both_kept():
    base = network()
    result, clashes = merged(
        base, with_row(base, NEAR_QUIET, 0.7), with_row(base, FAR_JAMMING, 0.5)
    )
    assert (threat_column(result), clashes) == ([0.7, 0.9, 0.1, 0.5], [])


def test_one_row_changed_by_both_is_one_clash_and_the_choice_settles_it():
    base, row = network(), "Threat › Range = near, Jamming = no"
    mine, theirs = with_row(base, NEAR_QUIET, 0.7), with_row(base, NEAR_QUIET, 0.8)
    assert merged(base, mine, theirs, **{row: "mine"}) == (mine, [row])
    assert merged(base, mine, theirs, **{row: "theirs"}) == (theirs, [row])


def test_a_row_is_not_carried_into_a_table_with_other_headings():
    base, theirs = network(), network()
    theirs["nodes"][2] |= {"parents": ["Range"], "table": [[0.7, 0.3], [0.2, 0.8]]}
    assert merged(base, with_row(base, NEAR_QUIET, 0.7), theirs)[1] == ["Threat"]


def test_additions_of_both_are_kept():
    base, mine, theirs = network(), network(), network()
    mine["checks"].append({"name": "Mine"})
    theirs["checks"].insert(0, {"name": "Theirs"})
    result, clashes = merged(base, mine, theirs)
    assert [check["name"] for check in result["checks"]] == [
        "Theirs",
        "Far and quiet is low",
        "Mine",
    ]
    assert not clashes


def test_what_one_removed_and_the_other_edited_is_a_clash():
    base, mine, theirs = network(), network(), network() | {"checks": []}
    mine["checks"][0]["expect"] = ["low", "medium"]
    assert merged(base, mine, theirs)[1] == ["checks › Far and quiet is low"]


def test_an_edit_does_not_land_on_another_rule_when_rules_have_moved():
    base = complete(load("liang"))
    mine, theirs = deepcopy(base), deepcopy(base)
    mine["rules"][0]["weight"] = 0.123
    theirs["rules"].reverse()
    assert merged(base, mine, theirs)[1] == ["rules"]
