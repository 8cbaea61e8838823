"""The demos. Workers make their tracks, so a start of the server waits for nothing."""

import json

from tewa.accounts.roles import system
from tewa.core.tracks.simulator.base import FIGURES
from tewa.core.tracks.simulator.demos import DEMOS
from tewa.scenarios.models import LoadedDemo
from tewa.scenarios.services.creating import load_demo


def load() -> None:
    loaded = set(LoadedDemo.objects.values_list("slug", flat=True))
    for slug in DEMOS:
        if slug not in loaded:
            demo = json.loads((FIGURES / "demos" / f"{slug}.json").read_bytes())
            load_demo(system(), slug, demo["name"], demo["description"])
