"""Keeps a knowledge base that embeds others honest about which versions they are."""

import json
from collections.abc import Iterator

from tewa.core.engines.base import Json
from tewa.core.errors import InputError, Problem
from tewa.knowledge.reading import compiled, resolve


def false_claims(document: Json) -> Iterator[tuple[Json, Problem]]:
    """The members of a valid document whose numbers are not those of the version they name."""
    for index, member in enumerate(document.get("members", ())):
        if member.get("version") is not None and not _is_as_published(member):
            cause = (
                f"these are not the numbers of {member['slug']} v{member['version']}. Clear the "
                "member's document to use that version, or its version to keep them as a copy"
            )
            yield member, Problem(("members", index, "version"), cause)


def _is_as_published(member: Json) -> bool:
    try:
        _, published = resolve(member["slug"], member["version"])
    except InputError:
        return False
    if member["document"] == published:
        return True
    # One of the two may leave its defaults unwritten.
    first, second = (compiled(json.dumps(each)) for each in (member["document"], published))
    return bool(first.document == second.document)
