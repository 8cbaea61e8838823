"""`tewa learn`: a rule list from a labelled table."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tewa.cli.output import check_destination, printable, warn
from tewa.cli.track_options import add_answer_options, answers_from
from tewa.core.engines.rules import RulesDocument
from tewa.core.learning.columns import survey
from tewa.core.learning.dataset import Dataset
from tewa.core.learning.document import document_of
from tewa.core.learning.learner import learn
from tewa.core.learning.tables import Choice, dataset_of, read_labelled
from tewa.core.learning.validation import cross_validate
from tewa.core.learning.wording import statements
from tewa.core.tables.questions import TABLE_OPTIONS


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("table", type=Path, metavar="TABLE")
    add("--label", required=True, metavar="COL", help="the column with the two-valued outcome")
    add("--positive", required=True, metavar="VALUE", help="the outcome to give the probability of")
    add("--as-published", action="store_true", help="Kim's method, with its overconfident margins")
    add("--out", required=True, type=Path, metavar="KB.json", help="the knowledge base to write")
    add("--confidence", type=float, default=0.95, help="of the margins (0.95)")
    add("--leave-out", action="append", default=[], metavar="COL", help="not to be learned from")
    add(
        "--keep", action="append", default=[], metavar="COL", help="use it, though it is like an id"
    )
    add("--group", metavar="COL", help="rows that share its value are held out together (track)")
    add("--validate", action="store_true", help="also print the cross-validated quality")
    add_answer_options(parser, TABLE_OPTIONS)


def run(arguments: Namespace) -> None:
    check_destination(arguments.out, [arguments.table])
    data = _read(arguments)
    learned = learn(data, as_published=arguments.as_published, confidence=arguments.confidence)
    document = document_of(learned, data, name=arguments.out.stem)
    arguments.out.write_text(json.dumps(document, indent=2, ensure_ascii=False) + "\n", "utf-8")

    print(
        printable(f"Rules for {data.label}, from {len(data):,} rows. The first that holds applies.")
    )
    for rule in statements(RulesDocument.model_validate(document)):
        margin = f"{arguments.confidence * 100:g}% margin {rule['low']:.4f} to {rule['high']:.4f}"
        print(printable(f"{rule['number']:3}. {rule['premise']}: {rule['conclusion']}"))
        print(f"     x = {rule['x']}, n = {rule['n']}, p = {rule['probability']:.4f}, {margin}")
    if arguments.validate:
        quality = cross_validate(data, as_published=arguments.as_published)
        print(
            "Too few rows of one outcome to cross-validate."
            if quality is None
            else f"Cross-validated: accuracy {quality['accuracy']:.3f} (the commoner outcome "
            f"alone {quality['baseline']:.3f}), AUC {quality['auc']:.3f}."
        )


def _read(arguments: Namespace) -> Dataset:
    table = read_labelled(arguments.table, answers=answers_from(arguments))
    choice = Choice(
        arguments.label, arguments.positive, arguments.leave_out, arguments.keep, arguments.group
    )
    data, notices = dataset_of(table, survey(table), choice)
    warn(*notices)
    return data
