"""Opens an evaluation's scores, and finds in them what a request names."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.db.models import Prefetch, QuerySet

from tewa import __version__
from tewa.core.engines.base import Engine
from tewa.core.errors import InputError
from tewa.core.results.exports import ScoreTables
from tewa.core.results.lens import Lens
from tewa.core.results.store import Results
from tewa.core.results.timeline import timeline
from tewa.core.tracks import crop
from tewa.evaluations.models import Evaluation, Pin
from tewa.knowledge.reading import compiled
from tewa.scenarios.loading import pinned_annotations
from tewa.scenarios.models import ASSET_FIELDS, Asset
from tewa.site import storage


class Opened:
    """Mapped score files, with what has been worked out from all of their rows."""

    def __init__(self, paths: list[Path]) -> None:
        self.results = Results(paths)
        self.lens = lru_cache(maxsize=16)(lambda slug, asset: Lens(self.results, slug, asset))
        self.timeline = lru_cache(maxsize=4)(timeline)


def listed() -> QuerySet[Evaluation]:
    """Evaluations with all that a list of them shows."""
    pins = Pin.objects.select_related("version__knowledge_base__current").defer(
        "version__text", "version__knowledge_base__current__text"
    )
    return (
        Evaluation.objects.select_related("scenario", "job", "data")
        .defer("annotations", "parts", "data__report", "scenario__recipe")
        .prefetch_related(Prefetch("pins", pins))
    )


def opened(evaluation: Evaluation) -> Opened:
    evaluation.require_scores()
    paths = [storage.path(part["file"]) for part in evaluation.parts]
    return _open(tuple((path, path.stat().st_ino) for path in paths))


def results_of(evaluation: Evaluation) -> Results:
    return opened(evaluation).results


# Few, as each file that is mapped keeps a descriptor open.
@lru_cache(maxsize=8)
def _open(files: tuple[tuple[Path, int], ...]) -> Opened:
    return Opened([path for path, _ in files])


def close_all() -> None:
    """A deleted file takes up space for as long as it is mapped."""
    _open.cache_clear()


def lens_of(evaluation: Evaluation, slug: str = "", asset: str = "") -> Lens:
    """`slug` defaults to the first knowledge base. `asset` is a name or an id in the library."""
    files = opened(evaluation)
    slugs = files.results.slugs
    if slug and slug not in slugs:
        raise InputError(f"this evaluation used {', '.join(slugs)}, not {slug!r}", place="kb")
    return files.lens(slug or slugs[0], _asset_number(evaluation, asset) if asset else None)


def scores_of(
    evaluation: Evaluation, kb: str = "", asset: str = "", track: str = ""
) -> ScoreTables:
    """Of every knowledge base, asset and target, unless one is named."""
    return ScoreTables(lens_of(evaluation, kb, asset), [kb] if kb else [], track)


def engine_in(evaluation: Evaluation, slug: str) -> Engine[Any]:
    pins = evaluation.pins.filter(version__knowledge_base__slug=slug)
    return compiled(pins.values_list("version__text", flat=True)[0])


def moment(results: Results, text: str, *, place: str = "at") -> float:
    """An ISO time, seconds from the start or a Unix time, on the reports' own clock."""
    # In an address that was typed by hand, the + of a time zone arrives as a space.
    spelt = re.sub(r"(T\d\d:\d\d[:\d.]*) (\d\d:?\d\d)$", r"\1+\2", text)
    try:
        return crop.moment(spelt, results.ends)
    except InputError as error:
        raise InputError(error.cause, place=place) from None


def outdated(evaluation: Evaluation) -> list[str]:
    """What is no longer as this evaluation pinned it, a sentence each."""
    found = [
        f"{version.slug} now has version {current.number}; this used version {version.number}."
        for version in evaluation.versions
        if (current := version.knowledge_base.current) and not version.is_current
    ]
    if evaluation.scenario.data_id != evaluation.data_id:
        found.append("The scenario's files have been read again since.")
    if pinned_annotations(evaluation.scenario) != evaluation.annotations:
        found.append("The scenario's annotations have changed since.")
    library = Asset.objects.in_bulk([asset["id"] for asset in evaluation.assets])
    for pinned in evaluation.assets:
        now = library.get(pinned["id"])
        if now and any(getattr(now, name) != pinned[name] for name in set(ASSET_FIELDS) - {"name"}):
            found.append(f"The asset {pinned['name']} has changed since.")
    if evaluation.program_version != __version__:
        found.append(f"TEWA {evaluation.program_version} scored this; this is TEWA {__version__}.")
    return found


def _asset_number(evaluation: Evaluation, wanted: str) -> int:
    names = [asset["name"] for asset in evaluation.assets]
    ids = [str(asset["id"]) for asset in evaluation.assets]
    folded = [name.casefold() for name in names]
    for keys, key in ((names, wanted), (ids, wanted), (folded, wanted.casefold())):
        if key in keys:
            return keys.index(key)
    raise InputError(f"this evaluation has {', '.join(names)}, not {wanted!r}", place="asset")
