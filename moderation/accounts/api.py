from typing import Any

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from moderation.accounts.access import api_for, caller
from moderation.accounts.models import ADMINS, PREFERENCES, Role, Token, User
from moderation.accounts.people import (
    add_person,
    change_person,
    make_token,
    password_link,
    reset_two_factor,
    revoke_token,
)
from spans_model.spans import KINDS

TOKENS = Token.objects.select_related("secret__user")


class NewPersonSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        read_only_fields = ["id", "is_active", "teaches", "last_login"]
        fields = ["username", "role", *read_only_fields]


class PersonSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        read_only_fields = ["id", "username", "last_login"]
        fields = ["role", "is_active", "teaches", *read_only_fields]


class MeSerializer(serializers.ModelSerializer):
    avoided_kinds = serializers.ListField(
        child=serializers.ChoiceField(KINDS), max_length=len(KINDS), required=False
    )

    class Meta:
        model = User
        read_only_fields = ["id", "username", "role"]
        fields = [*read_only_fields, *PREFERENCES]

    def update(self, instance: User, validated_data: dict[str, Any]) -> User:
        # Saving the whole row could undo an admin's change to it.
        User.objects.filter(pk=instance.pk).update(**validated_data)
        return User.objects.get(pk=instance.pk)


class TokenSerializer(serializers.ModelSerializer):
    owner = serializers.CharField(source="secret.user", help_text="A username.")
    starts_with = serializers.CharField(source="prefix", read_only=True)
    created_at = serializers.DateTimeField(source="secret.created", read_only=True)

    class Meta:
        model = Token
        fields = ["id", "owner", "name", "calls_per_minute", "starts_with", "created_at"]

    def validate_owner(self, name: str) -> User:
        if owner := User.objects.filter(username=name, is_active=True).first():
            return owner
        raise serializers.ValidationError("There is no active user with this name.")


class NewTokenSerializer(TokenSerializer):
    token = serializers.CharField(read_only=True, help_text="It is not shown again.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "token"]


class _ForAdmins(generics.GenericAPIView):
    permission_classes = [api_for(ADMINS)]


class People(_ForAdmins, generics.ListCreateAPIView):
    serializer_class = NewPersonSerializer
    queryset = User.objects.all()

    def perform_create(self, serializer: serializers.BaseSerializer) -> None:
        fields = {"role": Role.MODERATOR} | serializer.validated_data
        serializer.instance = add_person(caller(self.request), **fields)


class PersonDetail(_ForAdmins, generics.RetrieveUpdateAPIView):
    serializer_class = PersonSerializer
    queryset = User.objects.all()

    def perform_update(self, serializer: Any) -> None:
        change_person(caller(self.request), serializer.instance, **serializer.validated_data)


class PasswordLink(_ForAdmins):
    """A link at which the person chooses a password. It works once, for three days."""

    queryset = User.objects.all()

    @extend_schema(
        request=None, responses=inline_serializer("Link", {"link": serializers.URLField()})
    )
    def post(self, request: Request, pk: int) -> Response:
        path = password_link(caller(request), self.get_object())
        return Response({"link": request.build_absolute_uri(path)})


class TwoFactor(_ForAdmins):
    """Turn it off for someone who has lost their device and their recovery codes."""

    queryset = User.objects.all()

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        reset_two_factor(caller(request), self.get_object())
        return Response(status=204)


class Me(generics.RetrieveUpdateAPIView):
    serializer_class = MeSerializer

    def get_object(self) -> User:
        return caller(self.request)


class Tokens(_ForAdmins, generics.ListCreateAPIView):
    queryset = TOKENS

    def get_serializer_class(self) -> type[TokenSerializer]:
        return NewTokenSerializer if self.request.method == "POST" else TokenSerializer

    def perform_create(self, serializer: Any) -> None:
        details = serializer.validated_data
        token, secret = make_token(caller(self.request), details.pop("secret")["user"], **details)
        serializer.instance = token
        serializer.instance.token = secret


class TokenDetail(_ForAdmins, generics.RetrieveDestroyAPIView):
    serializer_class = TokenSerializer
    queryset = TOKENS

    def perform_destroy(self, instance: Token) -> None:
        revoke_token(caller(self.request), instance)
