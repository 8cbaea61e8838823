"""The one reader and writer of users' tables."""

from tewa.core.tables.questions import NeedsInput, Question
from tewa.core.tables.read import read_table
from tewa.core.tables.table import Table
from tewa.core.tables.write import spreadsheet_safe, write_table

__all__ = ["NeedsInput", "Question", "Table", "read_table", "spreadsheet_safe", "write_table"]
