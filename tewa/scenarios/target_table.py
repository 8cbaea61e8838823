"""The rows and columns of a scenario's target table."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Count, F, Q

from tewa.scenarios.filters import TARGET_COLUMNS
from tewa.scenarios.models import Annotation, Scenario, Target, TrackData

OPTIONAL_TEXTS = ("label", "side", "type", "identity")


def filled_columns(data: TrackData) -> list[str]:
    """Leaves out what the files say of no target."""
    counts = data.targets.aggregate(
        truth_count=Count("truth"),
        **{f"{name}_count": Count("pk", filter=~Q(**{name: ""})) for name in OPTIONAL_TEXTS},
    )
    return [name for name in TARGET_COLUMNS if counts.get(f"{name}_count", True)]


def headings(names: Sequence[str], ordering: str) -> list[dict[str, Any]]:
    return [
        {
            "label": TARGET_COLUMNS[name],
            "numeric": name not in ("track", "truth", *OPTIONAL_TEXTS),
            "sorted": {name: "ascending", f"-{name}": "descending"}.get(ordering),
            "next": f"-{name}" if ordering == name else name,
        }
        for name in names
    ]


def with_annotations(
    scenario: Scenario, targets: Sequence[Target]
) -> list[tuple[Target, list[Annotation]]]:
    notes = defaultdict(list)
    on_page = scenario.annotations.filter(track__in=[target.track for target in targets])
    for note in on_page.order_by(F("start").asc(nulls_first=True), "field"):
        notes[note.track].append(note)
    return [(target, notes[target.track]) for target in targets]
