"""The methods, one module or package each, found by the `engine` field of a document.

A method's module has that name, and holds its engine class as `ENGINE`.
"""

import json
import pkgutil
from importlib import import_module
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tewa.core.engines.base import Engine, Json, Resolver
from tewa.core.engines.document import FORMAT, refuse
from tewa.core.errors import DocumentError, InputError, Problem
from tewa.paths import FIXTURES

DEFAULT_SLUG = "standard"
MAX_DOCUMENT_BYTES = 20_000_000
_SHIPPED = FIXTURES / "knowledge"


def engine_types() -> dict[str, type[Engine[Any]]]:
    """Every registered engine, by name. This imports them all."""
    found = {name: _engine_in(name) for name in _module_names()}
    return {name: engine for name, engine in found.items() if engine}


def engine_type(document: object) -> type[Engine[Any]]:
    if not isinstance(document, dict):
        refuse("a knowledge base is a JSON object")
    version = document.get("format", FORMAT)
    if version != FORMAT:
        refuse(f"format {version!r} is not one that this release reads (up to {FORMAT})", "format")
    name = document.get("engine")
    found = _engine_in(name) if isinstance(name, str) and name in _module_names() else None
    if found is None:
        refuse(f"expected one of {', '.join(engine_types())}", "engine")
    return found


def compile_document(document: object, *, source: str | None = None) -> Engine[Any]:
    """Validate and compile, or raise a `DocumentError` with the path of each faulty field."""
    try:
        engine = engine_type(document)
        return engine(engine.document_type.model_validate(document))
    except ValidationError as error:
        raise DocumentError(problems_in(error), source=source) from None
    except DocumentError as error:
        raise DocumentError(error.problems, source=source) from None


def problems_in(error: ValidationError) -> list[Problem]:
    problems: list[Problem] = []
    for found in error.errors(include_url=False, include_input=False):
        cause = found.get("ctx", {}).get("error", found["msg"])
        inner = cause.problems if isinstance(cause, DocumentError) else [Problem((), str(cause))]
        problems += [Problem((*found["loc"], *each.path), each.cause) for each in inner]
    return problems


def pin(document: Json, resolve: Resolver) -> Json:
    """Make a document self-contained, as it is stored, exported and compiled."""
    return engine_type(document).pin(document, resolve)


def shipped_slugs() -> list[str]:
    slugs = (path.stem for path in _SHIPPED.glob("*.json"))
    return sorted(slugs, key=lambda slug: (slug != DEFAULT_SLUG, slug))


def shipped(slug: str) -> Json:
    if slug not in shipped_slugs():
        known = ", ".join(shipped_slugs())
        raise InputError(f"neither a file nor a shipped knowledge base ({known})", source=slug)
    return pin(read_document(_SHIPPED / f"{slug}.json"), resolve_shipped)


def read_document(path: Path, *, source: str | None = None) -> Json:
    source = source or path.name
    if path.stat().st_size > MAX_DOCUMENT_BYTES:
        raise InputError(f"larger than the limit of {MAX_DOCUMENT_BYTES:,} bytes", source=source)
    try:
        document = json.loads(path.read_bytes())
    except json.JSONDecodeError as error:
        raise InputError(
            f"not JSON: {error.msg}", source=source, place=f"line {error.lineno}"
        ) from None
    except (ValueError, RecursionError):
        raise InputError("not a JSON knowledge base", source=source) from None
    if not isinstance(document, dict):
        raise InputError("a knowledge base is a JSON object", source=source)
    return document


def load(slug_or_file: str | Path | Json) -> Engine[Any]:
    """Compile a shipped knowledge base, an exported file or a document."""
    if isinstance(slug_or_file, dict):
        return compile_document(pin(slug_or_file, resolve_shipped))
    path = Path(slug_or_file)
    if slug_or_file in shipped_slugs() or not path.exists():
        return compile_document(shipped(str(slug_or_file)))
    try:
        return load(read_document(path))
    except DocumentError as error:
        raise DocumentError(error.problems, source=path.name) from None


def resolve_shipped(slug: str, version: int | None) -> tuple[int, Json]:
    if version not in (None, 1):
        raise InputError(f"only version 1 is shipped, not version {version}", source=slug)
    return 1, shipped(slug)


def _module_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__)]


def _engine_in(name: str) -> type[Engine[Any]] | None:
    return getattr(import_module(f"{__name__}.{name}"), "ENGINE", None)
