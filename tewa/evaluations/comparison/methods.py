"""Which stored scores can be set side by side, and what is worked out from a choice of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, TypeVar, cast

from django.db.models import Q

from tewa.core.errors import InputError
from tewa.core.results.comparison import Lenses
from tewa.evaluations.models import Evaluation
from tewa.evaluations.reading import opened
from tewa.jobs.models import Status

T = TypeVar("T")
MAX_METHODS = 16


@dataclass(frozen=True)
class Method:
    """One knowledge-base version's scores in one evaluation. `raw` is before its stabiliser."""

    key: str
    name: str
    evaluation: int
    slug: str
    version: int
    raw: bool = False

    @property
    def column(self) -> str:
        return f"{self.slug}.raw" if self.raw else self.slug


@dataclass(frozen=True)
class Source:
    evaluation: Evaluation
    methods: list[Method]
    # What it was scored with that the evaluation in view was not, such as "assets".
    differs_in: list[str]


# Stored scores never change, so what takes a pass over all of them is kept.
@lru_cache(maxsize=32)
def _kept(methods: tuple[Method, ...], checksums: tuple[str, ...]) -> dict[str, Any]:
    return {}


class Selection:
    def __init__(self, methods: Sequence[Method], evaluations: Sequence[Evaluation]) -> None:
        self.methods = tuple(methods)
        files = {each.pk: opened(each) for each in evaluations}
        self.lenses = {m.name: files[m.evaluation].lens(m.column, None) for m in methods}
        checksums = (part["file"]["sha256"] for each in evaluations for part in each.parts)
        self._kept = _kept(self.methods, tuple(checksums))

    def once(self, work: Callable[[Lenses], T]) -> T:
        if work.__name__ not in self._kept:
            self._kept[work.__name__] = work(self.lenses)
        return cast(T, self._kept[work.__name__])

    def count(self, at: float | None) -> int:
        """Of the targets that are listed at a time, or ever."""
        return self.lenses[self.methods[0].name].listing(at).height


def sources(evaluation: Evaluation) -> list[Source]:
    """It, then the other finished evaluations of the same tracks that are not archived."""
    others = Q(data=evaluation.data_id, archived=False, job__status=Status.DONE)
    found = Evaluation.objects.filter(others | Q(pk=evaluation.pk))
    found = found.select_related("job").prefetch_related("pins__version__knowledge_base")
    return [
        Source(each, list(_methods(each, evaluation)), _differences(each, evaluation))
        for each in sorted(found, key=lambda each: each.pk != evaluation.pk)
    ]


def select(offered: Sequence[Source], keys: Sequence[str]) -> Selection:
    """A key is SLUG or SLUG.raw, after `ID:` for another evaluation's. By default, all its own."""
    own = offered[0]
    by_key = {method.key: method for source in offered for method in source.methods}
    wanted = dict.fromkeys(key.removeprefix(f"{own.evaluation.pk}:") for key in keys if key)
    for key in wanted:
        if key not in by_key:
            raise InputError(f"{key!r} is not one of {', '.join(by_key)}", place="method")
    if len(wanted) > MAX_METHODS:
        raise InputError(f"choose at most {MAX_METHODS} methods", place="method")
    methods = [by_key[key] for key in wanted] or [m for m in own.methods if not m.raw][:MAX_METHODS]
    used = {method.evaluation for method in methods}
    return Selection(methods, [each.evaluation for each in offered if each.evaluation.pk in used])


def _methods(evaluation: Evaluation, viewed: Evaluation) -> Iterator[Method]:
    own = evaluation.pk == viewed.pk
    prefix, suffix = ("", "") if own else (f"{evaluation.pk}:", f" (evaluation {evaluation.pk})")
    for version in evaluation.versions:
        key = prefix + version.slug
        method = Method(key, f"{version}{suffix}", evaluation.pk, version.slug, version.number)
        yield method
        if version.document.get("stabiliser"):
            yield replace(method, key=f"{key}.raw", name=f"{version}, raw{suffix}", raw=True)


def _differences(first: Evaluation, second: Evaluation) -> list[str]:
    pinned = ("assets", "climate", "annotations")
    return [name for name in pinned if getattr(first, name) != getattr(second, name)]
