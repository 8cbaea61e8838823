"""The scenarios that ship: two of the papers', as flights, and one generated exercise."""

from dataclasses import replace

from pydantic import TypeAdapter

from tewa.core.engines.document import Part
from tewa.core.tracks.base import Asset
from tewa.core.tracks.simulator.base import FIGURES, Simulation
from tewa.core.tracks.simulator.exercise import Settings, exercise
from tewa.core.tracks.simulator.flights import Plan, fly

DEMOS = ("johansson-falkman", "mei", "busy-airspace")


class _Demo(Part):
    name: str
    description: str


class _Flown(_Demo):
    assets: list[Asset]
    plan: Plan


class _Generated(_Demo):
    exercise: Settings


def demo(slug: str) -> Simulation:
    text = (FIGURES / "demos" / f"{slug}.json").read_bytes()
    found: _Flown | _Generated = TypeAdapter(_Flown | _Generated).validate_json(text)
    if isinstance(found, _Flown):
        return Simulation(found.name, found.description, fly(found.plan), found.assets)
    generated = exercise(**found.exercise.model_dump())
    return replace(generated, name=found.name, description=found.description)
