from tests.support.access import ANYBODY, SIGNED_IN, Row


def rows(cast):
    return [
        Row("home", GET=SIGNED_IN),
        Row("health", GET=ANYBODY),
        Row("api-docs", GET=SIGNED_IN),
        Row("api-schema", GET=SIGNED_IN),
    ]
