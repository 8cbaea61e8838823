"""The traffic of an exercise, as fixtures/simulator/exercise.json describes it."""

from functools import cache
from typing import Literal

from tewa.core.engines.document import Part
from tewa.core.tracks.simulator.base import FIGURES

# The ends of a range that each flight draws from.
Span = tuple[float, float]
# Cue → its true value, or the odds of each as `hostile:0.6|suspect:0.4`.
Cues = dict[str, str]


class Leg(Part):
    """A waypoint, placed from the flight's asset: out along a bearing, and to one side of it."""

    out_km: Span
    aside_km: Span = (0, 0)
    altitude_m: Span
    speed_mps: Span


class Role(Part):
    name: str
    share: float
    side: str
    type: str
    route: list[Leg]
    cues: Cues = {}
    # Flights share this many bearings and offsets; 0 gives each its own.
    lanes: int = 0
    at_airport: bool = False


class Side(Part):
    """A feint has no truth, so that it is judged apart."""

    truth: Literal[0, 1] | None
    hostile: bool = False
    cues: Cues


class Noise(Part):
    """Standard deviations."""

    position_m: float
    altitude_m: float
    speed_mps: float
    course_deg: float
    climb_mps: float


class Traffic(Part):
    centre: tuple[float, float]
    asset_names: list[str]
    asset_distance_km: Span
    noise: Noise
    weave_deg: Span
    weave_period_s: Span
    # Cue → how far along its flight a hostile target is when it turns that on.
    onset: dict[str, Span]
    sides: dict[str, Side]
    roles: list[Role]

    def cues_of(self, role: Role) -> Cues:
        return {"type": role.type} | self.sides[role.side].cues | role.cues


@cache
def traffic() -> Traffic:
    return Traffic.model_validate_json((FIGURES / "exercise.json").read_bytes())
