from typing import Any

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, routers, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from tewa.accounts import services
from tewa.accounts.models import Role, Token, User
from tewa.accounts.roles import Right, may, user_of
from tewa.site.requests import Strict, validated


class UserSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = read_only_fields = ["id", "username", "role", "is_active", "created", "last_login"]


class NewUserSerializer(Strict):
    username = serializers.CharField(max_length=150)
    role = serializers.ChoiceField(Role.choices)
    password = serializers.CharField(required=False, trim_whitespace=False, max_length=1000)


class UserChangeSerializer(Strict):
    ignored = ("id", "username", "created", "last_login")

    role = serializers.ChoiceField(Role.choices)
    is_active = serializers.BooleanField()


class PasswordSerializer(serializers.Serializer[Any]):
    password = serializers.CharField(trim_whitespace=False, max_length=1000)


class OwnPasswordSerializer(PasswordSerializer):
    old_password = serializers.CharField(trim_whitespace=False, max_length=1000)


class TokenSerializer(serializers.ModelSerializer[Token]):
    class Meta:
        model = Token
        fields = ["id", "user", "name", "prefix", "created"]
        read_only_fields = ["user", "prefix"]


class NewTokenSerializer(TokenSerializer):
    key = serializers.CharField(read_only=True, help_text="It is never shown again.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "key"]


class Users(viewsets.ReadOnlyModelViewSet[User]):
    """Accounts, for admins."""

    queryset = User.objects.all()
    serializer_class = UserSerializer
    lookup_value_converter = "int"

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        user_of(request, Right.MANAGE)

    @extend_schema(request=NewUserSerializer, responses={201: UserSerializer})
    def create(self, request: Request) -> Response:
        user = services.add_user(user_of(request), **validated(NewUserSerializer, request.data))
        return Response(UserSerializer(user).data, status=201)

    @extend_schema(request=UserChangeSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        changes = validated(UserChangeSerializer, request.data, partial=True)
        user = services.change_user(user_of(request), self.get_object(), **changes)
        return Response(UserSerializer(user).data)

    @extend_schema(request=PasswordSerializer, responses={204: None})
    @action(methods=["post"], detail=True)
    def password(self, request: Request, pk: int) -> Response:
        data = validated(PasswordSerializer, request.data)
        services.reset_password(user_of(request), self.get_object(), data["password"])
        return Response(status=204)


class Tokens(mixins.ListModelMixin, viewsets.GenericViewSet[Token]):
    """Your API tokens. Admins see and revoke everybody's."""

    queryset = Token.objects.all()
    serializer_class = TokenSerializer
    lookup_value_converter = "int"

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        user = user_of(self.request)
        only_own = self.action == "list" and not may(user, Right.MANAGE)
        return queryset.filter(user=user) if only_own else queryset

    @extend_schema(responses={201: NewTokenSerializer})
    def create(self, request: Request) -> Response:
        user = user_of(request)
        token, key = services.create_token(user, user, **validated(TokenSerializer, request.data))
        return Response({**TokenSerializer(token).data, "key": key}, status=201)

    def destroy(self, request: Request, pk: int) -> Response:
        services.revoke_token(user_of(request), self.get_object())
        return Response(status=204)


class Me(APIView):
    @extend_schema(responses=UserSerializer)
    def get(self, request: Request) -> Response:
        """Your own account."""
        return Response(UserSerializer(user_of(request)).data)


class MyPassword(APIView):
    @extend_schema(request=OwnPasswordSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Changes your password, and ends your sessions."""
        data = validated(OwnPasswordSerializer, request.data)
        services.change_password(request._request, user_of(request), **data)
        return Response(status=204)


router = routers.SimpleRouter(use_regex_path=False)
router.register("users", Users)
router.register("tokens", Tokens)
urlpatterns = [
    path("me/", Me.as_view(), name="me"),
    path("me/password/", MyPassword.as_view(), name="my-password"),
    *router.urls,
]
