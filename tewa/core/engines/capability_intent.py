"""Capability × intent (Okello and Thoms 2003).

capability = Σ p(type) × lethality(type) × reach(distance / weapon range(type))
intent     = Π curve(feature)
"""

from math import prod
from typing import Literal, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from tewa.core.arrays import Floats
from tewa.core.engines.base import Detail, Engine, Scores, Table
from tewa.core.engines.document import (
    ROUNDING,
    Document,
    NumberFeatureName,
    Part,
    Probability,
    refuse,
    refuse_repeats,
)
from tewa.core.engines.parts import Curve, along
from tewa.core.features.catalogue import TYPES, lookup
from tewa.core.features.columns import Features


class Platform(Part):
    """`prior` is the type's share among targets whose type is unknown."""

    type: str
    prior: Probability
    weapon_range_m: float = Field(ge=1, le=2e7)
    lethality: Probability

    @field_validator("type")
    @classmethod
    def _is_a_type(cls, kind: str) -> str:
        if kind not in TYPES:
            raise ValueError(f"a type is one of {', '.join(TYPES)}")
        return kind


class Response(Part):
    """A curve over a feature. `if_unknown` is its mean under the prior for that feature."""

    feature: NumberFeatureName
    curve: Curve
    if_unknown: Probability


class CapabilityIntentDocument(Document):
    engine: Literal["capability_intent"]
    platforms: list[Platform] = Field(min_length=1)
    # Its curve is over the feature's value in weapon ranges: 1 is the edge of the envelope.
    reach: Response
    intent: list[Response] = Field(min_length=1, max_length=50)

    @model_validator(mode="after")
    def _has_a_prior(self) -> Self:
        refuse_repeats((platform.type for platform in self.platforms), "platforms")
        total = sum(platform.prior for platform in self.platforms)
        if abs(total - 1) > ROUNDING:
            refuse(f"the priors sum to {total:.6g}, not 1", "platforms")
        return self


class CapabilityIntentEngine(Engine[CapabilityIntentDocument]):
    title = "Capability × intent"
    document_type = CapabilityIntentDocument
    outputs = ("capability", "intent")

    def __init__(self, document: CapabilityIntentDocument) -> None:
        super().__init__(document)
        responses = [document.reach, *document.intent]
        self.inputs = tuple(dict.fromkeys(["type", *(each.feature for each in responses)]))

    def score(self, features: Features) -> Scores:
        shares = self._shares(features)
        capability = np.zeros((1, 1))
        for platform, share in zip(self.document.platforms, shares, strict=True):
            capability = capability + self._reach(platform, features) * (share * platform.lethality)
        capability = np.minimum(capability, 1)
        intent = np.asarray(prod(self._intents(features)))
        return Scores(capability * intent, {"capability": capability, "intent": intent})

    def _shares(self, features: Features) -> Floats:
        """(platforms, reports): NaN for a report whose type has no row."""
        platforms, category = self.document.platforms, features.category("type")
        weights = category.over([platform.type for platform in platforms])
        weights[~category.known] = [platform.prior for platform in platforms]
        with np.errstate(invalid="ignore"):
            weights /= weights.sum(axis=1, keepdims=True)
        shares: Floats = weights.T.take(category.codes[0], axis=1)
        return shares

    def _reach(self, platform: Platform, features: Features) -> Floats:
        reach = self.document.reach
        in_metres = [(x * platform.weapon_range_m, y) for x, y in reach.curve]
        return along(in_metres, features.number(reach.feature), reach.if_unknown)

    def _intents(self, features: Features) -> list[Floats]:
        responses = self.document.intent
        return [along(r.curve, features.number(r.feature), r.if_unknown) for r in responses]

    def detail(self, features: Features) -> Detail:
        shares = self._shares(features)[:, 0].tolist()
        if np.isnan(shares).any():
            return Detail([], summary="the platform table has no row for this type")
        columns = ["Type", "Probability", "Weapon range (m)", "Reach", "Lethality"]
        capability = Table("Capability", columns, [])
        for platform, share in zip(self.document.platforms, shares, strict=True):
            if share:
                reach = self._reach(platform, features).item()
                capability.rows.append(
                    [platform.type, share, platform.weapon_range_m, reach, platform.lethality]
                )
        intent = Table("Intent", ["Input", "Factor"], [])
        for response, factor in zip(self.document.intent, self._intents(features), strict=True):
            intent.rows.append([lookup(response.feature).label, factor.item()])
        parts = self.score(features).outputs
        summary = " × ".join(f"{name} {value.item():.2f}" for name, value in parts.items())
        return Detail([capability, intent], summary=summary)


ENGINE = CapabilityIntentEngine
