from tests.scenarios.making import track_table
from tests.support.access import ADMINS, ANALYSTS, SIGNED_IN, Row
from tewa.core.tracks.base import Asset
from tewa.core.tracks.options import ReadOptions
from tewa.jobs import runner
from tewa.scenarios.services import annotating, creating, reading


def rows(cast):
    scenario = creating.upload(
        cast.analyst,
        [creating.Upload("tracks.csv", [track_table().encode()])],
        options=ReadOptions(skip_ground=True),
        new_assets=[Asset("Port", 50, 1)],
    )
    runner.load_handlers()
    while run := runner.claim():
        runner.execute(run)
    scenario.refresh_from_db()
    [note] = annotating.annotate(cast.analyst, scenario, ["IN"], "identity", "hostile")
    mapping = reading.save_mapping(cast.analyst, "Feet", {"altitude_unit": "ft"}, [])
    asset = scenario.assets.get()
    one = {"pk": scenario.pk}
    return [
        Row("scenarios:list", GET=SIGNED_IN),
        Row("scenarios:assets", GET=SIGNED_IN),
        *(Row(f"scenarios:{name}", GET=ANALYSTS) for name in ("upload", "build", "generate")),
        *(Row(f"scenarios:{name}", one, GET=SIGNED_IN) for name in ("detail", "targets", "report")),
        *(Row(f"scenarios:{name}", one, GET=ANALYSTS) for name in ("crop", "mapping")),
        Row("api:scenario-list", GET=SIGNED_IN, POST=ANALYSTS),
        Row("api:scenario-build", POST=ANALYSTS),
        Row("api:scenario-generate", POST=ANALYSTS),
        Row("api:scenario-detail", one, GET=SIGNED_IN, PATCH=ANALYSTS, DELETE=ADMINS),
        Row("api:scenario-read", one, POST=ANALYSTS),
        Row("api:scenario-preview", one, GET=SIGNED_IN),
        Row("api:scenario-asset", one | {"asset": asset.pk}, DELETE=ANALYSTS),
        Row("api:scenario-original", one | {"file": scenario.originals.get().pk}, GET=SIGNED_IN),
        Row("api:scenario-set-aside", one, GET=SIGNED_IN),
        Row("api:scenario-targets", one, GET=SIGNED_IN),
        Row("api:scenario-clear", one, POST=ANALYSTS),
        Row("api:scenario-sides", one, POST=ANALYSTS),
        Row("api:scenario-annotations", one, GET=SIGNED_IN, POST=ANALYSTS),
        Row("api:scenario-annotation-table", one, POST=ANALYSTS),
        Row("api:scenario-annotation", one | {"annotation": note.pk}, DELETE=ANALYSTS),
        Row("api:asset-list", GET=SIGNED_IN, POST=ANALYSTS),
        Row("api:asset-table", POST=ANALYSTS),
        Row("api:asset-detail", {"pk": asset.pk}, GET=SIGNED_IN, PATCH=ANALYSTS, DELETE=ANALYSTS),
        Row("api:mapping-list", GET=SIGNED_IN, POST=ANALYSTS),
        Row("api:mapping-detail", {"pk": mapping.pk}, GET=SIGNED_IN, DELETE=ANALYSTS),
    ]
