from tests.support.access import ADMINS, ANYBODY, SIGNED_IN, Row
from tewa.accounts import services


def rows(cast):
    other = {"pk": cast.colleague.pk}
    token = {"pk": services.create_token(cast.analyst, cast.analyst)[0].pk}
    its_owner_and_admins = ADMINS | {"analyst"}
    return [
        Row("accounts:login", GET=ANYBODY, POST=ANYBODY),
        Row("accounts:logout", POST=SIGNED_IN),
        # There is an admin, so the link is dead for all.
        Row("accounts:first-admin", {"key": "0" * 32}, GET=(), POST=()),
        Row("accounts:profile", GET=SIGNED_IN, POST=SIGNED_IN),
        Row("accounts:create-token", POST=SIGNED_IN),
        Row("accounts:revoke-token", token, POST=its_owner_and_admins),
        Row("accounts:list", GET=ADMINS),
        Row("accounts:add", GET=ADMINS, POST=ADMINS),
        Row("accounts:detail", other, data={"role": "admin"}, GET=ADMINS, POST=ADMINS),
        Row("accounts:reset-password", other, GET=ADMINS, POST=ADMINS),
        Row("api:me", GET=SIGNED_IN),
        Row("api:my-password", POST=SIGNED_IN),
        Row("api:user-list", GET=ADMINS, POST=ADMINS),
        Row("api:user-detail", other, data={"role": "admin"}, GET=ADMINS, PATCH=ADMINS),
        Row("api:user-password", other, POST=ADMINS),
        Row("api:token-list", GET=SIGNED_IN, POST=SIGNED_IN),
        Row("api:token-detail", token, DELETE=its_owner_and_admins),
    ]
