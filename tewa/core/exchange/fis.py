"""MATLAB's fuzzy inference systems, of the Mamdani kind."""

import re
from math import inf, isfinite

from tewa.core.engines.base import Json
from tewa.core.errors import InputError
from tewa.core.exchange.networks import numbers

_SHAPES = {"trimf": "triangle", "trapmf": "trapezoid", "gaussmf": "gaussian"}
_SHAPES |= {"linzmf": "trapezoid", "linsmf": "trapezoid"}
# What each setting may be; the first is MATLAB's default.
_SETTINGS = {
    "Type": ("mamdani",),
    "NumOutputs": ("1",),
    "AndMethod": ("min", "prod"),
    "OrMethod": ("max", "probor"),
    "ImpMethod": ("min",),
    "AggMethod": ("max",),
    "DefuzzMethod": ("centroid",),
}
_TERM = re.compile(r"(.*?)'\s*:\s*'(\w+)'\s*,\s*\[(.*)\]")
_RULE = re.compile(r"([^,]*),([^(]*)\(([^)]*)\)\s*:\s*([12])")

# The lines under one heading, by line number.
Section = dict[int, str]


def read_fis(text: str) -> Json:
    sections = _sections(text)
    system = _fields(sections, "System")
    chosen = {}
    for setting, allowed in _SETTINGS.items():
        chosen[setting] = system.get(setting.casefold(), allowed[0]).casefold()
        if chosen[setting] not in allowed:
            raise InputError(
                f"{setting} is {chosen[setting]!r}; only {' or '.join(allowed)} is read"
            )
    count = sum(name.startswith("input") for name in sections)
    inputs = [_variable(sections, f"Input{index + 1}") for index in range(count)]
    output = _variable(sections, "Output1")
    rules = [_rule(line, rule, inputs, output) for line, rule in sections.get("rules", {}).items()]
    _check_count(system, "NumInputs", len(inputs))
    _check_count(system, "NumRules", len(rules))
    methods = {"and_method": chosen["AndMethod"], "or_method": chosen["OrMethod"]}
    return {"engine": "mamdani", **methods, "inputs": inputs, "output": output, "rules": rules}


def _sections(text: str) -> dict[str, Section]:
    sections: dict[str, Section] = {}
    current: Section = {}
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if heading := re.fullmatch(r"\[(\w+)\]", line):
            current = sections.setdefault(heading[1].casefold(), {})
        elif line and line[0] not in "%#":
            current[number] = line
    return sections


def _fields(sections: dict[str, Section], heading: str) -> dict[str, str]:
    if heading.casefold() not in sections:
        raise InputError(f"there is no [{heading}] section")
    pairs = (line.partition("=") for line in sections[heading.casefold()].values())
    return {key.strip().casefold(): value.strip(" \t'") for key, _, value in pairs}


def _check_count(fields: dict[str, str], key: str, found: int, owner: str = "the file") -> None:
    if fields.get(key.casefold(), str(found)) != str(found):
        raise InputError(f"{key} is {fields[key.casefold()]}, and {owner} has {found}")


def _variable(sections: dict[str, Section], heading: str) -> Json:
    fields = _fields(sections, heading)
    name, terms = fields.get("name", heading), list[Json]()
    span = numbers(fields.get("range", ""), name)
    while (key := f"mf{len(terms) + 1}") in fields:
        term = _TERM.fullmatch(fields[key])
        if not term or term[2] not in _SHAPES:
            raise InputError(
                f"{name} has the term '{fields[key]}; only {', '.join(_SHAPES)} are read"
            )
        parameters = _parameters(term[2], numbers(term[3], name), span)
        terms.append({"name": term[1], "shape": _SHAPES[term[2]], "parameters": parameters})
    _check_count(fields, "NumMFs", len(terms), name)
    return {"name": name, "range": span, "terms": terms}


def _parameters(function: str, given: list[float], span: list[float]) -> list[float]:
    """A shoulder, which MATLAB may run out to Inf, stays level to the end of the range."""
    if function == "gaussmf":
        return given[:2][::-1]
    given = {"linzmf": [-inf, -inf, *given], "linsmf": [*given, inf, inf]}.get(function, given)
    finite = [each for each in (*given, *span) if isfinite(each)]
    if len(given) == 4 and finite:
        left = [min(finite)] * 2 if given[0] == -inf else given[:2]
        return left + ([max(finite)] * 2 if given[3] == inf else given[2:])
    return given


def _rule(line: int, text: str, inputs: list[Json], output: Json) -> Json:
    place = f"line {line}"
    parts = _RULE.fullmatch(text)
    when, then, weight = (numbers(parts[i], place) if parts else [] for i in (1, 2, 3))
    if not parts or (len(when), len(then), len(weight)) != (len(inputs), 1, 1):
        raise InputError("expected a term for each input, as in 1 2, 3 (1) : 1", place=place)

    def term(variable: Json, index: float) -> str:
        if index not in range(1, len(variable["terms"]) + 1):
            cause = f"{variable['name']} has no term {index:g}"
            raise InputError(f"{cause}; hedges and negated conclusions are not read", place=place)
        return str(variable["terms"][int(index) - 1]["name"])

    return {
        "when": [
            {"input": variable["name"], "term": term(variable, abs(index)), "negated": index < 0}
            for variable, index in zip(inputs, when, strict=True)
            if index
        ],
        "connective": "and" if parts[4] == "1" else "or",
        "then": term(output, then[0]),
        "weight": weight[0],
    }
