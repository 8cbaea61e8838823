"""What a document would do: its faults or, if it has none, its checks and one tried case."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_json

from tewa.core.engines.base import Json
from tewa.core.engines.explain import Case, CheckResult, Explanation, explain
from tewa.core.errors import DocumentError, InputError
from tewa.core.features.catalogue import COLUMN_PREFIX
from tewa.core.features.columns import Cases
from tewa.core.quantities import Units
from tewa.knowledge.differences import differences
from tewa.knowledge.models import Version
from tewa.knowledge.outline import locate
from tewa.knowledge.validation import check_results, complete, validated

MAX_LISTED = 1000


@dataclass(frozen=True)
class Fault:
    path: list[str | int]
    cell: str
    cause: str


@dataclass
class Preview:
    problems: list[Fault] = field(default_factory=list)
    change_count: int = 0
    changes: list[Json] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    checks: list[CheckResult] = field(default_factory=list)
    # Why the tried case could not be scored, if that is its own fault.
    case_problem: str = ""
    explanation: Explanation | None = None
    marginals: dict[str, list[float] | None] = field(default_factory=dict)

    def as_json(self) -> Any:
        return json.loads(to_json(self, inf_nan_mode="null"))


def preview(
    document: Json, base: Version | None, inputs: Case | None = None, units: Units = "si"
) -> Preview:
    found = Preview()
    try:
        engine = validated(document)
        found.checks = check_results(engine, base)
    except InputError as error:
        found.problems = _faults(document, error)
    else:
        document, found.inputs = complete(engine), list(engine.inputs)
        try:
            if inputs is not None:
                found.explanation = explain(engine, inputs, units)
                found.marginals = engine.marginals(Cases([inputs]))
        except InputError as error:
            found.case_problem = str(error)
    changes = differences(base.document, document) if base else []
    found.change_count = len(changes)
    found.changes = [change._asdict() for change in changes[:MAX_LISTED]]
    return found


def _faults(document: Json, error: InputError) -> list[Fault]:
    if not isinstance(error, DocumentError):
        return [Fault([], "", str(error))]
    faults: dict[str, Fault] = {}
    for problem in error.problems[:100]:
        entry = locate(document, problem.path)
        # A field that takes one of several types has a complaint from each.
        cause = _plain(problem.cause, entry.value)
        faults.setdefault(str(entry.path), Fault(entry.path, entry.name, cause))
    return list(faults.values())


def _plain(cause: str, typed: object) -> str:
    """The validator's stock phrases, for someone who fills in a table."""
    if cause.startswith(("Input should be a valid number", "Input should be a finite number")):
        if isinstance(typed, str) and re.fullmatch(r"[+-]?\d+,\d{3}", typed):
            whole, decimal = typed.replace(",", ""), typed.replace(",", ".")
            return f"{typed} is ambiguous: type {whole} or {decimal}"
        return "this needs a finite number"
    if cause.startswith("String should have at least 1"):
        return "this cannot be blank"
    if cause.startswith("List should have at least 1"):
        return "this needs at least one"
    if cause.startswith(f"unknown feature {COLUMN_PREFIX!r}"):
        return "give the column's name"
    return cause.replace("Input should be", "this must be")
