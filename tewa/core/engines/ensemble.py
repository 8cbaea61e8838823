"""A weighted mean of other knowledge bases, over those that give a score, and their range."""

from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, ValidationError, model_validator

from tewa.core.arrays import Floats, known
from tewa.core.engines import compile_document
from tewa.core.engines.base import Detail, Engine, Json, Resolver, Scores, Table
from tewa.core.engines.document import SLUG_PATTERN, Document, Part, refuse
from tewa.core.engines.parts import Weight
from tewa.core.errors import DocumentError, InputError, Problem
from tewa.core.features.columns import Features

MAX_MEMBERS = 30


class Member(Part):
    """Pinning fills in `document`, and `version` with the current one if none is given."""

    slug: str = Field(pattern=SLUG_PATTERN)
    weight: Weight = 1
    version: int | None = Field(default=None, ge=1)
    document: dict[str, Any] | None = None


class EnsembleDocument(Document):
    engine: Literal["ensemble"]
    members: list[Member] = Field(min_length=1, max_length=MAX_MEMBERS)

    @model_validator(mode="after")
    def _has_weight(self) -> Self:
        if not any(member.weight for member in self.members):
            refuse("at least one member needs a weight above 0", "members")
        return self


class EnsembleEngine(Engine[EnsembleDocument]):
    title = "Ensemble"
    document_type = EnsembleDocument
    outputs = ("spread",)

    def __init__(self, document: EnsembleDocument) -> None:
        super().__init__(document)
        compiled = [(each, _compile(each, at)) for at, each in enumerate(document.members)]
        self._members = [(member, engine) for member, engine in compiled if member.weight]
        read = (name for _, engine in self._members for name in engine.inputs)
        self.inputs = tuple(dict.fromkeys(read))

    @classmethod
    def pin(cls, document: Json, resolve: Resolver) -> Json:
        members = document.get("members")
        # What is malformed is left for validation, which names the field.
        if not isinstance(members, list) or len(members) > MAX_MEMBERS:
            return document
        pinned = [_pinned(member, index, resolve) for index, member in enumerate(members)]
        return document | {"members": pinned}

    def score(self, features: Features) -> Scores:
        total, weight = np.zeros((2, *features.shape))
        lowest, highest = np.full((2, *features.shape), np.nan)
        for member, engine in self._members:
            threat = engine.score(features).threat
            scored = ~np.isnan(threat)
            total += member.weight * np.where(scored, threat, 0)
            weight += member.weight * scored
            np.fmin(lowest, threat, out=lowest)
            np.fmax(highest, threat, out=highest)
        with np.errstate(invalid="ignore"):
            mean: Floats = total / weight
        return Scores(mean, {"spread": highest - lowest})

    def detail(self, features: Features) -> Detail:
        table = Table("Members", ["Knowledge base", "Version", "Weight", "Threat", "Account"], [])
        given: list[tuple[float, str]] = []
        for member, engine in self._members:
            threat = known(engine.score(features).threat.item())
            if threat is not None:
                given.append((threat, member.slug))
            version, account = str(member.version or ""), engine.detail(features).summary
            table.rows.append([member.slug, version, member.weight, threat, account])
        if not given:
            return Detail([table], summary="no member gave a score")
        low, high = (f"{threat:.2f} ({slug})" for threat, slug in (min(given), max(given)))
        counted = f"{len(given)} of {len(self._members)} members scored"
        return Detail([table], summary=f"{counted}, from {low} to {high}")


def _pinned(written: object, index: int, resolve: Resolver) -> object:
    try:
        member = Member.model_validate(written)
    except ValidationError:
        return written
    if member.document is not None:
        return written
    try:
        version, document = resolve(member.slug, member.version)
    except InputError as error:
        refuse(str(error), "members", index, "slug")
    return member.model_dump() | {"version": version, "document": document}


def _compile(member: Member, index: int) -> Engine[Any]:
    path = ("members", index, "document")
    if member.document is None:
        refuse(f"{member.slug} has not been pinned", *path)
    if member.document.get("engine") == "ensemble":
        refuse("an ensemble cannot be a member; list its members here", "members", index, "slug")
    try:
        return compile_document(member.document)
    except DocumentError as error:
        problems = [Problem((*path, *each.path), each.cause) for each in error.problems]
        raise DocumentError(problems) from None


ENGINE = EnsembleEngine
