from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from moderation.accounts.models import Role, User
from moderation.accounts.people import add_person, change_person, make_token
from moderation.management.migrating import migrate_quietly


class Command(BaseCommand):
    help = "Print a new API token for a user, who is created if missing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument(
            "--role", choices=Role.values, help="Set the user's role. A new user is a moderator."
        )

    def handle(self, *args: Any, name: str, role: str | None, **options: Any) -> None:
        migrate_quietly()
        try:
            User._meta.get_field("username").clean(name, None)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        user = User.objects.filter(username=name).first()
        user = user or add_person(None, name, role or Role.MODERATOR)
        change_person(None, user, role=role or user.role)
        _, token = make_token(None, user)
        self.stderr.write(f"A new token for {name} ({user.role}), shown only now:", str)
        self.stdout.write(token)
