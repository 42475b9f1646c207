"""`tlink annotate`"""

import argparse
import logging

import temporal
from temporal.cli.options import A_MODEL, positive
from temporal.reports import FORMATS

log = logging.getLogger("temporal")


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "texts",
        nargs="*",
        default=["-"],
        metavar="TEXT",
        help="text, .md, .eml, .html, .pdf, .docx or .jsonl files, folders, or - for stdin",
    )
    add("--date", help="when the texts that have no date were written, such as 2013-03-22")
    add("--model", metavar="NAME|PATH", help=f"{A_MODEL}, to vote on the links that are unsure")
    add("--format", type=str.lower, choices=FORMATS, help="default: by the output's suffix")
    add(
        "-o",
        "--output",
        help="a file; for many texts, a folder or a .jsonl file, which a stopped run resumes",
    )
    add("--merge", action="store_true", help="make one chronology of all the texts")
    add("--all-events", action="store_true", help="give every event a row, and leave none out")
    add("--corrections", metavar="FILE", help="a CSV of ours, with dates in its correction column")
    add("--encoding", default="utf-8")
    add("--jsonl", action="store_true", help="read JSON Lines, whatever the inputs' names")
    add("--jobs", type=positive, default=1, help="worker processes")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def run(arguments: argparse.Namespace) -> int:
    summary = temporal.annotate_all(
        arguments.texts,
        arguments.output,
        form=arguments.format,
        model=arguments.model,
        date=arguments.date,
        encoding=arguments.encoding,
        lines=arguments.jsonl,
        jobs=arguments.jobs,
        scheduler=arguments.scheduler,
        merge=arguments.merge,
        all_events=arguments.all_events,
        corrections=arguments.corrections,
    )
    if summary.written != 1 or summary.skipped or summary.failed:
        log.info(
            "%d documents done, %d already there, %d failed",
            summary.written,
            summary.skipped,
            summary.failed,
        )
    return 1 if summary.failed else 0
