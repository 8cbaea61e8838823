"""The shape that BIF and Hugin NET share: `header { statement; statement; }`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tewa.core.errors import InputError

QUOTED = r'"(?:[^"\\\n]|\\.)*+"'


@dataclass(frozen=True)
class Block:
    line: int
    keyword: str
    subject: str
    statements: list[str]

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Errors within name this block's line."""
        try:
            yield
        except InputError as error:
            raise InputError(error.cause, place=f"line {self.line}") from None


def blocks(text: str, comment: str) -> list[Block]:
    text = re.sub(f"({QUOTED})|{comment}", lambda m: m[1] or " " + "\n" * m[0].count("\n"), text)
    found: list[Block] = []
    depth, start, line, counted = 0, 0, 1, 0
    for mark in re.finditer(f"{QUOTED}|[{{}};]", text):
        if mark[0] == "{" and (depth := depth + 1) == 1:
            header = text[start : mark.start()].lstrip("; \t\r\n")
            line += text.count("\n", counted, counted := mark.start() - len(header))
            keyword, subject = re.split(r"(?=[\s(\"]|\Z)", header, maxsplit=1)
            found.append(Block(line, keyword.casefold(), subject.strip(), []))
            start = mark.end()
        elif mark[0] in (";", "}") and depth == 1:
            if statement := text[start : mark.start()].strip():
                found[-1].statements.append(statement)
            start = mark.end()
        if mark[0] == "}" and (depth := depth - 1) < 0:
            line = text.count("\n", 0, mark.start()) + 1
            raise InputError("this } closes nothing", place=f"line {line}")
    if depth or text[start:].strip("; \t\r\n"):
        raise InputError("the file ends in the middle of a block", place=f"line {line}")
    return found


def names(text: str, count: int | None = None) -> list[str]:
    """Names between commas, or between spaces where there is no comma and several are expected."""
    if '"' in text:
        return [unquoted(each) for each in re.findall(rf"{QUOTED}|[^\s,]+", text)]
    parts = text.split(",") if "," in text or count == 1 else text.split()
    return [part.strip() for part in parts if part.strip()]


def unquoted(name: str) -> str:
    return re.sub(r"\\(.)", r"\1", name[1:-1]) if re.fullmatch(QUOTED, name) else name


def family(subject: str) -> tuple[str, list[str]]:
    """A node and its parents, from `( node | parent, parent )`."""
    own, bar, given = subject.removeprefix("(").removesuffix(")").partition("|")
    node, *others = names(own, 1 if bar else None) or [""]
    if bar and others:
        raise InputError(f"{subject} is a table of several nodes at once, which is not read")
    return node, names(given) if bar else others
