"""Run by `benchmarks.mamdani` in pyfuzzylite's environment. Prints its best settings and time."""

import json
import statistics
import sys
import time

import fuzzylite as fl
import numpy as np

SHAPES = {"triangle": fl.Triangle, "trapezoid": fl.Trapezoid, "gaussian": fl.Gaussian}
RESOLUTIONS = (20, 30, 40, 50, 60, 80, 100, 150, 200, 300, 500, 1000)
BATCHES = (300, 1_000, 3_000, 10_000, 30_000)
TRIAL_ROWS = 30_000


def build(document: dict, resolution: int) -> fl.Engine:
    def variable(given: dict) -> dict:
        terms = [
            SHAPES[term["shape"]](term["name"], *term["parameters"]) for term in given["terms"]
        ]
        low, high = given["range"]
        return {"name": given["name"], "minimum": low, "maximum": high, "terms": terms}

    def text(rule: dict) -> str:
        clauses = (f"{c['input']} is {'not ' * c['negated']}{c['term']}" for c in rule["when"])
        premise = f" {rule['connective']} ".join(clauses)
        return f"if {premise} then {output.name} is {rule['then']} with {rule['weight']}"

    output = fl.OutputVariable(
        **variable(document["output"]),
        aggregation=fl.Maximum(),
        defuzzifier=fl.Centroid(resolution),
    )
    rules = fl.RuleBlock(
        conjunction=fl.Minimum(),
        disjunction=fl.Maximum(),
        implication=fl.Minimum(),
        activation=fl.General(),
        rules=[fl.Rule.create(text(rule)) for rule in document["rules"]],
    )
    inputs = [fl.InputVariable(**variable(given)) for given in document["inputs"]]
    return fl.Engine(input_variables=inputs, output_variables=[output], rule_blocks=[rules])


def infer(engine: fl.Engine, rows: np.ndarray, batch: int) -> np.ndarray:
    results = []
    for start in range(0, len(rows), batch):
        engine.input_values = rows[start : start + batch]
        engine.process()
        results.append(engine.output_variables[0].value)
    return np.concatenate(results)


def seconds(engine: fl.Engine, rows: np.ndarray, batch: int) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        infer(engine, rows, batch)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main() -> None:
    given, agreement = np.load(sys.argv[1]), float(sys.argv[2])
    document, rows, expected = (
        json.loads(given["document"].item()),
        given["inputs"],
        given["expected"],
    )
    # The coarsest grid that gives our answers is its fastest fair setting.
    for resolution in RESOLUTIONS:
        engine = build(document, resolution)
        if np.abs(infer(engine, rows, 3_000) - expected).max() <= agreement:
            break
    else:
        sys.exit("pyfuzzylite does not give the same answers")
    batch = min(BATCHES, key=lambda size: seconds(engine, rows[:TRIAL_ROWS], size))
    best = {"resolution": resolution, "batch": batch, "seconds": seconds(engine, rows, batch)}
    print(json.dumps(best))


main()
