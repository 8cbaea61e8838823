"""Recording and removing analysts' own rankings."""

from collections.abc import Sequence

from django.db import transaction

from tewa.accounts.roles import Actor, Right, require, require_own
from tewa.audit.services import record
from tewa.core.errors import InputError
from tewa.evaluations.models import MAX_RANKED, AnalystRanking, Evaluation
from tewa.evaluations.reading import moment, results_of
from tewa.scenarios.models import TrackData
from tewa.site.errors import Conflict


def add_ranking(
    actor: Actor, evaluation: Evaluation, *, at: str, tracks: Sequence[str]
) -> AnalystRanking:
    require(actor, Right.ANALYSE, evaluation)
    results = results_of(evaluation)
    time = moment(results, at)
    if not 2 <= len(tracks) <= MAX_RANKED:
        raise InputError(f"rank from 2 to {MAX_RANKED} targets", place="tracks")
    listed = set(results.tracks[results.tracks_of(results.rows_at(time))])
    for place, track in enumerate(tracks):
        if track not in listed:
            raise InputError(f"{track!r} is not in the list at that time", place="tracks")
        if track in tracks[:place]:
            raise InputError(f"{track!r} is there twice", place="tracks")
    fields = {"time": time, "tracks": list(tracks)}
    with transaction.atomic():
        if not TrackData.objects.filter(pk=evaluation.data_id).exists():
            raise Conflict("This scenario has been purged.")
        ranking = AnalystRanking.objects.create(
            data_id=evaluation.data_id, author=actor.account, author_name=actor.username, **fields
        )
        record(actor, "scenario.add_ranking", evaluation.scenario, after=fields)
    return ranking


@transaction.atomic
def remove_ranking(actor: Actor, ranking: AnalystRanking) -> None:
    require_own(actor, Right.ANALYSE, ranking, ranking.author)
    before = {"time": ranking.time, "tracks": ranking.tracks, "by": ranking.author_name}
    record(actor, "scenario.remove_ranking", ranking.data.scenario, before=before)
    ranking.delete()
