"""Loads the knowledge bases that ship with the program."""

import json
from hashlib import sha256

from django.db import transaction

from tewa import __version__
from tewa.accounts.roles import system
from tewa.core.engines import compile_document, pin, read_document, shipped_slugs
from tewa.core.engines.base import Json
from tewa.knowledge.models import Version
from tewa.knowledge.reading import current_versions
from tewa.knowledge.validation import complete
from tewa.knowledge.versions import append
from tewa.paths import FIXTURES


@transaction.atomic
def load() -> None:
    """Adds what is missing, and a new version only on top of one that was itself shipped."""
    current = {version.slug: version for version in current_versions(with_retired=True)}

    def settle(slug: str, _version: int | None = None) -> tuple[int, Json]:
        version = current.get(slug)
        if version is None or version.shipped_as:
            document = pin(read_document(FIXTURES / "knowledge" / f"{slug}.json"), settle)
            digest = sha256(json.dumps(document).encode()).hexdigest()
            if version is None or version.shipped_as != digest:
                version = current[slug] = _ship(document, digest)
        else:
            # A shipped ensemble keeps to shipped members, whatever admins have published since.
            earlier = Version.objects.filter(knowledge_base__slug=slug).exclude(shipped_as="")
            version = earlier.first() or version
        return version.number, version.document

    for slug in shipped_slugs():
        settle(slug)


def _ship(document: Json, digest: str) -> Version:
    version = Version(author="TEWA", reason=f"Shipped with TEWA {__version__}", shipped_as=digest)
    return append(system(), version, complete(compile_document(document)), "knowledge.ship")
