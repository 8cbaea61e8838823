import json
from pathlib import Path

import pytest

from tests.core.learning.making import table
from tewa.core.engines import compile_document
from tewa.core.engines.rules import RulesDocument
from tewa.core.errors import DocumentError, InputError
from tewa.core.features.columns import Cases
from tewa.core.learning.predict import predict
from tewa.core.learning.wording import rule_changes

EXAMPLE = json.loads((Path(__file__).parent / "example.json").read_text())


def threat(case, **changes):
    return compile_document(EXAMPLE | changes).score(Cases([case])).threat.item()


def with_first(condition):
    return EXAMPLE | {"rules": [EXAMPLE["rules"][0] | {"when": [condition]}, *EXAMPLE["rules"][1:]]}


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ({"type": "Missile", "tbh_s": 5, "iff": False}, 0.95),
        ({"type": "fighter", "tbh_s": 200, "iff": False}, 0.8),
        ({"type": "fighter", "tbh_s": float("inf"), "iff": False}, 0.5),
        ({"type": "light", "tbh_s": 5, "iff": None}, 0.05),
        ({"type": "missile:0.6|fighter:0.3|light:0.1", "tbh_s": 900}, 0.57 + 0.15 + 0.005),
    ],
)
def test_the_first_rule_that_holds_applies(case, expected):
    assert threat(case) == pytest.approx(expected)


def test_an_unknown_that_was_never_seen_is_not_taken_for_a_no():
    case = {"type": "light", "iff": False}
    # Of the 360 rows that reach the second rule, it takes 60.
    assert threat(case) == pytest.approx(60 / 360 * 0.8 + 300 / 360 * 0.05)
    assert threat(case, mix_unknown=[]) == 0.05
    scored = predict(compile_document(EXAMPLE), table(type=["light"], iff=["no"], tbh_s=[None]))
    assert scored.row(0)[1:] == (0.02, 0.9, "2 to 4")


def test_the_explanation_lists_the_rules_that_were_tried():
    detail = compile_document(EXAMPLE).detail(Cases([{"type": "drone", "tbh_s": 9, "iff": False}]))
    assert detail.summary == "rule 2: if time before hit is at most 200 s and IFF answer is no"
    assert [row[2] for row in detail.tables[0].rows] == ["does not hold", "applies"]


def test_a_list_with_only_its_default_rule_scores_every_row():
    scored = predict(compile_document(EXAMPLE | {"rules": []}), table(other=[1, 2]))
    assert scored.rows() == [(0.05, 0.02, 0.1, "1")] * 2


def test_levels_match_in_any_case_and_as_a_spreadsheet_respells_them():
    engine = compile_document(
        with_first({"feature": "column:Armed", "test": "is not", "value": "No"})
    )
    armed = ["no", "FALSE", "yes", "never seen", None]
    rows = table(armed=armed, type=["light"] * 5, tbh_s=["inf"] * 5, iff=[1] * 5)
    assert predict(engine, rows)["rule"].to_list() == ["4", "4", "1", "1", "4"]


def test_a_table_that_lacks_a_column_or_has_a_bad_cell_is_refused():
    engine = compile_document(EXAMPLE)
    with pytest.raises(InputError, match="no column 'tbh_s'"):
        predict(engine, table(type=["light"], iff=["no"]))
    with pytest.raises(InputError, match="row 2, column 'type': 'tank' is not one of"):
        predict(engine, table(type=["light", "tank"], iff=[0, 0], tbh_s=[1, 2]))


@pytest.mark.parametrize(
    ("feature", "test", "value", "field"),
    [
        ("tbh_s", "is", "soon", "test"),
        ("type", "<=", 3, "test"),
        ("type", "is", "tank", "value"),
        ("speed_mps", ">", "fast", "value"),
        ("column:truth", "is", "1", "feature"),
    ],
)
def test_a_condition_must_fit_its_feature(feature, test, value, field):
    with pytest.raises(DocumentError) as refusal:
        compile_document(with_first({"feature": feature, "test": test, "value": value}))
    assert refusal.value.problems[0].path == ("rules", 0, "when", 0, field)


def test_changes_tell_new_adjusted_and_dropped_rules_apart():
    after = json.loads(json.dumps(with_first({"feature": "jamming", "test": "is", "value": "yes"})))
    after["rules"][1]["when"][0]["value"] = 150
    changes = rule_changes(*map(RulesDocument.model_validate, (EXAMPLE, after)))
    assert [each["change"] for each in changes] == ["new", "adjusted", "same", "same", "dropped"]
    assert changes[-1]["before"]["premise"] == "if type is missile"
