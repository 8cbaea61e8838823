"""Uncertain categories, written as `fighter:0.7|bomber:0.3`."""

from collections.abc import Mapping
from math import isfinite

from tewa.core.errors import InputError


def parse_weights(text: str) -> dict[str, float]:
    """Level → weight, as written. A plain level has weight 1; a blank or "unknown" gives none."""
    weights: dict[str, float] = {}
    if text.strip().casefold() in ("", "unknown"):
        return weights
    for part in text.split("|"):
        level, colon, number = (piece.strip() for piece in part.rpartition(":"))
        if not colon:
            level, number = number, "1"
        try:
            weight = float(number.removesuffix("%").replace(",", "."))
        except ValueError:
            raise InputError(f"{part.strip()!r} is not written as level:weight") from None
        if not level or not isfinite(weight) or weight < 0:
            raise InputError(f"{part.strip()!r} needs a level and a weight of 0 or more")
        weights[level] = weights.get(level, 0) + weight / (100 if number.endswith("%") else 1)
    if not any(weights.values()):
        raise InputError(f"{text!r} gives no level any weight")
    if not isfinite(sum(weights.values())):
        raise InputError(f"{text!r} has weights that are too large to add up")
    return weights


def parse_distribution(text: str, levels: tuple[str, ...]) -> dict[str, float]:
    """Level → probability, in any letter case, scaled to sum to 1. Other levels are refused."""
    weights = parse_weights(text.casefold())
    for level in weights:
        if level not in levels:
            raise InputError(f"{level!r} is not one of {', '.join(levels)} or unknown")
    total = sum(weights.values())
    return {level: weight / total for level, weight in weights.items() if weight}


def format_distribution(distribution: Mapping[str, float]) -> str | None:
    if len(distribution) <= 1:
        return next(iter(distribution), None)
    return "|".join(f"{level}:{weight:.10g}" for level, weight in distribution.items())
