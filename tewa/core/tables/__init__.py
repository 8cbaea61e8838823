"""The one reader and writer of users' tables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tewa.core.tables.questions import NeedsInput, Question

__all__ = ["NeedsInput", "Question", "Table", "read_table", "spreadsheet_safe", "write_table"]

# These load on first use, so that `files` can open a model without the time that polars takes.
_MODULES = {"Table": "table", "read_table": "read"}
_MODULES |= {"spreadsheet_safe": "write", "write_table": "write"}

if TYPE_CHECKING:
    from tewa.core.tables.read import read_table
    from tewa.core.tables.table import Table
    from tewa.core.tables.write import spreadsheet_safe, write_table
else:

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(name)
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
