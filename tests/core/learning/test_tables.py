import numpy as np
import pytest

from tests.core.learning.making import labelled, sightings, table
from tewa.core.errors import InputError
from tewa.core.learning.columns import survey
from tewa.core.learning.tables import Choice, combined, read_labelled
from tewa.core.tables import Table, files

Y = [0, 1] * 15


def features(data):
    return [attribute.feature for attribute in data.attributes]


def test_catalogue_features_bind_by_name_and_other_columns_as_columns():
    rows = table(
        Speed_MPS=[1, 2],
        iff=["TRUE", "no"],
        identity=["Hostile", "friend:0.8|neutral:0.2"],
        type=["red", "blue"],
        size=[3, 4],
        y=[0, 1],
    )
    data, _ = labelled(rows)
    assert features(data) == ["speed_mps", "iff", "identity", "column:type", "column:size"]
    assert [a.levels[int(a.values[1])] for a in data.attributes[1:4]] == ["no", "friend", "blue"]


def test_a_spreadsheets_percentages_and_amounts_are_numbers():
    data, _ = labelled(table(share=["56%", "7.5 %"], cost=["$5,842.50", "-$12"], y=[0, 1]))
    assert [each.values.tolist() for each in data.attributes] == [[0.56, 0.075], [5842.5, -12]]


def test_ids_and_the_truth_are_left_out_unless_kept():
    rows = table(
        patientId=np.random.default_rng(0).permutation(30),
        note=[f"text {n}" for n in range(30)],
        truth=Y,
        age=range(30),
        grid=np.arange(30) * 3,
        y=Y,
    )
    data, notices = labelled(rows)
    assert features(data) == ["column:age", "column:grid"]
    assert [notice.split("'")[1] for notice in notices] == ["patientId", "note", "truth", "age"]
    data, _ = labelled(rows, keep=["patientid"], leave_out=["AGE"])
    assert features(data) == ["column:patientId", "column:grid"]
    with pytest.raises(InputError, match="never an input"):
        labelled(rows, keep=["truth"])


def test_blanks_are_missing_infinity_is_a_number_and_rows_without_a_label_are_left_out():
    data, notices = labelled(
        table(x=["1", "?", "inf", "4"], k=["a", "NA", "A", "b"], y=["1.0", "0", "1", None])
    )
    np.testing.assert_equal(
        [a.values for a in data.attributes], [[1, np.nan, np.inf], [0, np.nan, 0]]
    )
    assert data.outcome.tolist() == [True, False, True]
    assert notices == ["Rows with no 'y' were left out: 1."]


def test_a_level_is_the_same_however_its_accents_are_composed():
    data, _ = labelled(table(k=["caf\u00e9", "Cafe\u0301", "tea"], y=[1, 1, 0]))
    assert data.attributes[0].levels == ("caf\u00e9", "tea")


@pytest.mark.parametrize("positive", ["yes", " YES", "true", "1"])
def test_the_positive_value_may_be_spelt_another_way(positive):
    data, _ = labelled(table(x=[1, 2], y=["No", "Yes"]), positive=positive)
    assert (data.positive, data.outcome.tolist()) == ("Yes", [False, True])


@pytest.mark.parametrize(
    ("columns", "choice", "message"),
    [
        (
            {"x": Y, "y": ["a", "b"] * 14 + ["a", "c"]},
            {},
            "row 30, column 'y'.*has 3: 'a', 'b', 'c'",
        ),
        ({"x": Y, "y": [1] * 30}, {}, "needs two values, and this has 1"),
        ({"x": Y, "y": Y}, {"positive": "7"}, "no row has the value '7'; they have '0', '1'"),
        ({"x": Y, "y": Y}, {"label": "z"}, "no column 'z'; the columns are x, y"),
        ({"x": Y, "y": Y}, {"leave_out": ["x"]}, "no column is left"),
        (
            {"x": [*map(str, range(29)), "1o"], "y": Y},
            {},
            "row 30, column 'x': '1o' is not a number",
        ),
    ],
)
def test_a_refusal_names_its_cause(columns, choice, message):
    with pytest.raises(InputError, match=message):
        labelled(table(**columns), **choice)


def test_added_rows_may_have_their_columns_in_another_order_and_case():
    first, more = (
        table(x=["1", "2"], gap=[None, None], y=[0, 1]),
        table(Y=[1], X=[3.5], gap=[7], z=[0]),
    )
    whole, _, notices = combined([first, more], survey(first), Choice("y", "1"))
    assert whole.frame["x"].to_list() == [1, 2, 3.5]
    assert features(labelled(whole)[0]) == ["column:x", "column:gap"]
    assert notices == ["Columns that the first table lacks were left out: z."]
    with pytest.raises(InputError, match="no column 'x'"):
        combined([first, table(y=[1], gap=[1])], survey(first), Choice("y", "1"))


def test_added_rows_that_repeat_the_earlier_ones_are_pointed_out():
    first, grown = Table.of(sightings(90)[:60]), Table.of(sightings(90))
    *_, notices = combined([first, grown], survey(first), Choice("verdict", "hostile"))
    assert notices[0].startswith("60 of the added rows repeat earlier ones")


def test_a_file_read_in_many_parts_gives_the_same_rows(tmp_path, monkeypatch):
    sightings(3000).write_csv(path := tmp_path / "rows.csv")
    whole, _ = labelled(read_labelled(path), "verdict", "hostile")
    monkeypatch.setattr(files, "BLOCK_BYTES", 20_000)
    parts, _ = labelled(read_labelled(path), "verdict", "hostile")
    assert (
        features(parts)
        == features(whole)
        == ["speed_mps", *(f"column:{n}" for n in ("range", "emitter", "wind"))]
    )
    np.testing.assert_equal(
        [a.values for a in parts.attributes], [a.values for a in whole.attributes]
    )
