"""The form of the URL × method × role table. Each app keeps its rows in tests/APP/access.py:

    def rows(cast):
        scenario = ...  # made by cast.analyst
        return [
            Row("scenarios:list", GET=SIGNED_IN),
            Row("api:scenario-detail", {"pk": scenario.pk}, GET=SIGNED_IN, DELETE=ADMINS),
        ]

Each request is sent with `data` as its query or body, and rolled back. A role that is listed must
not get 401, 403, 404, 405 or a server error; any other must get 403. Unlisted methods get 405.
"""

ADMINS = frozenset({"admin"})
ANALYSTS = ADMINS | {"analyst"}
AUDITORS = ADMINS | {"auditor"}
SIGNED_IN = ANALYSTS | AUDITORS | {"viewer"}
ANYBODY = SIGNED_IN | {"nobody"}


class Row:
    def __init__(self, name, arguments=None, *, data=None, **methods):
        self.name = name
        self.arguments = arguments or {}
        self.data = data or {}
        self.methods = methods
