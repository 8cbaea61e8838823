import getpass
import sys
from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError

from tewa.accounts import services
from tewa.accounts.models import Role, User
from tewa.accounts.roles import system
from tewa.core.errors import InputError
from tewa.site.errors import Conflict
from tewa.site.installation import InstallationCommand, prepare


class Command(InstallationCommand):
    help = "Adds an account, sets its password or makes an API token."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="add an account, with no password yet")
        add.add_argument("--role", required=True, type=str.lower, choices=Role.values)
        password = actions.add_parser("password", help="set it, typed or from standard input")
        token = actions.add_parser("token", help="print a new API token")
        for action in (add, password, token):
            action.add_argument("name")

    def handle(self, *, action: str, name: str, **options: Any) -> None:
        prepare()
        try:
            if action == "add":
                user = services.add_user(system(), name, options["role"])
                self.stdout.write(f"Added {user}. Set a password with: tewa user password {user}")
            elif action == "password":
                services.reset_password(system(), _find(name), _read_password())
                self.stdout.write(f"The password of {name} is set.")
            else:
                self.stdout.write(services.create_token(system(), _find(name), "command line")[1])
        except ValidationError as error:
            raise InputError(f"{name}: {' '.join(error.messages)}") from error
        except Conflict as error:
            raise InputError(str(error)) from error


def _find(name: str) -> User:
    user = User.objects.named(name)
    if user is None:
        raise InputError(f"There is no account named {name}.")
    return user


def _read_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    password = getpass.getpass("New password: ")
    if getpass.getpass("Again: ") != password:
        raise InputError("The two passwords differ.")
    return password
