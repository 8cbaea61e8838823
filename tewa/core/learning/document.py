"""A learned list as a knowledge base."""

import re
import unicodedata

import numpy as np

from tewa.core.engines import shipped_slugs
from tewa.core.engines.base import Json
from tewa.core.engines.document import RESERVED_SLUGS
from tewa.core.engines.rules import RulesDocument
from tewa.core.learning.dataset import Cut, Dataset
from tewa.core.learning.learner import Learned


def document_of(learned: Learned, data: Dataset, *, name: str) -> Json:
    outcomes = [
        {"probability": p, "low": low, "high": high, "n": sum(counts), "positives": counts[1]}
        for p, low, high, counts in zip(
            learned.probability.tolist(),
            learned.low.tolist(),
            learned.high.tolist(),
            learned.counts.tolist(),
            strict=True,
        )
    ]
    read = [data.attributes[i] for i in sorted({c.attribute for r in learned.rules for c in r})]
    never_unknown = [each.feature for each in read if not np.isnan(each.values).any()]
    method = "as published" if learned.as_published else "with cross-fitted margins"
    document = {
        "engine": "rules",
        "slug": slug_of(name),
        "name": name[:200] or "Rule list",
        "description": f"The probability that {data.label} is {data.positive}.",
        "provenance": (
            f"Every number is learned from {len(data):,} labelled rows, by Kim's entropy-minimum "
            f"method {method}."
        ),
        "label": data.label[:200],
        "positive": data.positive[:200],
        "negative": data.negative[:200],
        "confidence": learned.confidence,
        "rules": [
            {"when": [condition_of(cut, data) for cut in cuts], **outcome}
            for cuts, outcome in zip(learned.rules, outcomes, strict=False)
        ],
        "default": outcomes[-1],
        "mix_unknown": [] if learned.as_published else never_unknown,
    }
    return RulesDocument.model_validate(document).model_dump(mode="json")


def slug_of(name: str) -> str:
    """A slug that is no shipped knowledge base's, and no column's in a score file."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall(r"[a-z0-9_]+", plain))[:50].strip("-_") or "rules"
    taken = (*RESERVED_SLUGS, *shipped_slugs())
    return f"{slug}-rules" if slug in taken else slug


def condition_of(cut: Cut, data: Dataset) -> Json:
    attribute = data.attributes[cut.attribute]
    if cut.test == "is not" and len(attribute.levels or ()) == 2:
        cut = Cut(cut.attribute, "is", 1 - cut.value)
    value = float(cut.value) if attribute.levels is None else attribute.levels[int(cut.value)]
    return {"feature": attribute.feature, "test": cut.test, "value": value}
