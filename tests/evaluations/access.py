from tests.evaluations.support import evaluated
from tests.support.access import ADMINS, ANALYSTS, AUDITORS, SIGNED_IN, Row
from tewa.evaluations import services
from tewa.evaluations.comparison.services import add_ranking


def rows(cast):
    evaluation = evaluated(cast.analyst, slugs=["standard"])
    note = services.add_note(cast.analyst, evaluation, at="10", text="Seen")
    ranking = add_ranking(cast.analyst, evaluation, at="10", tracks=["VIPER", "LINER"])
    sheet = services.write_sheet(cast.analyst, evaluation, {})
    one, target = {"pk": evaluation.pk}, {"track": "VIPER"}
    questions = ("ranking", "picture", "curve", "path", "explanation", "change", "what-if")
    files = ("events", "export-ranking", "export-scores", "report")
    actions = ("cancel", "rerun", "archive", "unarchive")
    return [
        Row("evaluations:list", GET=SIGNED_IN),
        Row("evaluations:new", GET=ANALYSTS, POST=ANALYSTS),
        Row("evaluations:detail", one, GET=SIGNED_IN),
        Row("evaluations:inputs", one, GET=SIGNED_IN),
        *(Row(f"evaluations:{name}", one, POST=ANALYSTS) for name in actions),
        Row("evaluations:purge", one, POST=ADMINS),
        Row("evaluations:recompute", one, POST=AUDITORS),
        Row("api:evaluation-list", GET=SIGNED_IN, POST=ANALYSTS),
        Row("api:evaluation-detail", one, GET=SIGNED_IN, DELETE=ADMINS),
        *(Row(f"api:evaluation-{name}", one, POST=ANALYSTS) for name in actions),
        Row("api:evaluation-recomputations", one, GET=SIGNED_IN, POST=AUDITORS),
        *(Row(f"api:evaluation-{n}", one, data=target, GET=SIGNED_IN) for n in questions + files),
        Row("api:evaluation-sheets", one, POST=SIGNED_IN),
        Row("api:evaluation-sheet", {**one, "job": sheet.pk}, GET=SIGNED_IN),
        Row("api:evaluation-notes", one, GET=SIGNED_IN, POST=ANALYSTS),
        Row("api:evaluation-note", {**one, "note": note.pk}, DELETE=ANALYSTS),
        *(Row(f"evaluations:{name}", one, GET=SIGNED_IN) for name in ("compare", "quality")),
        Row("evaluations:analysts", one, GET=SIGNED_IN, POST=ANALYSTS),
        Row("evaluations:unrank", {**one, "ranking": ranking.pk}, POST=ANALYSTS),
        *(Row(f"api:evaluation-{name}", one, GET=SIGNED_IN) for name in ("comparison", "quality")),
        Row("api:evaluation-analyst-rankings", one, GET=SIGNED_IN, POST=ANALYSTS),
        Row("api:evaluation-analyst-ranking", {**one, "ranking": ranking.pk}, DELETE=ANALYSTS),
    ]
