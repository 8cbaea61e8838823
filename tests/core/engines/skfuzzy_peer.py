"""A Mamdani document as a scikit-fuzzy system: the tests' oracle, and a benchmark's peer."""

import operator
from functools import reduce

import numpy as np
import skfuzzy
from skfuzzy import control

SHAPES = {
    "triangle": skfuzzy.trimf,
    "trapezoid": skfuzzy.trapmf,
    "gaussian": lambda x, parameters: skfuzzy.gaussmf(x, *parameters),
}
METHODS = {
    "min": np.fmin,
    "prod": np.multiply,
    "max": np.fmax,
    "probor": lambda a, b: a + b - a * b,
}


def simulation(document, points):
    """Each variable is sampled at `points` even steps, and at its terms' corners."""

    def variable(kind, given):
        corners = [p for term in given.terms if term.shape != "gaussian" for p in term.parameters]
        universe = np.union1d(np.linspace(*given.range, points), np.clip(corners, *given.range))
        made = kind(universe, given.name)
        for term in given.terms:
            made[term.name] = SHAPES[term.shape](universe, term.parameters)
        return made

    inputs = {each.name: variable(control.Antecedent, each) for each in document.inputs}
    output = variable(control.Consequent, document.output)
    rules = [
        control.Rule(
            reduce(
                operator.and_ if rule.connective == "and" else operator.or_,
                (
                    ~inputs[c.input][c.term] if c.negated else inputs[c.input][c.term]
                    for c in rule.when
                ),
            ),
            output[rule.then] % rule.weight,
            and_func=METHODS[document.and_method],
            or_func=METHODS[document.or_method],
        )
        for rule in document.rules
    ]
    return control.ControlSystemSimulation(control.ControlSystem(rules), cache=False)
