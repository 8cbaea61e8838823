"""Other tools' model files, recognised by content. A file is read exactly or refused."""

import re
from pathlib import Path

from tewa.core import engines
from tewa.core.engines.base import Json
from tewa.core.engines.document import RESERVED_SLUGS
from tewa.core.errors import DocumentError, InputError, Problem
from tewa.core.exchange.bif import read_bif
from tewa.core.exchange.fis import read_fis
from tewa.core.exchange.hugin import read_net
from tewa.core.exchange.xml_formats import read_xml
from tewa.core.tables.files import File, naming, unpacked


def read_model(path: Path, *, source: str | None = None) -> Json:
    """A valid knowledge-base document. One from another tool has no feature bound yet."""
    source = source or path.name
    with unpacked(path, source) as files, naming(source):
        if len(files) > 1:
            raise InputError(f"the archive holds {len(files)} files, where one model is expected")
        document = _read(files[0])
    try:
        document = engines.pin(document, engines.resolve_shipped)
        engines.compile_document(document)
    except DocumentError as error:
        raise DocumentError(
            [_named(each, document) for each in error.problems], source=source
        ) from None
    return document


def _read(file: File) -> Json:
    if file.path.stat().st_size > engines.MAX_DOCUMENT_BYTES:
        raise InputError(f"larger than the limit of {engines.MAX_DOCUMENT_BYTES:,} bytes")
    start = "\n".join(file.head().lstrip().splitlines())
    if start.startswith("{"):
        return engines.read_document(file.path, source=file.name)
    if start.startswith("<"):
        model = read_xml(file.path.read_bytes().lstrip())
    elif re.search(r"^[ \t]*\[System\]", start, re.M | re.I):
        model = read_fis(_text(file))
    elif re.search(r"^[ \t]*(network|variable)\b", start, re.M):
        model = read_bif(_text(file))
    elif re.search(r"^[ \t]*(net|node|class)\b", start, re.M):
        model = read_net(_text(file))
    else:
        raise InputError("not a model in JSON, BIF, XDSL, XMLBIF, Hugin NET or MATLAB FIS format")
    stem = Path(file.name).stem
    slug = "-".join(re.findall(r"[a-z0-9]+", stem.lower()))[:64] or "imported"
    if slug in RESERVED_SLUGS:
        slug += "-model"
    return {"slug": slug, "name": stem[:200], "provenance": f"Imported from {file.name}.", **model}


def _text(file: File) -> str:
    return b"".join(file.blocks()).decode()


def _named(problem: Problem, document: Json) -> Problem:
    """A file's author knows a node by its name, and not by its place in our list."""
    match problem.path:
        case ("nodes", int(index), *_) if isinstance(node := document["nodes"][index], dict):
            if isinstance(name := node.get("name"), str) and name not in problem.cause:
                return Problem(problem.path, f"{problem.cause} (in {name})")
    return problem
