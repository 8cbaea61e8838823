"""threat = P(threat node = threat state | the evidence that the bindings give)."""

from collections.abc import Mapping
from math import prod

import numpy as np

from tewa.core.arrays import Floats
from tewa.core.engines.base import Detail, Engine, Json, Likelihoods, Scores, Table
from tewa.core.engines.bayes.document import BayesDocument, Binding, Node
from tewa.core.engines.bayes.evidence import Evidence, Likelihood, Observation, read_evidence
from tewa.core.engines.bayes.network import Network
from tewa.core.engines.document import refuse
from tewa.core.errors import DocumentError, InputError, choose
from tewa.core.features.catalogue import lookup
from tewa.core.features.columns import Cases, Features

MAX_COMBINATIONS = 4_096


class BayesEngine(Engine[BayesDocument]):
    title = "Bayesian network"
    document_type = BayesDocument

    def __init__(self, document: BayesDocument) -> None:
        super().__init__(document)
        self.network = Network(document.nodes)
        self._bound = [(node, node.binding) for node in document.nodes if node.binding]
        self.inputs = tuple(dict.fromkeys(binding.feature for _, binding in self._bound))
        self._state = self.network.nodes[document.threat.node].states.index(document.threat.state)
        combinations = prod(_alternatives(binding) for _, binding in self._bound)
        if combinations > MAX_COMBINATIONS:
            refuse(
                f"too large to solve exactly: probability evidence can come in {combinations:,} "
                f"combinations, and the limit is {MAX_COMBINATIONS:,}; make some a likelihood",
                "nodes",
            )
        self.network.check_solvable(document.threat.node, (node.name for node, _ in self._bound))

    def score(self, features: Features) -> Scores:
        posterior = self.network.posterior(self.document.threat.node, self._evidence(features))
        return Scores(posterior[self._state])

    def marginals(self, features: Features) -> dict[str, list[float] | None]:
        """Each node's posterior for one case. None: impossible evidence, or too large to solve."""
        # Unknown inputs are passed too, so that every case can use the same plans.
        evidence = self._evidence(features)
        marginals: dict[str, list[float] | None] = {}
        for name in self.network.nodes:
            try:
                posterior = self.network.posterior(name, evidence).ravel()
            except DocumentError:
                posterior = np.array([np.nan])
            marginals[name] = None if np.isnan(posterior).any() else posterior.tolist()
        return marginals

    def detail(self, features: Features) -> Detail:
        evidence = self._evidence(features)
        states, seen = {}, {}
        for node, binding in self._bound:
            shares = self._shares(node.name, evidence[node.name])
            if shares.any():
                seen[node.name] = _in_words(node, shares)
                if binding.boundaries is not None:
                    states[binding.feature] = node.states[int(shares.argmax())]
        marginals = self.marginals(features)
        rows: list[list[str | float | None]] = [
            [
                name,
                seen.get(name, ""),
                _in_words(self.network.nodes[name], np.array(posterior or [])),
            ]
            for name, posterior in marginals.items()
        ]
        possible = marginals[self.document.threat.node] is not None
        table = Table("Posteriors", ["Node", "Evidence", "Posterior"], rows)
        return Detail([table], states, "" if possible else "impossible evidence")

    def query(self, node: str, given: Mapping[str, str], likelihoods: Likelihoods) -> Json:
        """`given` holds nodes' states, or the values of bound features."""
        nodes = self.network.nodes
        stated = {choose(name, [*nodes, *self.inputs], "node"): given[name] for name in given}
        bound = self._evidence(Cases([{n: v for n, v in stated.items() if n not in nodes}]))
        evidence = {name: each for name, each in bound.items() if self._shares(name, each).any()}
        findings = [(name, {state: 1.0}) for name, state in stated.items() if name in nodes]
        weights: dict[str, Floats] = {}
        for typed, finding in [*findings, *likelihoods.items()]:
            name = choose(typed, nodes, "node")
            if name in evidence:
                raise InputError(f"{name} is given both itself and through its feature")
            states = nodes[name].states
            by_state = {choose(s, states, f"state of {name} named"): finding[s] for s in finding}
            vector = np.reshape([by_state.get(state, 0.0) for state in states], (-1, 1, 1))
            weights[name] = weights.get(name, 1.0) * vector / (vector.max() or 1)
        evidence |= {name: Likelihood(each) for name, each in weights.items()}
        target = nodes[choose(node, nodes, "node")]
        posterior = self.network.posterior(target.name, evidence).ravel()
        if np.isnan(posterior).any():
            raise InputError("Impossible evidence: what is given has probability 0 in this network")
        return dict(zip(target.states, posterior.tolist(), strict=True))

    def _evidence(self, features: Features) -> dict[str, Evidence]:
        return {node.name: read_evidence(node, binding, features) for node, binding in self._bound}

    def _shares(self, name: str, evidence: Evidence) -> Floats:
        """One case's evidence as a weight for each state; all zero if it says nothing."""
        states = len(self.network.nodes[name].states)
        if isinstance(evidence, Likelihood):
            weights = evidence.weights.ravel()
            return weights if weights.min() < 1 else np.zeros(states)
        shares = np.zeros(states + 1)
        if isinstance(evidence, Observation):
            shares[evidence.codes.item()] = 1
        else:
            for code, weight in evidence.alternatives:
                shares[code.item()] += weight.item()
        return shares[:states]


def _alternatives(binding: Binding) -> int:
    if binding.evidence == "likelihood":
        return 1
    feature = lookup(binding.feature)
    return len(feature.levels) if feature.kind == "category" else 1 + any(binding.overlaps or ())


def _in_words(node: Node, shares: Floats) -> str:
    shown = [index for index in np.argsort(-shares, kind="stable") if shares[index] >= 0.005]
    if len(shown) == 1 and shares[shown[0]] == 1:
        return str(node.states[shown[0]])
    return ", ".join(f"{node.states[index]} {shares[index]:.2f}" for index in shown)
