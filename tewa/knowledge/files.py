"""Knowledge bases to and from files. The formats themselves are in `tewa.core.exchange`."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.uploadedfile import UploadedFile

from tewa.accounts.roles import Actor, Right, require
from tewa.audit.services import record
from tewa.core.engines.base import Json
from tewa.core.errors import InputError
from tewa.knowledge import drafts
from tewa.knowledge.members import false_claims
from tewa.knowledge.models import Draft, KnowledgeBase, Version
from tewa.knowledge.validation import complete, validated
from tewa.scenarios.api.fields import on_disk

FORMATS = ("json", "bif", "xdsl", "csv")


@dataclass(frozen=True)
class Export:
    filename: str
    content: bytes
    renamed: list[str] = field(default_factory=list)


def is_network(document: Json) -> bool:
    return "nodes" in document


def import_file(
    actor: Actor,
    upload: UploadedFile[bytes],
    into: KnowledgeBase | None,
    slug: str = "",
    name: str = "",
) -> Draft:
    """A draft of the next version of `into`, or else of a new knowledge base."""
    from tewa.core.exchange import read_model

    require(actor, Right.DRAFT, into)
    with on_disk(upload) as path:
        document = read_model(path, source=upload.name)
    # Another installation's version numbers mean nothing here.
    for member, _ in false_claims(document):
        member["version"] = None
    document |= {"slug": slug or document.get("slug"), "name": name or document.get("name")}
    return drafts.start(actor, into, document) if into else drafts.start_new(actor, document)


def import_table(
    actor: Actor, draft: Draft, revision: int, node: str, upload: UploadedFile[bytes]
) -> None:
    from tewa.core.exchange.cpt import read_cpt

    require(actor, Right.DRAFT, draft)
    document = _network(draft, node)
    with on_disk(upload) as path:
        table = read_cpt(document, node, path, source=upload.name)
    next(each for each in document["nodes"] if each["name"] == node)["table"] = table
    drafts.save(actor, draft, document, revision)


def export(actor: Actor, source: Version | Draft, kind: str, node: str = "") -> Export:
    stem = (
        f"{source.slug}-v{source.number}" if isinstance(source, Version) else f"{source.slug}-draft"
    )
    if kind == "json":
        done = Export(
            f"{stem}.json", json.dumps(source.document, indent=1, ensure_ascii=False).encode()
        )
    elif kind == "csv":
        done = Export(f"{stem}-{''.join(filter(str.isalnum, node))}.csv", _table(source, node))
    else:
        from tewa.core.exchange.export import write_bif, write_xdsl

        written = (write_bif if kind == "bif" else write_xdsl)(_network(source))
        done = Export(f"{stem}.{kind}", written.text.encode(), written.renamed)
    target = source.knowledge_base if isinstance(source, Version) else source
    record(
        actor, "knowledge.export", target, after={"file": done.filename, "renamed": done.renamed}
    )
    return done


def _table(source: Version | Draft, node: str) -> bytes:
    from tewa.core.exchange.cpt import write_cpt

    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        write_cpt(_network(source, node), node, path)
        return path.read_bytes()


def _network(source: Version | Draft, node: str | None = None) -> Json:
    document = complete(validated(source.document))
    if not is_network(document):
        raise InputError(f"{source} is not a Bayesian network, so its only format is JSON")
    if node is not None and all(each["name"] != node for each in document["nodes"]):
        raise InputError(f"{source} has no node {node!r}")
    return document
