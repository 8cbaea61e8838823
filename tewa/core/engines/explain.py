"""Why a case scores what it does, in one form for every engine.

An input's effect is the score minus the score that the engine gives with that input unknown.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isinf
from typing import Any

import numpy as np

from tewa.core.arrays import known
from tewa.core.engines.base import Detail, Engine
from tewa.core.features.catalogue import GEOMETRY, lookup
from tewa.core.features.columns import Cases, Value
from tewa.core.levels import level_of
from tewa.core.quantities import Units, quantity, two_decimals

# Smaller effects do not show in two decimals, and are not worth a reader's attention.
NOTICEABLE = 0.005

Case = Mapping[str, Value]
# By a feature's name, or else by its unit.
_KINDS = {"altitude_m": "altitude", "climb_mps": "climb", "m": "distance", "m/s": "speed"}


@dataclass(frozen=True)
class Input:
    feature: str
    label: str
    value: Value
    unit: str
    # The method's word for the value, or else the value itself as text.
    state: str
    # None where there is no score with it, or none without it.
    effect: float | None


@dataclass(frozen=True)
class Unknown:
    """An input that is missing, and the range of the score over its typical values."""

    feature: str
    label: str
    lowest: float | None
    highest: float | None
    swing: float


@dataclass(frozen=True)
class Explanation:
    """`threat` is the engine's own value, before any stabiliser."""

    threat: float | None
    level: str
    outputs: dict[str, float | None]
    inputs: list[Input]  # the strongest first
    unknown: list[Unknown]  # the one that could move the score most first
    detail: Detail
    sentence: str


@dataclass(frozen=True)
class Change:
    """An input that differs between two moments; `effect` is what undoing it would take away."""

    feature: str
    label: str
    before: str
    after: str
    effect: float | None


@dataclass(frozen=True)
class CheckResult:
    name: str
    expect: list[str]
    threat: float | None
    level: str
    passed: bool


def threats(engine: Engine[Any], cases: Sequence[Case]) -> list[float | None]:
    if not cases:
        return []
    threat = np.broadcast_to(engine.score(Cases(cases)).threat, (1, len(cases)))
    return [known(value) for value in threat[0]]


def effects(engine: Engine[Any], cases: Sequence[Case]) -> list[dict[str, float | None]]:
    """For each case, the effect of each input that it has. Many cases cost little more than one."""
    present = [[name for name in engine.inputs if _has(case, name)] for case in cases]
    trials: list[Case] = []
    for case, names in zip(cases, present, strict=True):
        trials += [case, *({**case, name: None} for name in names)]
    scores = iter(threats(engine, trials))
    found = []
    for names in present:
        threat = next(scores)
        found.append({name: _minus(threat, next(scores)) for name in names})
    return found


def reasons(engine: Engine[Any], cases: Sequence[Case], units: Units = "si") -> list[str]:
    """A few words for each case: what raised its score most, or, for a low one, what kept it so."""
    found = []
    for case, threat, moved in zip(
        cases, threats(engine, cases), effects(engine, cases), strict=True
    ):
        if threat is None:
            found.append(engine.detail(Cases([case])).summary)
            continue
        sign = -1 if level_of(threat) == "low" else 1
        strength = {name: sign * (effect or 0) for name, effect in moved.items()}
        movers = [name for name in strength if strength[name] > 1e-9]
        movers.sort(key=strength.__getitem__, reverse=True)
        # A list shows the geometry in columns of its own, so the strongest other input leads.
        leading = [name for name in movers if name not in GEOMETRY][:1]
        named = list(dict.fromkeys([*leading, *movers]))[:2]
        # A middling score may have been raised by nothing.
        named = named or sorted(strength, key=strength.__getitem__)[:1]
        found.append(", ".join(_brief(name, case, units) for name in named))
    return found


def explain(engine: Engine[Any], case: Case, units: Units = "si") -> Explanation:
    features = Cases([case])
    scores, detail = engine.score(features), engine.detail(features)
    threat = known(scores.threat.item())
    inputs = [
        Input(
            name,
            lookup(name).label,
            case[name],
            lookup(name).unit,
            state_of(name, case, units, detail),
            effect,
        )
        for name, effect in effects(engine, [case])[0].items()
    ]
    inputs.sort(key=lambda each: -abs(each.effect or 0))
    unknown = _unknowns(engine, case, threat)
    outputs = {name: known(scores.outputs[name].item()) for name in engine.outputs}
    sentence = _sentence(threat, inputs, unknown, detail)
    return Explanation(threat, level_of(threat), outputs, inputs, unknown, detail, sentence)


def changes(engine: Engine[Any], before: Case, after: Case, units: Units = "si") -> list[Change]:
    """What moved the score between two moments, the strongest first."""
    names = [name for name in engine.inputs if before.get(name) != after.get(name)]
    threat, *undone = threats(engine, [after, *({**after, n: before.get(n)} for n in names)])
    moments = [(case, engine.detail(Cases([case]))) for case in (before, after)]
    found = []
    for name, without in zip(names, undone, strict=True):
        was, now = (state_of(name, case, units, detail) for case, detail in moments)
        effect = _minus(threat, without)
        if was == now:
            if abs(effect or 0) < NOTICEABLE:
                continue
            was, now = state_of(name, before, units), state_of(name, after, units)
        found.append(Change(name, lookup(name).label, was, now, effect))
    return sorted(found, key=lambda each: -abs(each.effect or 0))


def run_checks(engine: Engine[Any]) -> list[CheckResult]:
    checks = engine.document.checks
    return [
        CheckResult(
            check.name, check.expect, threat, level_of(threat), level_of(threat) in check.expect
        )
        for check, threat in zip(checks, threats(engine, [c.inputs for c in checks]), strict=True)
    ]


def state_of(name: str, case: Case, units: Units, detail: Detail | None = None) -> str:
    """An input's value in words: the method's own, where it has one."""
    value = case.get(name)
    if not _has(case, name):
        return "unknown"
    if detail and name in detail.states:
        return detail.states[name]
    if isinstance(value, str):
        return value
    assert value is not None
    if isinstance(value, bool) or lookup(name).kind == "flag":
        return "yes" if value else "no"
    if isinf(value):
        return "never"
    if units != "si" and (kind := _KINDS.get(name) or _KINDS.get(lookup(name).unit)):
        return quantity(kind, value, units)
    number = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return f"{number} {lookup(name).unit}".strip().replace(" °", "°")


def _unknowns(engine: Engine[Any], case: Case, threat: float | None) -> list[Unknown]:
    missing = [lookup(name) for name in engine.inputs if not _has(case, name)]
    values = {feature.name: feature.levels or feature.probes for feature in missing}
    scores = iter(threats(engine, [{**case, name: v} for name in values for v in values[name]]))
    unknown = []
    for feature in missing:
        tried = [next(scores) for _ in values[feature.name]]
        known = [each for each in tried if each is not None]
        # Where there is no score, whatever would give one matters most.
        swing = max((1.0 if threat is None else abs(each - threat) for each in known), default=0.0)
        lowest, highest = min(known, default=None), max(known, default=None)
        unknown.append(Unknown(feature.name, feature.label, lowest, highest, swing))
    return sorted(unknown, key=lambda each: -each.swing)


def _sentence(
    threat: float | None, inputs: list[Input], unknown: list[Unknown], detail: Detail
) -> str:
    if threat is None:
        parts = [f"No score: {detail.summary or 'the method gives none here'}."]
    else:
        summary = f"; {detail.summary}" if detail.summary else ""
        parts = [f"{level_of(threat).capitalize()} threat ({two_decimals(threat)}){summary}."]
    for verb, sign in (("Raised", 1), ("Lowered", -1)):
        movers = [each for each in inputs if sign * (each.effect or 0) >= NOTICEABLE][:2]
        if movers:
            parts.append(f"{verb} by {' and '.join(f'{e.label} ({e.state})' for e in movers)}.")
    if unknown and unknown[0].swing >= NOTICEABLE:
        parts.append(f"The unknown that matters most is {unknown[0].label}.")
    return " ".join(parts)


def _brief(name: str, case: Case, units: Units) -> str:
    feature, state = lookup(name), state_of(name, case, units)
    if feature.kind == "flag":
        return feature.label if state == "yes" else f"{feature.label}: no"
    return state if name in ("type", "identity") else f"{feature.label} {state}"


def _has(case: Case, name: str) -> bool:
    value = case.get(name)
    return value not in (None, "", "unknown") and value == value


def _minus(first: float | None, second: float | None) -> float | None:
    return None if first is None or second is None else first - second
