import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tewa.core.engines import compile_document
from tewa.core.errors import InputError
from tewa.core.exchange import read_model

BIF = """// A valve and its gauge
network "plant" { property "made; by { hand" ; }
variable Valve { type discrete [ 3 ] { open, half, shut }; property position = (1, 2); }
variable Gauge { type discrete [ 2 ] { high, low }; }
probability ( Valve ) { table 0.3333, 0.3333, 0.3333; }
/* out of order */
probability ( Gauge | Valve ) {
  (shut) 0.1, 0.9;
  (open) 0.8, 0.2;
  (half) 0.6, 0.4;
}"""
OLD_BIF = """network "plant" {}
variable "Valve" { type discrete[3] { "open" "half" "shut" }; }
variable "Gauge" { type discrete[2] { "high" "low" }; }
probability ( "Gauge" "Valve" ) { table 0.8 0.6 0.1 0.2 0.4 0.9; }
probability ( "Valve" ) { default 0.333 0.333 0.333; }
"""
NET = """net { name = "100% made up"; }
node Valve { states = ("open" "half" "shut"); }
discrete node Gauge { label = "G"; states = ("high" "low"); }
potential (Valve |) { data = (0.3333 0.3333 0.3333); }
potential (Gauge | Valve) { data = ((0.8 0.2) % open
  (0.6 0.4) % half }
  (0.1 0.9)); }
"""
XDSL = """<?xml version="1.0"?><smile id="plant"><nodes>
<cpt id="Valve"><state id="open"/><state id="half"/><state id="shut"/>
<probabilities>0.3333 0.3333 0.3333</probabilities></cpt>
<deterministic id="Flow"><state id="none"/><state id="some"/><state id="full"/>
<parents>Valve</parents><resultingstates>full some none</resultingstates></deterministic>
<cpt id="Gauge"><state id="high"/><state id="low"/><parents>Flow</parents>
<probabilities>0.1 0.9 0.6 0.4 0.8 0.2</probabilities></cpt></nodes></smile>"""
XMLBIF = """<?xml version="1.0"?><!DOCTYPE BIF [<!ELEMENT BIF ( NETWORK )*>]><BIF><NETWORK>
<VARIABLE TYPE="nature"><NAME>Valve</NAME>
<OUTCOME>open</OUTCOME><OUTCOME>half</OUTCOME><OUTCOME>shut</OUTCOME></VARIABLE>
<VARIABLE><NAME>Gauge</NAME><OUTCOME>high</OUTCOME><OUTCOME>low</OUTCOME></VARIABLE>
<DEFINITION><FOR>Valve</FOR><TABLE>0.3333 0.3333 0.3333</TABLE></DEFINITION>
<DEFINITION><FOR>Gauge</FOR><GIVEN>Valve</GIVEN><TABLE>.8 .2 .6 .4 .1 .9</TABLE></DEFINITION>
</NETWORK></BIF>"""
FIS = """[System]
Name='fan'
Type='mamdani'
NumInputs=1
NumRules=2
[Input1]
Name='heat'
Range=[0 40]
NumMFs=2
MF1='mild':'gaussmf',[2 10]
MF2='hot':'trapmf',[20 30 40 40]
[Output1]
Name='speed'
Range=[0 100]
MF1='slow':'trimf',[0 20 40]
MF2='fast':'trimf',[60 80 100]
[Rules]
-2, 1 (0.5) : 1
2, 2 (1) : 2
"""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "My model.txt"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_model(path)

    return read


@pytest.mark.parametrize(
    "content",
    [
        BIF,
        OLD_BIF,
        NET,
        XDSL,
        XMLBIF,
        BIF.replace("\n", "\r\n").encode("utf-16"),
        gzip.compress(NET.encode()),
        BIF.replace("\n", "\r"),
    ],
    ids=["bif", "old-bif", "net", "xdsl", "xmlbif", "windows", "packed", "old-mac"],
)
def test_every_format_gives_the_same_network(read, content):
    document = read(content)
    assert document["slug"] == "my-model"
    answer = compile_document(document).query("Valve", {"Gauge": "high"}, {})
    assert answer == pytest.approx({"open": 8 / 15, "half": 6 / 15, "shut": 1 / 15})


def test_a_fuzzy_system(read):
    document = read(FIS)
    assert document["inputs"][0]["terms"][0]["parameters"] == [10, 2]
    engine = compile_document(document)
    assert engine.query("speed", {"heat": "35"}, {}) == {"value": pytest.approx(80, abs=0.01)}
    assert engine.query("speed", {"heat": "5"}, {}) == {"value": pytest.approx(20, abs=0.01)}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (BIF.replace("(half) 0.6, 0.4;", ""), "line 7: Gauge has no row for Valve = half"),
        (BIF.replace("(half)", "(open)"), r"Gauge has two rows for \(open\)"),
        (BIF.replace("(half)", "(ajar)"), r"Gauge has a row for \(ajar\)"),
        (BIF.replace("0.6, 0.4", "0.6, 0.6"), "this row of Gauge sums to 1.2"),
        (BIF.replace("0.6, 0.4", "nan, 0.4"), "in Gauge"),
        (BIF.replace("[ 3 ]", "[ 4 ]"), "line 3: Valve declares 4 states and lists 3"),
        (BIF[:-1], "ends in the middle of a block"),
        (BIF[: BIF.index("/*")], "Gauge has no table"),
        (NET.replace("discrete node", "continuous node"), "Gauge is a continuous node"),
        (NET.replace("(0.6 0.4)", ""), "Gauge needs 6 probabilities, and has 4"),
        (XDSL.replace("deterministic", "noisymax"), "Flow is a noisymax node"),
        (XDSL.replace("full some", "full lots"), "Flow needs one of its states"),
        (XMLBIF.replace("<!ELEMENT BIF ( NETWORK )*>", '<!ENTITY a "b">'), "XML entities"),
        (XMLBIF.replace("nature", "decision"), "Valve is a decision node"),
        (FIS.replace("mamdani", "sugeno"), "Type is 'sugeno'"),
        (FIS.replace("gaussmf", "gbellmf"), "heat has the term .*gbellmf"),
        (FIS.replace("2, 2 (1)", "2, -2 (1)"), "line 19: speed has no term -2"),
        (FIS.replace("2, 2 (1) : 2", ""), "NumRules is 2, and the file has 1"),
        ("time,track\n0,A\n", "not a model in JSON, BIF"),
    ],
    ids=lambda value: value[:30] if len(value) < 60 else "",
)
def test_what_cannot_be_read_exactly_is_refused(read, content, message):
    with pytest.raises(InputError, match=f"^My model.txt.*{message}"):
        read(content)


def test_a_huge_table_is_refused_before_it_is_built(read):
    names = [f"v{index}" for index in range(41)]
    text = "".join(f"variable {name} {{ type discrete [2] {{a, b}}; }}\n" for name in names)
    with pytest.raises(InputError, match="with v0, the tables pass the limit"):
        read(text + f"probability (v0 | {', '.join(names[1:])}) {{ default 0.5, 0.5; }}")


@given(st.sampled_from([BIF, OLD_BIF, NET, XDSL, XMLBIF, FIS]), st.data())
def test_a_damaged_file_is_read_or_refused(read, text, data):
    start = data.draw(st.integers(0, len(text)))
    stop = start + data.draw(st.integers(0, 12))
    damaged = text[:start] + data.draw(st.text('{}();,|"<>=[]%/ \n0-9ae', max_size=3)) + text[stop:]
    try:
        assert read(damaged)["engine"] in ("bayes", "mamdani")
    except InputError as error:
        assert error.source == "My model.txt"


@pytest.mark.parametrize("stem", ["Climate", "track", "type"])
def test_a_model_may_be_named_like_a_column_of_score_files(tmp_path, stem):
    path = tmp_path / f"{stem}.bif"
    path.write_text(BIF)
    document = read_model(path)
    assert (document["slug"], document["name"]) == (f"{stem.lower()}-model", stem)


@pytest.mark.parametrize(
    ("term", "corners"),
    [
        ("'linzmf',[10 20]", [0, 0, 10, 20]),
        ("'linsmf',[10 20]", [10, 20, 40, 40]),
        ("'trapmf',[-Inf 5 20 Inf]", [0, 0, 40, 40]),
    ],
)
def test_a_fuzzy_shoulder_is_level_to_the_end_of_the_range(read, term, corners):
    document = read(FIS.replace("'gaussmf',[2 10]", term))
    assert document["inputs"][0]["terms"][0]["parameters"] == corners
