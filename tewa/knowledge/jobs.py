"""Scores a scenario with a draft and with a published version, a run of tracks at a time."""

from itertools import pairwise

from tewa.core.tracks.base import Asset
from tewa.jobs.handlers import Run, handler
from tewa.knowledge.models import Trial
from tewa.knowledge.reading import compiled, engine_of

PART_PAIRS = 1_500_000


@handler("knowledge.try")
def try_draft(run: Run) -> None:
    counts = _trial(run).data.targets.values_list("report_count", flat=True)
    cuts, pairs = [0], 0
    for position, count in enumerate(counts):
        if pairs >= PART_PAIRS:
            cuts, pairs = [*cuts, position], 0
        pairs += count * len(run.payload["assets"])
    parts = [{"start": start, "stop": stop} for start, stop in pairwise([*cuts, None])]
    with run.split(score_part, parts, then=summarise):
        pass


@handler("knowledge.try.part")
def score_part(run: Run) -> None:
    from tewa.core.scoring import score
    from tewa.knowledge import effects
    from tewa.scenarios.loading import load_tracks

    trial, asked = _trial(run), run.payload
    tracks = load_tracks(trial.data, asked["annotations"], asked["start"], asked["stop"])
    assets = [Asset(**asset) for asset in asked["assets"]]
    engines = {"before": engine_of(trial.against), "after": compiled(trial.text)}
    pieces = score(tracks, assets, engines, climate=trial.climate, threads=1)
    with run.finish(effects.measure(pieces, assets, tracks.gap_s)):
        pass


@handler("knowledge.try.summary")
def summarise(run: Run) -> None:
    from tewa.knowledge import effects

    trial = _trial(run)
    trial.result = effects.summarise(run.results)
    with run.finish():
        trial.save(update_fields=["result"])


def _trial(run: Run) -> Trial:
    return Trial.objects.select_related("data").get(job=run.job.parent_id or run.job.pk)
