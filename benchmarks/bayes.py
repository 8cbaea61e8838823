"""Bayesian scoring beside pyAgrum and pgmpy. Both peers answer one row at a time."""

import sys
from collections.abc import Callable, Iterator, Mapping
from graphlib import TopologicalSorter
from pathlib import Path

import numpy as np
import pyagrum as gum
from pgmpy.factors.discrete import TabularCPD
from pgmpy.inference import VariableElimination

from benchmarks.harness import Ratio, medians
from tewa.core import engines
from tewa.core.engines.base import Json
from tewa.core.engines.bayes.evidence import Evidence, Likelihood, Observation, read_evidence
from tewa.core.exchange import read_model
from tewa.core.exchange.export import to_pgmpy
from tewa.core.features.reports import ReportFeatures
from tewa.core.tracks.simulator.exercise import benchmark

# The bnlearn repository's networks, which are not ours to pass on.
NETWORKS = Path(__file__).resolve().parents[2] / "shared" / "networks"
BLOCK = 12_500
SAMPLE = 3_000

# Node → a state's index, or a likelihood.
Row = dict[str, int | list[float]]


def run() -> Iterator[Ratio]:
    exercise = benchmark(100_000, seed=11)
    features = ReportFeatures(exercise.tracks.reports, exercise.assets)
    yield from _shipped("johansson-falkman", "hard", features, 1_000)
    yield from _shipped("standard", "soft", features, 200)
    for name, target in (("alarm", "HYPOVOLEMIA"), ("hepar2", "Cirrhosis")):
        if (NETWORKS / f"{name}.bif").exists():
            yield _every_leaf(name, target)
        else:
            print(f"Left out: {name}.bif is not in {NETWORKS}", file=sys.stderr)


def _shipped(slug: str, kind: str, features: ReportFeatures, goal: float) -> Iterator[Ratio]:
    """We start from feature values, and the peers from evidence that is ready for them."""
    engine = engines.load(slug)
    document = engine.document.model_dump()
    blocks = [features.block(start, start + BLOCK) for start in range(0, features.shape[1], BLOCK)]
    threat = np.hstack([np.broadcast_to(engine.score(b).threat, b.shape) for b in blocks])
    bound = [node for node in engine.document.nodes if node.binding]
    evidence = {node.name: read_evidence(node, node.binding, features) for node in bound}
    # One target's reports in order, as they come: pyAgrum is quickest when little changes.
    rows = [_row(document, evidence, 0, report) for report in range(SAMPLE)]

    peers = {"pyAgrum": (_pyagrum(document), SAMPLE), "pgmpy": (_pgmpy(document), SAMPLE // 30)}
    for name, (answer, count) in peers.items():
        np.testing.assert_allclose(answer(rows[:count]), threat[0, :count], atol=1e-9)
        ours, theirs = medians(
            lambda: [engine.score(block) for block in blocks],
            lambda answer=answer, count=count: answer(rows[:count]),
            repeats=3,
        )
        yield Ratio(
            f"Bayesian scoring, {kind} evidence, `{slug}`, a row",
            name,
            1e6 * ours / threat.size,
            1e6 * theirs / count,
            at_least=goal if name == "pyAgrum" else 1,
            unit="µs",
        )


def _every_leaf(name: str, target: str) -> Ratio:
    document = read_model(NETWORKS / f"{name}.bif")
    nodes = {node["name"]: node for node in document["nodes"]}
    document["threat"] = {"node": target, "state": nodes[target]["states"][0]}
    leaves = [
        n for n in nodes if n != target and all(n not in m["parents"] for m in nodes.values())
    ]
    random = np.random.default_rng(5)
    drawn = np.column_stack([random.integers(len(nodes[n]["states"]), size=12_000) for n in leaves])
    distinct = random.permutation(np.unique(drawn, axis=0))[:10_000]
    assert len(distinct) == 10_000
    evidence = {
        leaf: Observation(distinct[np.newaxis, :, i].copy()) for i, leaf in enumerate(leaves)
    }
    rows: list[Row] = [dict(zip(leaves, row, strict=True)) for row in distinct.tolist()]

    def ours() -> object:
        return engines.compile_document(document).network.posterior(target, evidence)[0, 0]

    answers = []
    (theirs,) = medians(lambda: answers.extend(_pyagrum(document)(rows)), repeats=1)
    np.testing.assert_allclose(answers, ours(), atol=1e-9)
    work = f"10,000 distinct rows on every leaf of `{name}.bif`, compiling included"
    return Ratio(work, "pyAgrum", *medians(ours), theirs, at_least=250)


def _row(document: Json, evidence: Mapping[str, Evidence], asset: int, report: int) -> Row:
    sizes = {node["name"]: len(node["states"]) for node in document["nodes"]}
    row: Row = {}
    for name, each in evidence.items():
        if isinstance(each, Likelihood):
            row[name] = each.weights[:, asset, report].tolist()
        elif (code := int(each.codes[asset, report])) < sizes[name]:
            row[name] = code
    return row


def _pyagrum(document: Json) -> Callable[[list[Row]], list[float]]:
    nodes, network = {node["name"]: node for node in document["nodes"]}, gum.BayesNet()
    for name in TopologicalSorter({n: node["parents"] for n, node in nodes.items()}).static_order():
        network.add(gum.LabelizedVariable(name, name, nodes[name]["states"]))
        for parent in reversed(nodes[name]["parents"]):
            network.addArc(parent, name)
        table = np.array(nodes[name]["table"])
        network.cpt(name).fillWith((table / table.sum(axis=1, keepdims=True)).ravel().tolist())
    target = document["threat"]["node"]
    state = nodes[target]["states"].index(document["threat"]["state"])
    inference = gum.LazyPropagation(network)
    inference.setNumberOfThreads(1)
    inference.addTarget(target)

    def answer(rows: list[Row]) -> list[float]:
        found, previous = [], {}
        inference.eraseAllEvidence()
        for row in rows:
            for name in previous.keys() - row.keys():
                inference.eraseEvidence(name)
            inference.updateEvidence(row)
            found.append(inference.posterior(target)[state])
            previous = row
        return found

    return answer


def _pgmpy(document: Json) -> Callable[[list[Row]], list[float]]:
    states = {node["name"]: node["states"] for node in document["nodes"]}
    target, model = document["threat"], to_pgmpy(document)

    def answer_one(row: Row) -> float:
        hard = {name: states[name][each] for name, each in row.items() if isinstance(each, int)}
        soft = [
            TabularCPD(name, len(each), [[w] for w in each], state_names={name: states[name]})
            for name, each in row.items()
            if name not in hard
        ]
        found = VariableElimination(model).query(
            [target["node"]], hard, soft or None, show_progress=False
        )
        return found.values[states[target["node"]].index(target["state"])]

    return lambda rows: [answer_one(row) for row in rows]
