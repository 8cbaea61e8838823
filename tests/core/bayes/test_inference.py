"""Random networks, against pgmpy and against the joint distribution written out."""

from itertools import product
from math import prod

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tewa.core.engines import compile_document
from tewa.core.engines.bayes import network as network_module
from tewa.core.engines.bayes import order, plan
from tewa.core.engines.bayes.evidence import Likelihood, Mixture, Observation
from tewa.core.errors import DocumentError
from tewa.core.exchange.export import to_pgmpy

ASSETS, REPORTS = 2, 4
SEEDS = st.integers(0, 2**32)


def document_of(nodes):
    threat = {"node": nodes[0]["name"], "state": nodes[0]["states"][0]}
    return {
        "engine": "bayes",
        "slug": "made-up",
        "name": "Made up",
        "threat": threat,
        "nodes": nodes,
    }


def random_document(rng, most, zeros):
    nodes = []
    for index in range(rng.integers(1, most + 1)):
        parents = [nodes[i] for i in rng.permutation(index)[: rng.integers(4)]]
        states = rng.integers(1 if zeros else 2, 5)
        table = rng.dirichlet(np.ones(states), prod(len(parent["states"]) for parent in parents))
        table[(rng.random(table.shape) < zeros) & (table < table.max(axis=1, keepdims=True))] = 0
        nodes.append(
            {
                "name": f"n{index}",
                "states": [f"s{state}" for state in range(states)],
                "parents": [parent["name"] for parent in parents],
                "table": (table / table.sum(axis=1, keepdims=True)).tolist(),
            }
        )
    return document_of([nodes[i] for i in rng.permutation(len(nodes))])


def random_evidence(rng, nodes, kinds):
    evidence = {}
    for node in nodes:
        states, kind = len(node["states"]), rng.choice(["none", *kinds])
        rows = (rng.choice([1, ASSETS]), rng.choice([1, REPORTS, REPORTS]))
        if kind == "observation":
            evidence[node["name"]] = Observation(np.sort(rng.integers(states + 1, size=rows)))
        elif kind == "likelihood":
            evidence[node["name"]] = Likelihood(rng.random((states, *rows)))
        elif kind == "mixture":
            share = rng.choice([0, 0.3, 1, 1], size=rows)
            codes = rng.integers(states + 1, size=(2, *rows))
            evidence[node["name"]] = Mixture([(codes[0], share), (codes[1], 1 - share)])
    return evidence


def at(array, asset, report):
    return array[..., asset % array.shape[-2], report % array.shape[-1]]


def brute_force(nodes, target, evidence, row):
    axis = {node["name"]: index for index, node in enumerate(nodes)}
    size = {node["name"]: len(node["states"]) for node in nodes}
    factors = []
    for node in nodes:
        family = [*node["parents"], node["name"]]
        factors += [np.reshape(node["table"], [size[n] for n in family]), [axis[n] for n in family]]
    joint = np.einsum(*factors, list(axis.values()))

    def picks(name, code):
        return np.ones(size[name]) if code == size[name] else np.eye(size[name])[code]

    choices = []
    for name, each in evidence.items():
        if isinstance(each, Likelihood):
            choices.append([(at(each.weights, *row), 1)])
        elif isinstance(each, Observation):
            choices.append([(picks(name, at(each.codes, *row)), 1)])
        else:
            choices.append([(picks(name, at(c, *row)), at(w, *row)) for c, w in each.alternatives])
    total = np.zeros(size[target])
    for choice in product(*choices):
        vectors = [
            x for name, (v, _) in zip(evidence, choice, strict=True) for x in (v, [axis[name]])
        ]
        marginal = np.einsum(joint, list(axis.values()), *vectors, [axis[target]])
        if marginal.sum():
            total += prod(weight for _, weight in choice) * marginal / marginal.sum()
    return total / total.sum() if total.sum() else total * np.nan


@settings(max_examples=200)
@given(SEEDS, st.booleans(), st.booleans())
def test_all_kinds_of_evidence_agree_with_brute_force(seed, in_slices, searched):
    rng = np.random.default_rng(seed)
    document = random_document(rng, most=7, zeros=0.3)
    nodes, target = document["nodes"], document["threat"]["node"]
    evidence = random_evidence(rng, nodes, ["observation", "likelihood", "mixture"])
    with pytest.MonkeyPatch.context() as patch:
        if searched:
            patch.setattr(plan, "MANY_ROWS", 0)
            patch.setattr(network_module, "MANY_ROWS", 0)
            patch.setattr(network_module, "_LONG_RUN", seed % 3)
            patch.setattr(plan, "CHEAP_NS", 0)
            patch.setattr(order, "_MOVES", 60)
        if in_slices:
            patch.setattr(network_module, "_MAX_ENTRIES", 1)
        posterior = compile_document(document).network.posterior(target, evidence)
    for row in product(range(ASSETS), range(REPORTS)):
        np.testing.assert_allclose(
            at(posterior, *row), brute_force(nodes, target, evidence, row), atol=1e-12
        )


@settings(max_examples=40)
@given(SEEDS)
def test_many_rows_of_hard_evidence_agree_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    document = random_document(rng, most=6, zeros=0.3)
    nodes, target = document["nodes"], document["threat"]["node"]
    shapes = [(1, 1), (1, plan.MANY_ROWS), (ASSETS, plan.MANY_ROWS)]
    evidence = {
        node["name"]: Observation(
            rng.integers(len(node["states"]) + 1, size=shapes[-index % 3 - 1], dtype=np.uint8)
        )
        for index, node in enumerate(nodes)
    }
    posterior = compile_document(document).network.posterior(target, evidence)
    for row in rng.integers([ASSETS, plan.MANY_ROWS], size=(10, 2)):
        np.testing.assert_allclose(
            at(posterior, *row), brute_force(nodes, target, evidence, row), atol=1e-12
        )


@settings(max_examples=40)
@given(SEEDS)
def test_larger_networks_agree_with_pgmpy(seed):
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.inference import VariableElimination

    rng = np.random.default_rng(seed)
    document = random_document(rng, most=18, zeros=0)
    target, *others = document["nodes"]
    evidence = random_evidence(rng, others, ["observation", "likelihood"])
    posterior = compile_document(document).network.posterior(target["name"], evidence)

    hard, virtual = {}, []
    for node in others:
        name, states, each = node["name"], node["states"], evidence.get(node["name"])
        if isinstance(each, Likelihood):
            weights = at(each.weights, 1, 2)[:, np.newaxis]
            virtual.append(TabularCPD(name, len(states), weights, state_names={name: states}))
        elif each and at(each.codes, 1, 2) < len(states):
            hard[name] = states[at(each.codes, 1, 2)]
    answer = VariableElimination(to_pgmpy(document)).query(
        [target["name"]], hard, virtual_evidence=virtual or None, show_progress=False
    )
    np.testing.assert_allclose(at(posterior, 1, 2), answer.values, atol=1e-10)


def binary(name, parents, table):
    return {"name": name, "states": ["yes", "no"], "parents": parents, "table": table}


def test_very_unlikely_evidence_is_not_taken_for_impossible():
    rare = [[1e-3, 1 - 1e-3], [2e-3, 1 - 2e-3]]
    signs = [binary(f"sign{i}", ["cause"], rare[:: 1 if i % 2 else -1]) for i in range(600)]
    network = compile_document(document_of([binary("cause", [], [[0.3, 0.7]]), *signs])).network
    evidence = {sign["name"]: Observation(np.zeros((1, 1), int)) for sign in signs}
    assert network.posterior("cause", evidence).ravel() == pytest.approx([0.3, 0.7])


def test_a_network_too_large_to_solve_is_refused():
    roots = [binary(f"r{i}", [], [[0.5, 0.5]]) for i in range(40)]
    links = [
        binary(f"r{i}-r{j}", [f"r{i}", f"r{j}"], [[0.5, 0.5]] * 4) | {"binding": {"feature": "iff"}}
        for i in range(40)
        for j in range(i)
    ]
    with pytest.raises(DocumentError, match="nodes: too large to solve exactly"):
        compile_document(document_of([*roots, *links]))
