"""`tewa profile`: a Doddington profile of each subject in a file of match scores."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tewa.cli.output import check_destination, warn
from tewa.cli.track_options import add_answer_options, answers_from
from tewa.core.biometrics.detectors import DETECTORS
from tewa.core.biometrics.profile import profile
from tewa.core.biometrics.read import SCORE_OPTIONS, read_scores
from tewa.core.biometrics.summary import summary_of
from tewa.core.tables import write_table


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("scores", type=Path, metavar="SCORES")
    parser.add_argument("--out", required=True, type=Path, help="a .csv, .xlsx or .parquet file")
    parser.add_argument(
        "--detector", choices=DETECTORS, default="type-2", help="by rank (type-2), or by 2σ"
    )
    add_answer_options(parser, SCORE_OPTIONS)


def run(arguments: Namespace) -> None:
    check_destination(arguments.out, [arguments.scores])
    scores = read_scores(arguments.scores, answers=answers_from(arguments))
    found = profile(scores, arguments.detector)
    write_table(found.table(), arguments.out)

    summary = summary_of(found)
    genuine, impostor = (summary[kind]["comparisons"] for kind in ("genuine", "impostor"))
    print(f"{summary['subjects']} subjects; {genuine} genuine and {impostor} impostor comparisons")
    print(
        f"Equal error rate {summary['equal_error_rate']:.4f}, "
        f"at a {summary['polarity']} of {summary['equal_error_threshold']:.6g}"
    )
    if any(scores.failed):
        print(f"With failures as non-matches {summary['equal_error_rate_with_failures']:.4f}")
    labelled = summary["labelled"]
    print(
        f"{summary['detector']} detector: sheep {labelled['sheep']}, goats {labelled['goat']}, "
        f"wolves and lambs {labelled['wolf_lamb']}"
    )
    for test in summary["differences"]:
        p = "" if test["p"] is None else f" (Kruskal-Wallis p = {test['p']:.2g})"
        print(f"{test['scores']}: {test['verdict']}{p}")
    warn(*found.notices)
