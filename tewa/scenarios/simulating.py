"""The tracks of a scenario that has a recipe instead of an upload."""

from tewa.core.tracks.simulator.base import Simulation
from tewa.core.tracks.simulator.demos import demo
from tewa.core.tracks.simulator.exercise import exercise
from tewa.core.tracks.simulator.flights import Plan, fly
from tewa.scenarios.models import Scenario


def simulate(scenario: Scenario) -> Simulation:
    if scenario.source == Scenario.Source.DEMO:
        return demo(scenario.demo)
    if scenario.source == Scenario.Source.EXERCISE:
        return exercise(**(scenario.recipe or {}))
    return Simulation(scenario.name, "", fly(Plan.model_validate(scenario.recipe)), assets=[])
