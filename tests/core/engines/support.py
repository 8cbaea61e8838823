"""Small helpers that the engines' tests share."""

import numpy as np
import pytest

from tewa.core.engines import compile_document, shipped
from tewa.core.errors import DocumentError
from tewa.core.features.columns import Cases


def document(engine, **fields):
    return {"engine": engine, "slug": "test", "name": "Test", **fields}


def scores(engine, *cases):
    """Name → a value for each case; the threat value is under "threat"."""
    result = engine.score(Cases(cases))
    columns = {"threat": result.threat, **result.outputs}
    return {name: np.broadcast_to(each, (1, len(cases)))[0] for name, each in columns.items()}


def threat(engine, **case):
    return scores(engine, case)["threat"][0]


def detail(engine, **case):
    return engine.detail(Cases([case]))


def edited(slug, path, value):
    """A shipped document with one field, such as "rules.0.weight", set."""
    *parents, last = (int(step) if step.isdigit() else step for step in path.split("."))
    changed = part = shipped(slug)
    for step in parents:
        part = part[step]
    part[last] = value
    return changed


def refusal(invalid):
    """The first problem, as "path: cause"."""
    with pytest.raises(DocumentError) as caught:
        compile_document(invalid)
    return str(caught.value.problems[0])
