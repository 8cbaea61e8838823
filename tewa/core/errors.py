"""Errors that are the input's fault. Their text is shown to users as it is."""

from collections.abc import Collection, Sequence
from typing import NamedTuple


class InputError(ValueError):
    """Names the file, the place in it and the cause, as far as each is known."""

    def __init__(self, cause: str, *, source: str | None = None, place: str | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.source = source
        self.place = place

    def __str__(self) -> str:
        where = ", ".join(str(part) for part in (self.source, self.place) if part)
        return f"{where}: {self.cause}" if where else self.cause


def choose(typed: str, names: Collection[str], kind: str) -> str:
    """The name that a user meant, in whatever letter case they typed it."""
    alike = [typed] if typed in names else [n for n in names if n.casefold() == typed.casefold()]
    if len(alike) != 1:
        raise InputError(
            f"there is no {kind} {typed!r}; use one of {', '.join(sorted(names)[:80])}"
        )
    return alike[0]


class Problem(NamedTuple):
    """One fault in a knowledge base, such as path ("nodes", 2, "table", 0) and its cause."""

    path: tuple[str | int, ...]
    cause: str

    def __str__(self) -> str:
        return f"{'.'.join(map(str, self.path))}: {self.cause}" if self.path else self.cause


class DocumentError(InputError):
    """An invalid knowledge base. `problems` lets an editor mark each faulty cell."""

    def __init__(self, problems: Sequence[Problem], *, source: str | None = None) -> None:
        shown = [str(problem) for problem in problems[:5]]
        if len(problems) > len(shown):
            shown.append(f"and {len(problems) - len(shown)} more")
        super().__init__("; ".join(shown), source=source)
        self.problems = list(problems)
