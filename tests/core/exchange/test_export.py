import pytest

from tewa.core.engines import compile_document, shipped
from tewa.core.errors import InputError
from tewa.core.exchange import read_model
from tewa.core.exchange.cpt import read_cpt, write_cpt
from tewa.core.exchange.export import write_bif, write_xdsl

AWKWARD = {
    "engine": "bayes",
    "slug": "awkward",
    "name": "Awkward",
    "threat": {"node": "Real threat", "state": "true"},
    "nodes": [
        {
            "name": "Real threat",
            "states": ["true", "false"],
            "parents": ["Kind"],
            "table": [[0.9, 0.1], [0.25, 0.75], [0.5, 0.5], [1e-5, 0.99999], [0.3, 0.7]],
        },
        {"name": "Kind", "states": ["F-16", "låg", "(0,5]", "_0_5_", "=1+1"], "table": [[0.2] * 5]},
    ],
}


@pytest.mark.parametrize("document", [shipped("johansson-falkman"), shipped("standard"), AWKWARD])
@pytest.mark.parametrize(
    ("write", "reader"), [(write_bif, "BIFReader"), (write_xdsl, "XDSLReader")]
)
def test_pgmpy_and_we_read_an_export_to_the_same_posteriors(tmp_path, document, write, reader):
    from pgmpy import readwrite
    from pgmpy.inference import VariableElimination

    path = tmp_path / "model"
    path.write_text(write(document).text, encoding="utf-8")
    theirs = VariableElimination(getattr(readwrite, reader)(str(path)).get_model())
    again, original = read_model(path), compile_document(document)

    cause = [n for n in original.document.nodes if n.name != document["threat"]["node"]][-1]
    expected = original.query(document["threat"]["node"], {cause.name: cause.states[1]}, {})
    nodes = {node["name"].replace("_", " "): node for node in again["nodes"]}
    target, cause = (nodes[n.replace("_", " ")] for n in (document["threat"]["node"], cause.name))
    given = {cause["name"]: cause["states"][1]}
    ours = compile_document(again).query(target["name"], given, {})
    assert list(ours.values()) == pytest.approx(list(expected.values()))
    answer = theirs.query([target["name"]], given, show_progress=False)
    assert answer.values == pytest.approx(list(expected.values()))


def test_an_export_says_what_it_renamed():
    assert write_bif(AWKWARD).renamed == [
        "The node Real threat is Real_threat.",
        "Kind's state (0,5] is _0_5__.",
        "Kind's state =1+1 is _1_1.",
    ]
    assert "{ F-16, låg, " in write_bif(AWKWARD).text
    assert {"Kind's state F-16 is F_16.", "Kind's state låg is lag."} < set(
        write_xdsl(AWKWARD).renamed
    )


def test_only_a_network_is_exported():
    with pytest.raises(InputError, match="only a Bayesian network"):
        write_bif(shipped("liang"))


@pytest.mark.parametrize("node", AWKWARD["nodes"])
def test_a_table_comes_back_from_csv(tmp_path, node):
    write_cpt(AWKWARD, node["name"], tmp_path / "cpt.csv")
    assert "\n=1+1" not in (tmp_path / "cpt.csv").read_text(encoding="utf-8")
    assert read_cpt(AWKWARD, node["name"], tmp_path / "cpt.csv") == node["table"]


SAVED = """Intent

P(Intent = false);climate;P(Intent = true)
0,3;HOSTILE;0,7
0,9;calm;0,1
0,5;tense;0,5
"""


def test_a_table_as_a_spreadsheet_saves_it(tmp_path):
    (tmp_path / "cpt.csv").write_text(SAVED)
    table = read_cpt(shipped("johansson-falkman"), "Intent", tmp_path / "cpt.csv")
    assert table == [[0.1, 0.9], [0.5, 0.5], [0.7, 0.3]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0,9;calm;0,1\n", "", "Intent has no row for calm"),
        ("calm", "tense", "line 6: this row is repeated"),
        ("calm", "balmy", "line 5.*Climate has no state 'balmy'"),
        ("0,9;", ";", "line 5: a cell is empty"),
        ("climate", "weather", "no column 'Climate'"),
    ],
)
def test_a_faulty_table_is_refused(tmp_path, old, new, message):
    (tmp_path / "cpt.csv").write_text(SAVED.replace(old, new))
    with pytest.raises(InputError, match=message):
        read_cpt(shipped("johansson-falkman"), "Intent", tmp_path / "cpt.csv")


def test_two_columns_for_one_state_are_refused(tmp_path):
    (tmp_path / "cpt.csv").write_text("Climate,P(Intent = true),P(Intent = true)\ncalm,0.1,0.2\n")
    with pytest.raises(InputError, match="heads two columns"):
        read_cpt(shipped("johansson-falkman"), "Intent", tmp_path / "cpt.csv")
