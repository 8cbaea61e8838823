import json
import subprocess
import sys

import pytest

from tests.command import tewa
from tests.reference import reference


def query(*arguments):
    done = tewa("query", *arguments)
    assert done.refusal is None
    return json.loads(done.out)


def test_a_shipped_network_by_node_or_by_feature():
    assert query("johansson-falkman", "--node", "threat")["true"] == pytest.approx(0.341, abs=5e-4)
    by_node = query("johansson-falkman", "--node", "Threat", "--given", "distance=Close")
    assert query(
        "johansson-falkman", "--node", "Threat", "--given", "distance_m=9000"
    ) == pytest.approx(by_node)


def test_a_likelihood_is_multiplied_in():
    answer = query(
        "johansson-falkman", "--node", "Climate", "--likelihood", "Climate=calm:0.8|tense:0.1"
    )
    assert answer == pytest.approx({"calm": 0.8, "tense": 0.2, "hostile": 0})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            [
                "--given",
                "Type=missile",
                "--given",
                "WithinEnvelope=true",
                "--given",
                "Capability=low",
            ],
            "Impossible evidence",
        ),
        (["--given", "Type=zeppelin"], "no state of Type named 'zeppelin'; use one of airliner"),
        (["--given", "Girth=1"], "no node 'Girth'"),
        (["--given", "Type"], "not written as NAME=VALUE"),
        (["--given", "distance_m=near"], "distance_m: expected a number"),
        (["--likelihood", "Type=drone:-1"], "a weight of 0 or more"),
    ],
)
def test_bad_evidence(options, message):
    assert message in tewa("query", "johansson-falkman", "--node", "Threat", *options).refusal


def test_the_reference_queries():
    cases = json.loads(reference("networks/expected.json").read_text())
    assert len(cases) == 40
    for case in cases:
        options = [f"--given={node}={state}" for node, state in case["evidence"].items()]
        for node, weights in case["likelihoods"].items():
            options.append(
                f"--likelihood={node}=" + "|".join(f"{s}:{w}" for s, w in weights.items())
            )
        answer = query(reference(f"networks/{case['file']}"), "--node", case["query"], *options)
        assert answer == pytest.approx(case["posterior"], abs=1e-6), case


@pytest.mark.parametrize(
    ("service", "food", "tip"), [(1, 2, 5.554), (3, 8, 18.006), (7, 8, 20.344)]
)
def test_the_reference_fuzzy_system(service, food, tip):
    given = [f"--given=service={service}", f"--given=food={food}"]
    assert query(reference("networks/tipper.fis"), "--node", "tip", *given) == {
        "value": pytest.approx(tip, abs=0.01)
    }


def test_the_reference_cases():
    rounded = reference("cases/rounded.bif")
    assert query(rounded, "--node", "Alarm")["yes"] == pytest.approx(0.4)
    assert query(rounded, "--node", "Alarm", "--given", "Kind=a")["yes"] == pytest.approx(0.1)
    assert (
        "Alarm has no row for Kind = b"
        in tewa("query", reference("cases/missing-row.bif"), "--node", "Alarm").refusal
    )
    assert (
        "VisualBlight"
        in tewa("query", reference("networks/ViewSinkPuget.xdsl"), "--node", "Highways").refusal
    )
    impossible = ["--given=either=yes", "--given=lung=no", "--given=tub=no"]
    for node in ("asia", "tub", "smoke", "lung", "bronc", "either", "xray", "dysp"):
        assert (
            "Impossible evidence"
            in tewa("query", reference("networks/asia.bif"), "--node", node, *impossible).refusal
        )


def test_a_model_file_is_queried_without_loading_polars(tmp_path):
    (path := tmp_path / "coin.bif").write_text(
        "variable A { type discrete [2] { a, b }; } probability (A) { table 0.25, 0.75; }"
    )
    command = [sys.executable, "-X", "importtime", "-m", "tewa", "query", path, "--node", "A"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == {"a": 0.25, "b": 0.75}
    assert "polars" not in done.stderr
