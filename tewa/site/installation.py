"""Brings the database up to date, for every command that needs it."""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from importlib import import_module
from importlib.util import find_spec

from django.conf import settings
from django.core.management import BaseCommand, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from tewa import __version__
from tewa.core.errors import InputError
from tewa.site.state import locked


class InstallationCommand(BaseCommand):
    # The checks import every view, which is most of a short command's time. CI runs them.
    requires_system_checks: list[str] = []

    def run_from_argv(self, argv: list[str]) -> None:
        os.umask(0o077)
        super().run_from_argv(argv)


def prepare() -> None:
    with alone():
        executor = migrator()
        loader = executor.loader
        refuse_newer(loader, loader.applied_migrations, "The database")
        if executor.migration_plan(loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)


def require_existing() -> None:
    """A check or backup of a mistyped folder must not pass for one of the real installation."""
    loader = migrator().loader
    refuse_newer(loader, loader.applied_migrations, "The database")
    if not loader.applied_migrations:
        raise InputError(
            f"There is no installation in {settings.DATA_DIR}. "
            "Set TEWA_DATA_DIR and TEWA_DATABASE_URL as they are set for the server."
        )


def load_shipped() -> None:
    with alone():
        for app in settings.TEWA_APPS:
            if find_spec(f"tewa.{app}.shipped"):
                import_module(f"tewa.{app}.shipped").load()


def alone() -> AbstractContextManager[None]:
    return locked(settings.DATA_DIR / "start.lock")


def migrator() -> MigrationExecutor:
    try:
        return MigrationExecutor(connection)
    except DatabaseError as error:
        raise InputError(f"The database cannot be opened: {error}") from error


def refuse_newer(loader: MigrationLoader, applied: Iterable[tuple[str, str]], what: str) -> None:
    for app, name in applied:
        if app in settings.TEWA_APPS and (app, name) not in loader.graph.nodes:
            raise InputError(
                f"{what} was written by a release newer than TEWA {__version__}: "
                f"it has the migration {app}.{name}. Upgrade TEWA to open it."
            )
