"""What every knowledge base has, whatever its engine, and the parts that documents are made of."""

from collections.abc import Iterable
from typing import Annotated, Literal, NoReturn

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

from tewa.core.errors import DocumentError, Problem
from tewa.core.features.catalogue import FEATURES, lookup
from tewa.core.features.columns import Value

FORMAT = 1
SLUG_PATTERN = r"^[a-z0-9][a-z0-9_-]{0,63}$"
# A slug names a column in score files, beside these.
RESERVED_SLUGS = ("time", "track", "asset", "truth", "label", *FEATURES)
# A row of probabilities that is this close to summing to 1 was rounded, and is rescaled.
ROUNDING = 0.011


def _feature(name: str) -> str:
    return lookup(name).name


def _number_feature(name: str) -> str:
    if lookup(name).kind == "category":
        raise ValueError(f"{name} is a category, and a number is needed here")
    return name


FeatureName = Annotated[str, AfterValidator(_feature)]
NumberFeatureName = Annotated[str, AfterValidator(_number_feature)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Probability = Annotated[float, Field(ge=0, le=1)]
Level = Literal["low", "medium", "high"]


class Part(BaseModel):
    """A piece of a document: no unknown fields, no NaN and no infinity."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True, defer_build=True)


def refuse(cause: str, *path: str | int) -> NoReturn:
    """Reject a field. In a part's validator, `path` starts from that part."""
    raise DocumentError([Problem(path, cause)])


def refuse_repeats(names: Iterable[str], *path: str | int) -> None:
    seen = set()
    for index, name in enumerate(names):
        if name in seen:
            refuse(f"{name!r} is there twice", *path, index)
        seen.add(name)


class Stabiliser(Part):
    """A rise shows at once; a fall from 1 to 0 would take `release_s` seconds."""

    release_s: float = Field(gt=0, le=86_400)


class Check(Part):
    """A case that was tried and kept, with the levels that it may score."""

    name: Name
    inputs: dict[FeatureName, Value]
    expect: list[Level | Literal["none"]] = Field(min_length=1)


class Document(Part):
    format: int = FORMAT
    engine: str
    slug: str = Field(pattern=SLUG_PATTERN)
    name: Name
    description: str = ""
    # The source, and which numbers are its own and which are illustrative.
    provenance: str = ""
    stabiliser: Stabiliser | None = None
    checks: list[Check] = Field(default=[], max_length=500)

    @field_validator("slug")
    @classmethod
    def _is_free_as_a_column_name(cls, slug: str) -> str:
        if slug in RESERVED_SLUGS:
            raise ValueError(f"{slug!r} is the name of another column in score files")
        return slug
