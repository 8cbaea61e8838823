"""A backup is a zip file of `manifest.json`, `tables/TABLE.jsonl` and `files/`.

A table's first line names its columns. Tables are described by the migrations that the manifest
lists, not by today's models, so a later release can load them and then migrate forwards.
"""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from pydantic import BaseModel

FORMAT = 1
MANIFEST = "manifest.json"


class Header(BaseModel):
    format: int
    release: str


class Table(BaseModel):
    rows: int
    last_id: int


class Manifest(Header):
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    files: list[str]


def tables(loader: MigrationLoader, migrations: list[tuple[str, str]]) -> Iterator[type[Model]]:
    """Sessions, lock-outs and the list of live workers are not worth keeping."""
    state: Any = loader.project_state(migrations)
    for model in state.apps.get_models(include_auto_created=True):
        meta = model._meta
        if meta.app_label in settings.TEWA_APPS and not meta.proxy and meta.label != "jobs.Worker":
            yield model


def member(model: type[Model]) -> str:
    return f"tables/{model._meta.db_table}.jsonl"
