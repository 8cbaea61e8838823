from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.knowledge.support import FAR_QUIET, network, with_row
from tewa.core.engines import load, shipped_slugs
from tewa.knowledge.differences import differences
from tewa.knowledge.merging import Merge
from tewa.knowledge.validation import complete


def changes(before, after):
    return [(each.cell, each.before, each.after) for each in differences(before, after)]


def edited(slug, edit):
    before = complete(load(slug))
    after = deepcopy(before)
    edit(after)
    return changes(before, after)


def numbers(value, path=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers(item, (*path, key))
    elif isinstance(value, float):
        yield path


def test_a_cell_is_named_by_node_parent_states_and_state():
    assert changes(network(), with_row(network(), FAR_QUIET, 0.2)) == [
        ("Threat › Range = far, Jamming = no › yes", 0.1, 0.2),
        ("Threat › Range = far, Jamming = no › no", 0.9, 0.8),
    ]


def test_a_renamed_node_or_state_changes_no_number():
    after = network()
    after["nodes"][0] |= {"name": "Distance", "states": ["close", "far"]}
    after["nodes"][2]["parents"][0] = "Distance"
    assert changes(network(), after) == [
        ("Distance › name", "Range", "Distance"),
        ("Distance › states", ["near", "far"], ["close", "far"]),
        ("Threat › parents", ["Range", "Jamming"], ["Distance", "Jamming"]),
    ]


def test_swapping_two_states_but_not_their_numbers_shows_the_cells():
    after = network()
    after["nodes"][1]["states"].reverse()
    found = changes(network(), after)
    assert ("Jamming › yes", 0.1, 0.9) in found
    assert ("Threat › Range = near, Jamming = yes › yes", 0.9, 0.6) in found


def test_a_factors_cell_is_named_by_its_state_and_level():
    def edit(document):
        document["factors"][0]["states"][1]["row"][2] = 0.75

    assert edited("mei-bayes", edit) == [("Type › missile › high", 0.9, 0.75)]


def test_removing_a_rule_does_not_show_the_later_ones_as_changed():
    found = edited("liang", lambda document: document["rules"].pop(1))
    assert found
    assert all(cell.startswith("rules › #2") and after is None for cell, _, after in found)


def test_moving_a_rule_is_a_change():
    def edit(document):
        document["rules"][:2] = document["rules"][1::-1]

    [(cell, before, after)] = edited("liang", edit)
    assert (cell, before[:2], after[:2]) == ("rules › order", ["#1", "#2"], ["#2", "#1"])


@pytest.mark.parametrize("slug", shipped_slugs())
def test_every_number_has_a_cell_of_its_own(slug):
    before = complete(load(slug))
    after, paths = deepcopy(before), list(numbers(before))
    for index, (*steps, last) in enumerate(paths):
        part = after
        for step in steps:
            part = part[step]
        part[last] = 1e9 + index
    found = differences(before, after)
    assert sorted(each.after for each in found) == [1e9 + index for index in range(len(paths))]
    assert len({each.cell for each in found}) == len(paths)


FIELDS = st.sampled_from(["name", "table", "states", "parents", "row", "levels", "below", "nodes"])
ANYTHING = st.dictionaries(
    FIELDS,
    st.recursive(
        st.sampled_from([None, True, 0.5, 2, "a", "b"]),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(FIELDS, inner, max_size=4),
        max_leaves=12,
    ),
    max_size=3,
)


@settings(max_examples=150)
@given(ANYTHING, ANYTHING, ANYTHING)
def test_whatever_a_draft_holds_can_be_compared_and_merged(base, mine, theirs):
    assert differences(mine, mine) == []
    assert all(each.before != each.after for each in differences(base, mine))
    merge = Merge({})
    merged = merge.of(base, mine, theirs)
    if not merge.clashes:
        assert differences(merged, Merge({}).of(base, theirs, mine)) == []
