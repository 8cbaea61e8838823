"""The interface behind which every method stands."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import isnan
from typing import Any, ClassVar, Generic, TypeVar

from tewa.core.arrays import Floats
from tewa.core.engines.document import Document
from tewa.core.errors import InputError, choose
from tewa.core.features.catalogue import FEATURES
from tewa.core.features.columns import Cases, Features

D = TypeVar("D", bound=Document)
Json = dict[str, Any]
# (slug, version or None for the current one) → (version, document)
Resolver = Callable[[str, int | None], tuple[int, Json]]
# Node → state → weight
Likelihoods = Mapping[str, Mapping[str, float]]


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
    # Ways to rewrite a document in another form with the same scores, by name.
    conversions: ClassVar[Mapping[str, Callable[[Json], Json]]] = {}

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

    def marginals(self, features: Features) -> dict[str, list[float] | None]:
        """For a method that is a network: each node's distribution, for one case."""
        return {}

    def query(self, node: str, given: Mapping[str, str], likelihoods: Likelihoods) -> Json:
        """The answer of `tewa query`. Here, `given` holds features and `node` is an output."""
        if likelihoods:
            raise InputError("only a Bayesian network takes a likelihood")
        case = Cases(
            [
                {
                    choose(name, FEATURES.keys() | self.inputs, "feature"): given[name]
                    for name in given
                }
            ]
        )
        scores = self.score(case)
        values = {"threat": scores.threat, **scores.outputs}
        value = values[choose(node, values, "output")].item()
        return (
            {"value": None, "reason": self.detail(case).summary}
            if isnan(value)
            else {"value": value}
        )

    @classmethod
    def pin(cls, document: Json, resolve: Resolver) -> Json:
        """The document with a copy of every other knowledge base that it refers to."""
        return document
