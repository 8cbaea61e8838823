from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from tewa.accounts.models import Token, User


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        tokens = Token.objects.select_related("user").filter(user__is_active=True)
        token = tokens.filter(digest=Token.digest_of(key)).first()
        if token is None:
            raise AuthenticationFailed("The token is unknown or revoked, or its account inactive.")
        return token.user, token
