"""What admins do to accounts and tokens."""

from typing import Any

from allauth.mfa.models import Authenticator
from django.db import transaction
from knox.models import AuthToken

from moderation.accounts import links
from moderation.accounts.models import Role, Token, User
from moderation.audit.models import Action, record
from moderation.errors import Conflict
from moderation.queue.leasing import held_by


@transaction.atomic
def add_person(admin: User | None, username: str, role: str) -> User:
    person = User(username=username, role=role)
    person.set_unusable_password()
    person.save()
    record(admin, Action.ADDED_PERSON, person=username, role=role)
    return person


@transaction.atomic
def change_person(admin: User | None, person: User, **changes: Any) -> None:
    changes = {name: new for name, new in changes.items() if new != getattr(person, name)}
    if not changes:
        return
    # So there is always an admin left.
    if person == admin and {"role", "is_active"} & set(changes):
        raise Conflict("Ask another admin to change your own role or to deactivate you.")
    User.objects.filter(pk=person.pk).update(**changes)
    person.refresh_from_db()
    if not person.is_active or person.role == Role.SERVICE:
        held_by(person).update(leased_until=None)
    record(admin, Action.CHANGED_PERSON, person=person.username, **changes)


def password_link(admin: User, person: User) -> str:
    if person.role == Role.SERVICE or not person.is_active:
        raise Conflict(f"{person.username} cannot sign in, and so has no password.")
    record(admin, Action.MADE_LINK, person=person.username)
    return links.join_path(person)


@transaction.atomic
def reset_two_factor(admin: User, person: User) -> None:
    if Authenticator.objects.filter(user=person).delete()[0]:
        record(admin, Action.CHANGED_PERSON, person=person.username, two_factor=False)


@transaction.atomic
def make_token(by: User | None, owner: User, **details: Any) -> tuple[Token, str]:
    """The secret is known only now."""
    stored, secret = AuthToken.objects.create(owner)
    token = Token.objects.create(secret=stored, **details)
    record(by, Action.MADE_TOKEN, token=token.pk, person=owner.username)
    return token, secret


@transaction.atomic
def revoke_token(admin: User, token: Token) -> None:
    record(admin, Action.REVOKED_TOKEN, token=token.pk, person=token.secret.user.username)
    token.secret.delete()
