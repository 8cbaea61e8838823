from tests.core.biometrics.making import gallery
from tests.core.learning.making import sightings
from tests.studies.making import LABEL, upload
from tests.support.access import ADMINS, ANALYSTS, SIGNED_IN, Row
from tewa.jobs import runner
from tewa.studies import services


def run_jobs():
    runner.load_handlers()
    while run := runner.claim():
        runner.execute(run)


def rows(cast):
    study = services.create(cast.analyst, "rules", file=upload(sightings(60)), **LABEL)
    profile = {"pk": services.create(cast.analyst, "profile", file=upload(gallery(subjects=9))).pk}
    run_jobs()
    study.refresh_from_db()
    rules = {"pk": study.pk}
    scored = {"pk": services.predict(cast.analyst, study, upload(sightings(5))).pk}
    run_jobs()
    return [
        Row("studies:list", GET=SIGNED_IN),
        Row("studies:new-rules", GET=ANALYSTS),
        Row("studies:new-profile", GET=ANALYSTS),
        Row("studies:detail", rules, GET=SIGNED_IN),
        Row("studies:prediction", scored, GET=SIGNED_IN),
        Row("api:study-list", GET=SIGNED_IN, POST=ANALYSTS),
        Row("api:study-detail", rules, GET=SIGNED_IN, DELETE=ADMINS),
        Row("api:study-revisions", rules, GET=SIGNED_IN, POST=ANALYSTS),
        *(
            Row(f"api:study-{name}", rules, POST=ANALYSTS)
            for name in ("archive", "predict", "propose")
        ),
        *(
            Row(f"api:study-{name}", profile, GET=SIGNED_IN)
            for name in ("result", "export", "subjects", "rates")
        ),
        Row("api:study-assess", profile, POST=SIGNED_IN),
        Row("api:prediction-list", GET=SIGNED_IN),
        Row("api:prediction-detail", scored, GET=SIGNED_IN),
        Row("api:prediction-export", scored, GET=SIGNED_IN),
        Row("api:prediction-answers", scored, POST=ANALYSTS),
    ]
