"""Which column holds which field: from the user's answers, then the headers, then the cells."""

import re
from dataclasses import dataclass, field

import polars as pl

from tewa.core.tables import NeedsInput, Question, Table
from tewa.core.tables.header import key
from tewa.core.tables.times import is_clock
from tewa.core.tracks.layouts import PLAIN, Layout
from tewa.core.tracks.names import TRACK_WORDS, Match, Vocabulary, best_of, unit_in
from tewa.core.tracks.options import NO_COLUMN

SAMPLE_ROWS = 5000
ALTITUDE_HINT = re.compile(r"(?i:altitude|height|(?<![a-z])alt(?![a-z]))|Alt(?![a-z])")


@dataclass
class Mapping:
    """Field → column, and what is still open."""

    table: Table
    words: Vocabulary
    columns: dict[str, str] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.open = self.words.candidates(self.table.frame.columns)
        for name in self.words.fields:
            if answer := self.table.answers.get(f"{name}_column"):
                self._take_answer(name, answer)

    def _take_answer(self, name: str, answer: str) -> None:
        del self.open[name]
        if column := self.table.find(answer):
            match = self.words.meanings(column).get(name)
            quantity = self.words.fields[name].quantity
            unit = match.unit if match else unit_in(column, quantity) if quantity else None
            self.take(name, Match(column, 0, unit))
        elif answer != NO_COLUMN:
            self.ask(name, f"There is no column {answer!r}. Which holds the {_said(name)}?")

    def take(self, name: str, match: Match) -> None:
        self.columns[name] = match.column
        self.open.pop(name, None)
        if match.unit:
            self.units[name] = match.unit

    def free(self, name: str) -> list[Match]:
        return [m for m in self.open.get(name, ()) if m.column not in self.columns.values()]

    def choose(self, name: str) -> None:
        best = best_of(self.free(name))
        if len(best) > 1:
            choices = [match.column for match in best]
            self.ask(name, f"Which column holds the {_said(name)}?", choices)
        elif best:
            self.take(name, best[0])
        self.open.pop(name, None)

    def ask(self, name: str, text: str, choices: list[str] | None = None) -> None:
        self.open.pop(name, None)
        self.questions.append(self.question(name, text, choices))

    def question(self, name: str, text: str, choices: list[str] | None = None) -> Question:
        choices = choices or self.unused()[:200] or self.table.frame.columns[:200]
        optional = name not in ("time", "lat", "lon", "x", "y", "name")
        return Question(f"{name}_column", text, (*choices, *[NO_COLUMN] * optional))

    def unused(self) -> list[str]:
        return [c for c in self.table.frame.columns if c not in self.columns.values()]

    def require(self, name: str) -> None:
        asked = any(question.option == f"{name}_column" for question in self.questions)
        if name not in self.columns and not asked:
            self.ask(name, f"No column is named {name!r}. Which holds the {_said(name)}?")

    def choose_place(self) -> None:
        """Latitude and longitude, else both in one column, else x and y."""
        kinds = (("lat", "lon"), ("position",), ("x", "y"))
        answered = [kind for kind in kinds if any(name in self.columns for name in kind)]
        whole = [kind for kind in kinds if all(map(self.free, kind))]
        partial = [kind for kind in kinds if any(map(self.free, kind))]
        chosen = (answered or whole or partial or kinds)[0]
        for name in chosen:
            self.choose(name)
        for name in chosen:
            self.require(name)
            if name in ("lat", "lon") and name in self.columns:
                self.table.expect_small(self.columns[name])
        for name in {name for kind in kinds for name in kind} - set(chosen):
            self.open.pop(name, None)
            self.columns.pop(name, None)

    def asking(self, *more: Question) -> NeedsInput:
        asking = self.table.ask(*self.questions, *more)
        asking.guesses = {f"{name}_column": column for name, column in self.columns.items()}
        for name, unit in self.units.items():
            if name not in ("lat", "lon"):
                asking.guesses[f"{self.words.fields[name].quantity}_unit"] = unit
        return asking


def _said(name: str) -> str:
    words = {"lat": "latitude", "lon": "longitude", "track": "target's id"}
    return words.get(name, name.replace("_", " "))


def map_tracks(table: Table, layout: Layout) -> Mapping:
    mapping = Mapping(table, TRACK_WORDS)
    if not mapping.columns and not any(mapping.open.values()) and table.frame.width < 3:
        names = ", ".join(repr(name[:40]) for name in table.frame.columns)
        raise table.error(f"not a track file: it has no time or position, only {names}")
    mapping.choose_place()
    mapping.choose("time")
    time = mapping.columns.get("time")
    if time and table.frame[time].dtype in (pl.String, pl.Time) and is_clock(table.raw_text(time)):
        mapping.choose("date")
    mapping.open.pop("date", None)
    _choose_id(mapping, layout)
    for name in list(mapping.open):
        mapping.choose(name)
    mapping.require("time")
    if "altitude" not in mapping.columns and "altitude_column" not in table.answers:
        _ask_if_hinted(mapping)
    if mapping.questions:
        raise mapping.asking()
    return mapping


def _ask_if_hinted(mapping: Mapping) -> None:
    """A header such as "Radar alt AGL" is neither to be trusted nor to be passed over."""
    hinted = [
        c for c in mapping.unused() if ALTITUDE_HINT.search(c) and mapping.table.is_numeric(c)
    ]
    if hinted and all(question.option != "altitude_column" for question in mapping.questions):
        mapping.ask("altitude", "Which column, if any, holds the altitude?", hinted)


def _choose_id(mapping: Mapping, layout: Layout) -> None:
    """`track` is the id in our own table, but the course in most others."""
    matches = mapping.free("track")
    named_track = next(
        (m for m in mapping.free("track") if key(m.column) in ("track", "trk")), None
    )
    if "track" not in mapping.open:
        headers = (c for c in mapping.unused() if key(c) == "track" and _like_course(mapping, c))
        _take_as_course(mapping, next(headers, None))
        return
    if named_track and _like_course(mapping, named_track.column):
        column = named_track.column
        others = [match for match in matches if match is not named_track]
        own = any(c.endswith(("_m", "_mps")) for c in mapping.columns.values()) or any(
            c in mapping.table.frame.columns for c in ("altitude_m", "speed_mps")
        )
        has_course = "course" in mapping.columns or any(
            m.column != column for m in mapping.free("course")
        )
        whole = _is_whole(mapping, column)
        in_degrees = "(" in column or "[" in column
        if layout is not PLAIN or in_degrees or (others and not whole):
            _take_as_course(mapping, column)
            matches = mapping.open["track"] = others
        elif not whole or (others and not (has_course or own)):
            text = f"Which column is the target's id? {column!r} could be its course."
            mapping.ask("track", text, [match.column for match in matches])
            return
    if len(matches) > 1 and key(matches[0].column) == "id" and _counts_rows(mapping, matches):
        text = f"Which column is the target's id? {matches[0].column!r} differs in every row."
        mapping.ask("track", text, [match.column for match in matches])
    mapping.choose("track")


def _take_as_course(mapping: Mapping, column: str | None) -> None:
    # A track is over the ground, so it goes before a heading.
    if column and "course" in mapping.open and not any(m.rank == 0 for m in mapping.free("course")):
        mapping.take("course", Match(column, 0, unit_in(column, "course")))


def _sample(mapping: Mapping, column: str) -> Table:
    table = mapping.table
    return Table(table.frame[:SAMPLE_ROWS, [column]], table.lines, answers={})


def _like_course(mapping: Mapping, column: str) -> bool:
    sample = _sample(mapping, column)
    if sample.raw_text(column).head(20).str.contains(r"^\s*[^\W\d]").sum() > 10:
        return False
    values, bad = sample.parse_numbers(column, small=True)
    numeric = bad is None or bad.sum() * 10 < len(bad)
    return numeric and values.is_between(-180, 360).sum() >= 0.9 * values.count()


def _is_whole(mapping: Mapping, column: str) -> bool:
    values = _sample(mapping, column).parse_numbers(column, small=True).values
    return (values == values.round()).all()


def _counts_rows(mapping: Mapping, matches: list[Match]) -> bool:
    first, second = (mapping.table.frame[match.column].head(SAMPLE_ROWS) for match in matches[:2])
    return first.n_unique() == len(first) > second.n_unique()
