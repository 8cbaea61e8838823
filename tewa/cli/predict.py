"""`tewa predict`: apply a rule list to a table."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tewa.cli.output import check_destination
from tewa.cli.track_options import add_answer_options, answers_from
from tewa.core.engines import load
from tewa.core.engines.rules import RulesEngine
from tewa.core.errors import InputError
from tewa.core.learning.predict import predict, read_inputs
from tewa.core.tables import write_table
from tewa.core.tables.questions import TABLE_OPTIONS


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("rules", type=Path, metavar="KB.json", help="a rule list")
    parser.add_argument("table", type=Path, metavar="TABLE")
    parser.add_argument("--out", required=True, type=Path, help="a .csv, .xlsx or .parquet file")
    add_answer_options(parser, TABLE_OPTIONS)


def run(arguments: Namespace) -> None:
    check_destination(arguments.out, [arguments.rules, arguments.table])
    engine = load(arguments.rules)
    if not isinstance(engine, RulesEngine):
        cause = f"a {engine.document.engine} knowledge base, not a rule list; use `tewa score`"
        raise InputError(cause, source=arguments.rules.name)
    table = read_inputs(engine, arguments.table, answers_from(arguments))
    write_table(predict(engine, table), arguments.out)
