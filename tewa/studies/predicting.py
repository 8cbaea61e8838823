"""The job that scores a new table with a study's rule list."""

from functools import partial

from tewa.core.engines.rules import RulesDocument, RulesEngine
from tewa.core.learning.predict import predict
from tewa.core.tables import NeedsInput, read_table
from tewa.jobs.handlers import Run
from tewa.site import storage
from tewa.studies.models import Prediction, Source
from tewa.studies.results import result_of


def score_table(run: Run) -> None:
    prediction = Prediction.objects.select_related("revision__study").get(job=run.job)
    source: Source = prediction.source
    engine = RulesEngine(RulesDocument.model_validate(result_of(prediction.revision)["document"]))
    try:
        run.progress(0.1, "Reading the table")
        path = storage.path(source["file"])
        table = read_table(path, source=source["name"], answers=source["answers"])
        run.progress(0.6, "Applying the rules")
        scored = predict(engine, table)
    except NeedsInput as asking:
        with run.ask(asking.to_json()):
            return
    clashing = {name: f"{name} (in the table)" for name in scored.columns}
    whole = scored.hstack(table.frame.rename(clashing, strict=False))
    write = partial(whole.write_parquet, compression="lz4")
    prediction.file = storage.save(prediction.revision.study.folder, ".parquet", write)
    prediction.rows, prediction.positives = len(scored), int((scored["probability"] >= 0.5).sum())
    with run.finish():
        prediction.save()
