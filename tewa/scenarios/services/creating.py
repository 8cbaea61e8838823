"""New scenarios. Each starts an import."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from pydantic import BaseModel, ValidationError

from tewa.accounts.roles import Actor, Right, require
from tewa.audit.services import record
from tewa.core import limits
from tewa.core.engines import problems_in
from tewa.core.errors import DocumentError, InputError
from tewa.core.tracks import base
from tewa.core.tracks.options import ReadOptions
from tewa.core.tracks.simulator.exercise import Settings
from tewa.core.tracks.simulator.flights import Plan
from tewa.jobs.services import enqueue
from tewa.scenarios.jobs import import_scenario
from tewa.scenarios.models import NAME_LENGTH, Asset, LoadedDemo, Original, Scenario
from tewa.scenarios.services import assets
from tewa.site import storage
from tewa.site.database import storable


class Upload(NamedTuple):
    name: str
    chunks: Iterable[bytes]


def upload(
    actor: Actor,
    files: Sequence[Upload],
    *,
    name: str = "",
    description: str = "",
    options: ReadOptions | None = None,
    library_assets: Sequence[Asset] = (),
    new_assets: Sequence[base.Asset] = (),
) -> Scenario:
    require(actor, Right.ANALYSE)
    if not files:
        raise InputError("a scenario needs at least one track file")
    limits.check("files", len(files))
    names = _distinct(storable(file.name) for file in files)
    scenario = Scenario(name=name or names[0][:NAME_LENGTH], description=description)
    scenario.options = (options or ReadOptions()).to_json()
    try:
        stored = [storage.save_chunks(scenario.folder, ".upload", file.chunks) for file in files]
        listed = [{"name": n, "sha256": f["sha256"]} for n, f in zip(names, stored, strict=True)]
        with transaction.atomic():
            _start(actor, scenario, "scenario.upload", files=listed, options=scenario.options)
            Original.objects.bulk_create(
                Original(scenario=scenario, name=name, file=file)
                for name, file in zip(names, stored, strict=True)
            )
            chosen = [*library_assets, *assets.add(actor, new_assets)]
            assets.choose(actor, scenario, chosen)
    except Exception:
        storage.remove(scenario.folder)
        raise
    return scenario


@transaction.atomic
def build(
    actor: Actor,
    name: str,
    plan: object,
    *,
    description: str = "",
    library_assets: Sequence[Asset] = (),
) -> Scenario:
    """From flights laid out by hand."""
    require(actor, Right.ANALYSE)
    recipe = _validated(Plan, plan)
    source = Scenario.Source.BUILDER
    scenario = Scenario(name=name, description=description, source=source, recipe=recipe)
    _start(actor, scenario, "scenario.build", plan=recipe)
    assets.choose(actor, scenario, library_assets)
    return scenario


@transaction.atomic
def generate(actor: Actor, settings: Mapping[str, Any], name: str = "") -> Scenario:
    """A seeded exercise, which brings its own assets."""
    require(actor, Right.ANALYSE)
    recipe = _validated(Settings, settings)
    scenario = Scenario(
        name=name or f"Exercise {recipe['seed']}"[:NAME_LENGTH],
        description=f"Synthetic, with {recipe['targets']:,} targets, from seed {recipe['seed']}.",
        source=Scenario.Source.EXERCISE,
        recipe=recipe,
    )
    _start(actor, scenario, "scenario.generate", settings=recipe)
    return scenario


@transaction.atomic
def load_demo(actor: Actor, slug: str, name: str, description: str) -> None:
    """Once for each installation."""
    require(actor, Right.MANAGE)
    if LoadedDemo.objects.get_or_create(slug=slug)[1]:
        demo = Scenario(name=name, description=description, source=Scenario.Source.DEMO, demo=slug)
        _start(actor, demo, "scenario.load_demo")


def _start(actor: Actor, scenario: Scenario, action: str, **details: object) -> None:
    scenario.owner = actor.account
    scenario.job = enqueue(actor, import_scenario, f"Import of {scenario.name}")
    scenario.save()
    record(actor, action, scenario, after={"name": scenario.name, **details})


def _validated(kind: type[BaseModel], given: object) -> dict[str, Any]:
    try:
        return kind.model_validate(given).model_dump(mode="json")
    except ValidationError as error:
        raise DocumentError(problems_in(error)) from None


def _distinct(names: Iterable[str]) -> list[str]:
    """Answers and reports name their file, so two files cannot share a name."""
    taken: dict[str, None] = {}
    for name in names:
        candidate, copy = name, 1
        while candidate in taken:
            copy += 1
            candidate = f"({copy}) {name}"
        taken[candidate] = None
    return list(taken)
