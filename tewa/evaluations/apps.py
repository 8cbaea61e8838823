import json
from typing import TYPE_CHECKING, Any

from django.apps import AppConfig

from tewa.paths import FIXTURES
from tewa.scenarios.signals import imported

if TYPE_CHECKING:
    from tewa.accounts.roles import Actor
    from tewa.scenarios.models import Scenario


class EvaluationsConfig(AppConfig):
    name = "tewa.evaluations"

    def ready(self) -> None:
        imported.connect(_evaluate_demo)


def _evaluate_demo(scenario: "Scenario", actor: "Actor", **_: Any) -> None:
    """A demo is evaluated when it is first loaded, so a result is waiting after sign-in."""
    from tewa.evaluations.services import start
    from tewa.knowledge.reading import current_versions

    if scenario.demo and scenario.imports.count() == 1:
        wanted = json.loads((FIXTURES / "demo_evaluations.json").read_bytes())[scenario.demo]
        offered = {version.slug for version in current_versions()}
        if slugs := [slug for slug in wanted if slug in offered]:
            start(actor, scenario, slugs=slugs)
