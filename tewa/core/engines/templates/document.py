"""A template for each kind of platform, and the cues that adjust its rating, in order."""

from typing import Literal, Self

from pydantic import Field, model_validator

from tewa.core.engines.document import Document, FeatureName, Name, Part, refuse, refuse_repeats
from tewa.core.engines.parts import (
    MAX_ROWS,
    Condition,
    Number,
    Weight,
    check_kinds,
    distinct_values,
    refuse_unreached,
)
from tewa.core.features.catalogue import CLIMATES, IDENTITIES, TYPES


class Template(Part):
    """The one without `types` is for an unknown platform, and for a type that has no template."""

    name: Name
    types: list[Name] = []
    rating: Number


class Expectation(Condition):
    """What a value adds to the rating under `templates` (all, if none is named)."""

    templates: list[Name] = []
    change: Number = 0
    exception: bool = False

    def is_for(self, template: str) -> bool:
        return not self.templates or template in self.templates


class Cue(Part):
    """A known value that meets no rule is as expected. A template with no rule skips the cue."""

    name: Name
    feature: FeatureName
    critical: bool = False
    weight: Weight = 1
    rules: list[Expectation] = Field(min_length=1, max_length=MAX_ROWS)

    @model_validator(mode="after")
    def _fits_its_feature(self) -> Self:
        check_kinds(self.feature, self.rules, "rules")
        return self

    def rule_at(self, template: str, value: float | str) -> int | None:
        rules = enumerate(self.rules)
        return next((at for at, rule in rules if rule.is_for(template) and rule.holds(value)), None)


class TemplatesDocument(Document):
    engine: Literal["templates"]
    # The ratings that are threat values 0 and 1.
    scale: tuple[Number, Number]
    # Identity → what it adds to the baseline. An unknown one adds nothing.
    identities: dict[str, Number]
    # Climate → where the exception score starts. Otherwise it starts at 0.
    tolerance: dict[str, Number]
    templates: list[Template] = Field(min_length=1, max_length=len(TYPES) + 1)
    cues: list[Cue] = Field(min_length=1, max_length=50)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.scale[0] >= self.scale[1]:
            refuse("the scale must end above its start", "scale", 1)
        for field, levels in (("identities", IDENTITIES), ("tolerance", CLIMATES)):
            for level in getattr(self, field):
                if level not in levels:
                    refuse(f"expected one of {', '.join(levels)}", field, level)
        refuse_repeats((template.name for template in self.templates), "templates")
        refuse_repeats((cue.name for cue in self.cues), "cues")
        self._check_types()
        for index, cue in enumerate(self.cues):
            self._check_rules(cue, "cues", index, "rules")
        return self

    def _check_types(self) -> None:
        if sum(not template.types for template in self.templates) != 1:
            refuse("exactly one template must have no types, for an unknown platform", "templates")
        free = set(TYPES)
        for index, template in enumerate(self.templates):
            for kind in template.types:
                if kind not in TYPES:
                    refuse(f"a type is one of {', '.join(TYPES)}", "templates", index, "types")
                if kind not in free:
                    refuse(f"{kind} already has a template", "templates", index, "types")
                free.remove(kind)

    def _check_rules(self, cue: Cue, *path: str | int) -> None:
        names = [template.name for template in self.templates]
        for index, rule in enumerate(cue.rules):
            for name in rule.templates:
                if name not in names:
                    refuse(f"there is no template {name!r}", *path, index, "templates")
        values = distinct_values(cue.feature, cue.rules)
        reached = {cue.rule_at(name, value) for name in names for value in values}
        refuse_unreached(reached, len(cue.rules), *path)
