"""`tewa query` beside a fresh pyAgrum process, and the editor's requests beside a plain one."""

import json
from collections.abc import Iterable
from functools import partial
from itertools import count

import numpy as np

from benchmarks.harness import TEWA, Ratio, kept, medians, process
from benchmarks.setups import installation
from tests.reference import REFERENCE
from tests.support import PASSWORD
from tewa.core import engines
from tewa.core.exchange.export import write_bif

PYAGRUM = """
import json, sys, pyagrum
file, node, given = sys.argv[1:]
inference = pyagrum.LazyPropagation(pyagrum.loadBN(file))
inference.addTarget(node)
inference.setEvidence(dict([given.split("=")]))
print(json.dumps(inference.posterior(node).tolist()))
"""
HEPAR = REFERENCE / "networks" / "hepar2.bif"


def run() -> Iterable[Ratio]:
    standard = engines.load("standard").document.model_dump(mode="json")
    exported = kept("standard.bif", lambda path: path.write_text(write_bif(standard).text))
    yield _query(exported, "Threat", "Jamming=yes")
    if HEPAR.exists():
        yield _query(HEPAR, "Cirrhosis", "alcoholism=present")
    with installation("embedded") as tewa:
        tewa.add_users({"admin": "admin"}, PASSWORD)
        tewa.serve(workers=0)
        for slug in ("standard", "ensemble"):
            yield from _editing(tewa, slug)


def _query(model, node, given):
    ours = process(*TEWA, "query", model, "--node", node, "--given", given)
    theirs = process(TEWA[0], "-c", PYAGRUM, model, node, given)
    # pyAgrum reads a file's numbers in single precision.
    answers = [*json.loads(ours().stdout).values()], json.loads(theirs().stdout)
    np.testing.assert_allclose(*answers, atol=1e-6)
    return Ratio(f"`tewa query`, {model.name}", "a fresh pyAgrum process", *medians(ours, theirs))


def _editing(tewa, slug):
    api, browser = tewa.api("admin"), tewa.signed_in("admin", PASSWORD)
    draft = api.post("/api/knowledge-drafts/", json={"knowledge_base": slug}).json()
    edits, bases = count(), count(1)

    def edited():
        """Never seen before, so that nothing compiled can be used again."""
        return draft["document"] | {"description": f"Edit {next(edits)}"}

    def preview():
        body = {"document": edited(), "inputs": {"distance_m": 20_000, "speed_mps": 250}}
        return api.post(f"/api/knowledge-drafts/{draft['id']}/preview/", json=body)

    def publish():
        body = {"document": edited(), "reason": "Timed", "base_version": next(bases)}
        return api.post(f"/api/knowledge-bases/{slug}/versions/", json=body)

    requests = {
        "The editor's page": partial(browser.get, draft["page"]),
        "Checking an edit and trying a case": preview,
        "Publishing": publish,
    }
    for name, send in requests.items():
        times = medians(
            lambda send=send: send().raise_for_status(),
            partial(browser.get, "/profile/"),
            repeats=9,
        )
        in_ms = (1000 * each for each in times)
        yield Ratio(f"{name}, `{slug}`", "the plainest page", *in_ms, unit="ms")
