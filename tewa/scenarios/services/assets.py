"""The asset library, and each scenario's choice from it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from django.db import transaction

from tewa.accounts.roles import Actor, Right, require
from tewa.audit.services import record
from tewa.core import limits
from tewa.core.errors import InputError
from tewa.core.tracks import base
from tewa.scenarios.models import Asset, Scenario
from tewa.scenarios.services.turns import reread


@transaction.atomic
def add(
    actor: Actor, wanted: Sequence[base.Asset], scenario: Scenario | None = None
) -> list[Asset]:
    """Adds them to the library, and to the scenario. One that is there already is used again."""
    require(actor, Right.ANALYSE, scenario)
    namesakes = Asset.objects.filter(name__in=[asset.name for asset in wanted])
    library = {asset.as_core(): asset for asset in namesakes}
    for new in wanted:
        if new not in library:
            library[new] = asset = Asset(**asdict(new))
            _save(asset)
            record(actor, "asset.create", asset, after=asdict(new))
    assets = [library[new] for new in wanted]
    if scenario:
        choose(actor, scenario, [*scenario.assets.all(), *assets])
    return assets


@transaction.atomic
def change(actor: Actor, asset: Asset, values: Mapping[str, Any]) -> None:
    require(actor, Right.ANALYSE, asset)
    reread(asset)
    before = asset.as_core()
    for name, value in values.items():
        setattr(asset, name, value)
    if asset.as_core() == before:
        return
    _save(asset)
    if (asset.name, asset.geographic) != (before.name, before.geographic):
        for scenario in asset.scenarios.select_related("data").prefetch_related("assets"):
            _check(scenario, list(scenario.assets.all()), new=[asset])
    record(actor, "asset.change", asset, before=asdict(before), after=asdict(asset.as_core()))


@transaction.atomic
def delete(actor: Actor, asset: Asset) -> None:
    require(actor, Right.ANALYSE, asset)
    reread(asset)
    scenarios = list(asset.scenarios.values_list("pk", flat=True))
    record(actor, "asset.delete", asset, before=asdict(asset.as_core()) | {"scenarios": scenarios})
    asset.delete()


@transaction.atomic
def choose(actor: Actor, scenario: Scenario, assets: Sequence[Asset]) -> None:
    """Makes these the assets that the scenario is evaluated against."""
    require(actor, Right.ANALYSE, scenario)
    reread(scenario)
    before = list(scenario.assets.all())
    after = list(Asset.objects.filter(pk__in=[asset.pk for asset in assets]))
    if after == before:
        return
    _check(scenario, after, new=[asset for asset in after if asset not in before])
    scenario.assets.set(after)
    record(actor, "scenario.choose_assets", scenario, before=_names(before), after=_names(after))


@transaction.atomic
def leave_out(actor: Actor, scenario: Scenario, asset: Asset) -> None:
    choose(actor, scenario, list(scenario.assets.exclude(pk=asset.pk)))


def _save(asset: Asset) -> None:
    given = [value is not None for value in (asset.lat, asset.lon, asset.x_m, asset.y_m)]
    if given not in ([True, True, False, False], [False, False, True, True]):
        raise InputError("give either lat and lon, or x_m and y_m", source=asset.name)
    asset.full_clean()
    asset.save()


def _check(scenario: Scenario, assets: Sequence[Asset], new: Sequence[Asset]) -> None:
    limits.check("assets", len(assets), source=scenario.name)
    for name, count in Counter(asset.name for asset in assets).items():
        if count > 1:
            raise InputError(f"it would have two assets named {name!r}", source=scenario.name)
    for asset in new:
        geographic = (scenario.data or assets[0]).geographic
        if asset.geographic != geographic:
            kinds = ("local (x_m, y_m)", "geographic (lat, lon)")
            raise InputError(
                f"its coordinates are {kinds[geographic]}, and those of the asset "
                f"{asset.name!r} are {kinds[asset.geographic]}",
                source=scenario.name,
            )


def _names(assets: Sequence[Asset]) -> dict[str, list[str]]:
    return {"assets": [f"{asset.name} (asset {asset.pk})" for asset in assets]}
