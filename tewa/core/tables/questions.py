"""What a file leaves open is asked, never guessed. An answer is an option's name and some text."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tewa.core.errors import InputError

Answers = Mapping[str, str]


class Option(NamedTuple):
    help: str
    choices: tuple[str, ...] = ()


DATE_ORDERS = {"dmy": "day", "mdy": "month", "ymd": "year"}
TABLE_OPTIONS = {
    "sheet": Option("the sheet of a workbook"),
    "decimal": Option("the decimal mark", ("point", "comma")),
    "date_order": Option("whether 01/02/03 has the day, month or year first", tuple(DATE_ORDERS)),
    "timezone": Option("the zone of times that name none, such as Europe/Oslo or +01:00"),
    "encoding": Option("the encoding of text that is not Unicode or Western, such as cp1251"),
}


def about_tables(answers: Answers | None) -> Answers:
    """Those that hold for any table, and not only for tracks."""
    return {name: text for name, text in (answers or {}).items() if name in TABLE_OPTIONS}


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


class Question(NamedTuple):
    """With no `choices`, the answer is free text."""

    option: str
    text: str
    choices: tuple[str, ...] = ()

    def __str__(self) -> str:
        choices = "|".join(self.choices[:12]) or "VALUE"
        return f"{self.text} Answer with {flag(self.option)} {choices} (API: {self.option})."


class NeedsInput(InputError):
    """The file can be read once these questions are answered."""

    def __init__(self, questions: Sequence[Question], *, source: str | None = None) -> None:
        self.questions = list({question.option: question for question in questions}.values())
        super().__init__(" ".join(map(str, self.questions)), source=source)
        self.guesses: dict[str, str] = {}
        self.columns: list[str] = []
        self.rows: list[list[str | None]] = []

    def to_json(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "questions": [q._asdict() | {"choices": list(q.choices)} for q in self.questions],
            "guesses": self.guesses,
            "columns": self.columns,
            "rows": self.rows,
        }


def check_answers(answers: Answers, options: Mapping[str, Option]) -> None:
    for name, answer in answers.items():
        if name not in options:
            raise InputError(f"there is no option {name!r}; use one of {', '.join(options)}")
        if not isinstance(answer, str):
            raise InputError(f"{name} must be text")
        if options[name].choices and answer not in options[name].choices:
            raise InputError(f"{name} is one of {', '.join(options[name].choices)}, not {answer!r}")
