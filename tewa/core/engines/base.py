"""The interface behind which every method stands."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from tewa.core.arrays import Floats
from tewa.core.engines.document import Document
from tewa.core.features.columns import Features

D = TypeVar("D", bound=Document)
Json = dict[str, Any]
# (slug, version or None for the current one) → (version, document)
Resolver = Callable[[str, int | None], tuple[int, Json]]


@dataclass(frozen=True)
class Scores:
    """Arrays that broadcast to the features' shape. A threat of NaN is "no score"."""

    threat: Floats
    outputs: Mapping[str, Floats] = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: list[list[str | float | None]]


@dataclass(frozen=True)
class Detail:
    """A method's own account of one score."""

    tables: list[Table]
    # Feature → the method's word for its value, such as distance_m → "far".
    states: dict[str, str] = field(default_factory=dict)
    # One phrase, such as "most likely class: medium (0.7)"; for no score, the reason.
    summary: str = ""


class Engine(ABC, Generic[D]):
    """A compiled knowledge base. Scoring keeps no state and may run in several threads at once."""

    title: ClassVar[str]
    document_type: ClassVar[type[Document]]

    # Set by `__init__` or the class: the features read, the further outputs, and which two
    # outputs bound the threat value on a curve.
    inputs: tuple[str, ...]
    outputs: tuple[str, ...] = ()
    band: tuple[str, str] | None = None

    def __init__(self, document: D) -> None:
        """Compile. Calls `refuse` for a document too large to solve, before allocating for it."""
        self.document = document

    @abstractmethod
    def score(self, features: Features) -> Scores:
        """Score whole columns; each report and asset is independent of the others."""

    @abstractmethod
    def detail(self, features: Features) -> Detail:
        """Account for the score of `features`, which hold one report and one asset."""

    @classmethod
    def pin(cls, document: Json, resolve: Resolver) -> Json:
        """The document with a copy of every other knowledge base that it refers to."""
        return document
