"""What a user may say about track files: answers to questions, a crop, and the gap."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from math import isfinite
from typing import Any

from tewa.core.errors import InputError
from tewa.core.tables.questions import TABLE_OPTIONS, Answers, Option, check_answers
from tewa.core.tracks.base import DEFAULT_GAP_S
from tewa.core.tracks.layouts import LAYOUTS, PLAIN
from tewa.core.tracks.names import TRACK_FIELDS
from tewa.core.tracks.units import UNITS

NO_COLUMN = "none"
MAX_GAP_S = 7 * 86_400

ANSWERS = {
    **{
        f"{quantity}_unit": Option(f"the unit of {quantity}, where the file has none", tuple(units))
        for quantity, units in UNITS.items()
    },
    **TABLE_OPTIONS,
    "layout": Option(
        "whose columns and units a table has; plain assumes no units",
        tuple(layout.name for layout in (PLAIN, *LAYOUTS)),
    ),
    **{
        f"{name}_column": Option(f"the column of {name.replace('_', ' ')}, or {NO_COLUMN}")
        for name in TRACK_FIELDS
    },
}


@dataclass(frozen=True)
class ReadOptions:
    """`answers` hold for every file, and `file_answers` for the file of that name.

    `start` and `end` are ISO times or seconds from the start. `area` is south, west, north and
    east, in degrees or, for local coordinates, in metres.
    """

    answers: Answers = field(default_factory=dict)
    file_answers: Mapping[str, Answers] = field(default_factory=dict)
    start: str | float | None = None
    end: str | float | None = None
    area: tuple[float, float, float, float] | None = None
    skip_ground: bool = False
    gap_s: float = DEFAULT_GAP_S

    def __post_init__(self) -> None:
        if not isinstance(self.file_answers, Mapping):
            raise InputError("file_answers maps each file's name to its answers")
        for answers in (self.answers, *self.file_answers.values()):
            if not isinstance(answers, Mapping):
                raise InputError("answers map each option to its value")
            check_answers(answers, ANSWERS)
        if not (_is_number(self.gap_s) and 0 < self.gap_s <= MAX_GAP_S):
            raise InputError(f"the gap is a number of seconds above 0, up to {MAX_GAP_S:,}")
        for moment in (self.start, self.end):
            if not (moment is None or isinstance(moment, str) or _is_number(moment)):
                raise InputError("start and end are ISO times or seconds from the start")
        if not isinstance(self.skip_ground, bool):
            raise InputError("skip_ground is true or false")
        area = self.area
        if area is not None and not (
            isinstance(area, tuple | list)
            and len(area) == 4
            and all(map(_is_number, area))
            and area[0] <= area[2]
        ):
            raise InputError("the area is four numbers: south, west, north, east")

    def answers_for(self, name: str) -> Answers:
        """A file in an archive, `logs.zip/a.csv`, also takes the archive's answers."""
        archive = self.file_answers.get(name.partition("/")[0], {})
        merged = {**self.answers, **archive, **self.file_answers.get(name, {})}
        return {option: answer for option, answer in merged.items() if answer}

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            "answers": dict(self.answers),
            "file_answers": {name: dict(each) for name, each in self.file_answers.items()},
            "area": self.area and list(self.area),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "ReadOptions":
        names = [each.name for each in fields(cls)]
        if not isinstance(data, Mapping) or not set(data) <= set(names):
            raise InputError(f"the options are an object with any of {', '.join(names)}")
        area = data.get("area")
        return cls(**{**data, "area": tuple(area) if isinstance(area, list) else area})


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and isfinite(value)
