"""What the mapping page shows: the open questions, our guesses, and all else that can be said."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from tewa.core.tracks.names import CUE_FIELDS
from tewa.core.tracks.options import ANSWERS, NO_COLUMN, ReadOptions
from tewa.scenarios.models import Mapping, Scenario

CHOICE_LABELS = {
    "m": "metres",
    "ft": "feet",
    "km": "kilometres",
    "fl": "flight levels",
    "kft": "thousands of feet",
    "nm": "nautical miles",
    "mi": "miles",
    "kt": "knots",
    "dmy": "day first",
    "mdy": "month first",
    "ymd": "year first",
    NO_COLUMN: "no column",
}
NAMES = {"lat": "latitude", "lon": "longitude", "track": "target id", "iff": "IFF"}


class Control(NamedTuple):
    option: str
    label: str
    choices: list[tuple[str, str]]
    answer: str = ""
    guess: str = ""
    help: str = ""


def context(scenario: Scenario, file: str | None) -> dict[str, Any]:
    """For the file that a question is about, else for `file`, else for all."""
    asked = scenario.job.question or {}
    file = asked.get("source") or file
    answers = ReadOptions.from_json(scenario.options).answers_for(file or "")
    guesses, columns = asked.get("guesses", {}), asked.get("columns", [])
    questions = {
        each["option"]: Control(
            each["option"], each["text"], _labelled(each["option"], each["choices"])
        )
        for each in asked.get("questions", [])
    }
    groups: dict[str, list[Control]] = {"Columns": [], "Units": [], "The file": [], "Cues": []}
    for option, (text, choices) in ANSWERS.items():
        if option in questions:
            continue
        group = _group(option)
        if option.endswith("_column") and columns:
            choices = (*columns, NO_COLUMN)
        answer = answers.get(option, "")
        if choices and answer and answer not in choices:
            choices = (*choices, answer)
        help_text = text if group == "The file" else ""
        choice_list = _labelled(option, choices)
        guess = guesses.get(option, "")
        groups[group].append(Control(option, _name(option), choice_list, answer, guess, help_text))
    meanings = {column: _name(name) for name, column in guesses.items() if name.endswith("_column")}
    saved = list(Mapping.objects.all())
    matching = [each for each in saved if columns and each.columns == columns]
    # Questions can come one after another, and a mapping begun at the first needs them all.
    begun = [each for each in matching if each.answers == answers]
    return {
        "file": file,
        "several": scenario.originals.exclude(name=file).exists(),
        "questions": list(questions.values()),
        "groups": groups,
        "header": [(column, meanings.get(column)) for column in columns],
        "rows": asked.get("rows", []),
        "matching": [each for each in matching if each not in begun],
        "save_as": begun[0].name if begun else "",
        "saved": saved,
    }


def _group(option: str) -> str:
    if option.endswith("_column"):
        return "Cues" if option.removesuffix("_column") in CUE_FIELDS else "Columns"
    return "Units" if option.endswith("_unit") else "The file"


def _name(option: str) -> str:
    name = option.removesuffix("_column")
    return NAMES.get(name, name.replace("_", " "))


def _labelled(option: str, choices: Sequence[str]) -> list[tuple[str, str]]:
    """A column keeps its own name, even if that is "m"."""
    labels = {NO_COLUMN: CHOICE_LABELS[NO_COLUMN]} if option.endswith("_column") else CHOICE_LABELS
    return [(choice, labels.get(choice, choice)) for choice in choices]
