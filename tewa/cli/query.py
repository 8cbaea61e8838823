"""`tewa query`: one question to a model."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tewa.core import engines
from tewa.core.errors import InputError
from tewa.core.features.soft import parse_weights


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", help="a shipped knowledge base, or any file that can be imported")
    parser.add_argument("--node", required=True, help="the node or output to report")
    parser.add_argument(
        "--given",
        action="append",
        default=[],
        metavar="A=B",
        help="a node's state, or the value of an input or feature",
    )
    parser.add_argument(
        "--likelihood",
        action="append",
        default=[],
        metavar="'A=s1:0.3|s2:0.9'",
        help="soft evidence, multiplied in; a state that is left out has 0",
    )


def run(arguments: Namespace) -> None:
    model = arguments.model
    if model not in engines.shipped_slugs() and Path(model).exists():
        from tewa.core.exchange import read_model

        model = read_model(Path(model))
    engine = engines.load(model)
    try:
        likelihoods = {
            name: parse_weights(text) for name, text in _pairs(arguments.likelihood).items()
        }
        answer = engine.query(arguments.node, _pairs(arguments.given), likelihoods)
    except InputError as error:
        raise InputError(
            error.cause, source=Path(arguments.model).name, place=error.place
        ) from None
    print(json.dumps(answer, ensure_ascii=False))


def _pairs(options: list[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for option in options:
        name, equals, value = (part.strip() for part in option.partition("="))
        if not (name and equals and value):
            raise InputError(f"{option!r} is not written as NAME=VALUE")
        if pairs.setdefault(name, value) != value:
            raise InputError(f"{name} is given twice")
    return pairs
