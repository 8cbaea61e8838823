"""Whether a document may become a version."""

import json
from dataclasses import replace
from typing import Any

from tewa.core.engines import MAX_DOCUMENT_BYTES, engine_type, pin
from tewa.core.engines.base import Engine, Json
from tewa.core.engines.document import refuse
from tewa.core.engines.explain import CheckResult, run_checks
from tewa.core.errors import DocumentError, InputError
from tewa.knowledge.members import false_claims
from tewa.knowledge.models import Version
from tewa.knowledge.reading import compiled, engine_of, resolve

MAX_DEPTH = 40


def as_typed(document: object, slug: str) -> Json:
    """A document that can be stored and compared, though perhaps not compiled."""
    engine_type(document)
    assert isinstance(document, dict)
    level: list[Any] = [document]
    for _ in range(MAX_DEPTH):
        parts = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for part in parts for item in part if isinstance(item, dict | list)]
    if level:
        raise InputError(f"the document is nested more than {MAX_DEPTH} deep")
    try:
        text = json.dumps({**document, "slug": slug}, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise InputError("the document holds text that is not valid Unicode") from None
    if len(text) > MAX_DOCUMENT_BYTES:
        raise InputError(f"the document is larger than the limit of {MAX_DOCUMENT_BYTES:,} bytes")
    # JSON has no infinity: it becomes text, which validation then marks.
    typed: Json = json.loads(text, parse_constant=str)
    return typed


def validated(document: Json) -> Engine[Any]:
    engine = compiled(json.dumps(pin(document, resolve)))
    members = engine.document.model_dump(include={"members"})
    if problems := [problem for _, problem in false_claims(members)]:
        raise DocumentError(problems)
    return engine


def complete(engine: Engine[Any]) -> Json:
    """The document with every default written out, so that versions compare field by field."""
    document: Json = engine.document.model_dump(mode="json")
    return document


def tidied(document: Json) -> Json:
    """Complete if it is valid, and else as it is."""
    try:
        return complete(validated(document))
    except InputError:
        return document


def converted(document: Json, form: str) -> Json:
    engine = validated(document)
    if form not in engine.conversions:
        raise InputError(f"this method converts to {', '.join(engine.conversions) or 'nothing'}")
    return engine.conversions[form](complete(engine))


def check_results(engine: Engine[Any], base: Version | None) -> list[CheckResult]:
    """The document's checks, then those of `base` that it dropped or altered and now fails.

    Otherwise deleting a check would be a way round it.
    """
    results = _run(engine)
    earlier = engine_of(base).document.checks if base else []
    dropped = [check for check in earlier if check not in engine.document.checks]
    if dropped:
        again = type(engine)(engine.document.model_copy(update={"checks": dropped}))
        failed = (result for result in _run(again) if not result.passed)
        results += [replace(result, name=f"{result.name} (as in {base})") for result in failed]
    return results


def _run(engine: Engine[Any]) -> list[CheckResult]:
    try:
        return run_checks(engine)
    except InputError as error:
        refuse(f"a check cannot be scored: {error}", "checks")
