"""The studies' background work. The heavy libraries load only when a job needs them."""

from tewa.jobs.handlers import Run, handler


@handler("studies.learn")
def learn(run: Run) -> None:
    from tewa.studies.learning import learn_rules

    learn_rules(run)


@handler("studies.predict")
def predict(run: Run) -> None:
    from tewa.studies.predicting import score_table

    score_table(run)


@handler("studies.profile")
def profile(run: Run) -> None:
    from tewa.studies.profiling import make_profile

    make_profile(run)
