"""Which stored scores can be set side by side, and what is worked out from a choice of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from django.db.models import Q

from tewa.core.analysis.measures import Curves, Quality
from tewa.core.analysis.threats import Threats
from tewa.core.errors import InputError
from tewa.core.results.store import Results
from tewa.core.scoring import Scored
from tewa.evaluations.models import Evaluation
from tewa.evaluations.reading import results_of
from tewa.jobs.models import Status

MAX_METHODS = 16
_MOTION = ("altitude_m", "speed_mps", "course_deg", "climb_mps")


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


@dataclass
class _WorkedOut:
    threats: Threats | None = None
    judged: list[tuple[Quality, Curves | None]] | None = None


# Stored scores never change. Few are kept, as each holds 12 bytes for every report and method.
@lru_cache(maxsize=2)
def _worked_out(methods: tuple[Method, ...], checksums: tuple[str, ...]) -> _WorkedOut:
    return _WorkedOut()


class Selection:
    def __init__(self, methods: Sequence[Method], evaluations: Sequence[Evaluation]) -> None:
        self.methods = tuple(methods)
        self.results = {each.pk: results_of(each) for each in evaluations}
        checksums = (part["file"]["sha256"] for each in evaluations for part in each.parts)
        self._kept = _worked_out(self.methods, tuple(checksums))

    @property
    def threats(self) -> Threats:
        """Truth and closest approach are those of the first method's evaluation."""
        if self._kept.threats is None:
            parts = [
                _threats(self.results[pk], list(methods))
                for pk, methods in groupby(self.methods, lambda method: method.evaluation)
            ]
            merged = {name: each for part in parts for name, each in part.methods.items()}
            self._kept.threats = replace(parts[0], methods=merged)
        return self._kept.threats

    @property
    def judged(self) -> list[tuple[Quality, Curves | None]]:
        # scipy and scikit-learn take a second to import, which only these pages should pay.
        from tewa.core.analysis.quality import curves, judge

        if self._kept.judged is None:
            threats = self.threats
            self._kept.judged = [(judge(threats, n), curves(threats, n)) for n in threats.methods]
        return self._kept.judged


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


def _threats(results: Results, methods: Sequence[Method]) -> Threats:
    wanted = (*results.position_names, *_MOTION, "truth")
    columns = [name for name in wanted if name in results.report_names]
    pieces = (
        Scored(
            results.reports(rows, columns),
            {method.name: results.scores(method.column, rows) for method in methods},
        )
        for rows in results.slices()
    )
    return Threats.of(pieces, [method.name for method in methods], results.assets, results.gap_s)
