from tests.evaluations.support import evaluated
from tests.support.access import ADMINS, ANALYSTS, AUDITORS, SIGNED_IN, Row
from tewa.evaluations import services


def rows(cast):
    evaluation = evaluated(cast.analyst, slugs=["standard"])
    note = services.add_note(cast.analyst, evaluation, at="10", text="Seen")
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
        Row("api:evaluation-notes", one, GET=SIGNED_IN, POST=ANALYSTS),
        Row("api:evaluation-note", {**one, "note": note.pk}, DELETE=ANALYSTS),
    ]
