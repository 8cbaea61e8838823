"""The import: a scenario's files, or its recipe, become stored tracks."""

from django.db.models import Max

from tewa.audit.services import record
from tewa.core.tables import NeedsInput
from tewa.core.tracks import base
from tewa.core.tracks.read import ReadOptions, read_tracks
from tewa.jobs.handlers import Run, Superseded, handler
from tewa.scenarios.models import Original, Scenario, Target
from tewa.scenarios.services import assets
from tewa.scenarios.signals import imported
from tewa.scenarios.simulating import simulate
from tewa.scenarios.storing import storable_json, store
from tewa.site import storage

READING_SHARE = 0.9


@handler("scenarios.import")
def import_scenario(run: Run) -> None:
    scenario = Scenario.objects.filter(job=run.job).first()
    if scenario is None:
        raise Superseded
    originals = list(scenario.originals.all())
    made: list[Original] = []
    placed: list[base.Asset] = []
    if not originals:
        made, placed = _simulated(scenario)
    try:
        read = read_tracks(
            [storage.path(original.file) for original in originals or made],
            ReadOptions.from_json(scenario.options),
            names=[original.name for original in originals or made],
            progress=lambda part: run.progress(READING_SHARE * part, "Reading and cleaning"),
        )
    except NeedsInput as asking:
        with run.ask(storable_json(asking.to_json() | {"detail": str(asking)})):
            Original.objects.bulk_create(made)
        return
    run.progress(READING_SHARE, "Storing the reports")
    data, targets = store(scenario, read)
    with run.finish():
        Original.objects.bulk_create(made)
        data.number = 1 + (scenario.imports.aggregate(last=Max("number"))["last"] or 0)
        data.save()
        Target.objects.bulk_create(Target(data=data, **target) for target in targets)
        Scenario.objects.filter(pk=scenario.pk).update(data=data)
        scenario.refresh_from_db()
        counts = {name: data.report[name] for name in ("rows", "reports", "tracks", "set_aside")}
        after = {"import": data.number, "sha256": data.file["sha256"], **counts}
        record(run.actor, "scenario.import", scenario, after=after)
        if placed:
            assets.add(run.actor, placed, scenario)
        imported.send(Scenario, scenario=scenario, actor=run.actor)


def _simulated(scenario: Scenario) -> tuple[list[Original], list[base.Asset]]:
    """Kept as a track table, which is then read, cropped and downloaded like any upload."""
    simulation = simulate(scenario)
    file = storage.save(scenario.folder, ".parquet", simulation.table.write_parquet)
    return [Original(scenario=scenario, name="tracks.parquet", file=file)], simulation.assets
