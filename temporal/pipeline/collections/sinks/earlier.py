"""What an earlier run's file holds, so that a new one does not lose any of it."""

import csv
import html
import itertools
import re
from collections.abc import Iterable, Set
from pathlib import Path
from typing import Any, NamedTuple

import mln
from temporal.document import CORRECTED
from temporal.pipeline.collections.our_results import MERGED_HEADING, TABLE_HEADING
from temporal.pipeline.collections.sinks.journal import Journal
from temporal.pipeline.collections.sinks.json_lines import RESULT_STARTS
from temporal.reports.spreadsheet import SOURCES_JOINT

_SOURCE_LINE = re.compile(r"Source: (?P<name>.*) \([^()]*\)")
_SOURCE_ON_A_PAGE = re.compile(r"<details[^>]*><summary><cite>(?P<name>[^<]*)</cite>.*")
_CSV_HEADER = re.compile(r'"?document"?(?P<delimiter>[,;\t])"?id\b')
_LONGEST_HEADING = 1000
_LONGEST_CELL = 2**31 - 1  # a merged row can name any number of sources
_MAX_NAMED = 3


class _Correction(NamedTuple):
    document: str
    start: str
    said: str
    is_applied: bool  # so a run wrote it there, and a later one may change it


class _Contents(NamedTuple):
    documents: Set[str] = frozenset()
    corrections: Set[_Correction] = frozenset()


def check_corrections_kept(output: Path, draft: Path) -> None:
    old = _contents(output).corrections
    if old and (lost := _lost(old, _contents(draft).corrections)):
        raise mln.Error(
            f"{output} has corrections that this run lacks, such as {min(lost).said!r:.40}, so it "
            "was left as it is; give it with --corrections, or choose another output"
        )


def check_nothing_lost(output: Path, draft: Path, names: Set[str], *, any_failed: bool) -> None:
    """`names` has the documents of the draft, of which some may have no row in it."""
    old = _contents(output)
    if not old.documents:
        return
    new = _contents(draft)
    lacking = old.documents - names - new.documents
    if lacking and (len(old.documents) > 1 or any_failed):  # one's result may replace another's
        some = ", ".join(sorted(lacking)[:_MAX_NAMED])
        raise mln.Error(
            f"{output} has {len(lacking):,} documents that this run lacks, such as {some}, so it "
            "was left as it is; delete it, or choose another output"
        )


def _lost(old: Set[_Correction], new: Set[_Correction]) -> list[_Correction]:
    places = {(one.document, one.start) for one in new}
    words = {(one.document, one.said) for one in new}
    return [
        one
        for one in old
        if (one.document, one.said) not in words
        and not (one.is_applied and (one.document, one.start) in places)
    ]


def _contents(path: Path) -> _Contents:
    """Of a table, a CSV, JSON or a merged page of our results. Any other file has none."""
    if not path.is_file():
        return _Contents()
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        first = file.readline(_LONGEST_HEADING)
        lines = itertools.chain([first], file)
        if header := _CSV_HEADER.match(first):
            return _of_a_csv(lines, header["delimiter"])
        if TABLE_HEADING.fullmatch(first.strip()):
            return _Contents(_names_in(lines, TABLE_HEADING))
        if MERGED_HEADING.fullmatch(first.strip()):
            return _Contents(_names_in(lines, _SOURCE_LINE))
        if first.strip() == "<!DOCTYPE html>":
            return _Contents(set(map(html.unescape, _names_in(lines, _SOURCE_ON_A_PAGE))))
    if first.encode().startswith(RESULT_STARTS):
        return _Contents(set().union(*Journal(path, RESULT_STARTS).records(_names_in_json)))
    return _Contents()


def _of_a_csv(lines: Iterable[str], delimiter: str) -> _Contents:
    documents: set[str] = set()
    corrections = set()
    csv.field_size_limit(_LONGEST_CELL)
    for row in csv.DictReader(lines, delimiter=delimiter):
        names = [row["document"], *(row.get("sources") or "").split(SOURCES_JOINT)]
        documents.update(name.removeprefix("'") for name in names)  # the guard against formulas
        if correction := (row.get("correction") or "").strip():
            start = row.get("start") or ""
            is_applied = row.get("basis") == CORRECTED
            corrections.add(_Correction(row["document"], start, correction, is_applied))
    return _Contents(documents - {""}, corrections)


def _names_in(lines: Iterable[str], naming: re.Pattern[str]) -> set[str]:
    matches = (naming.fullmatch(line.rstrip()) for line in lines)
    return {found["name"] for found in matches if found}


def _names_in_json(record: Any) -> set[str]:
    return {str(timeline["id"]) for timeline in record.get("timelines", [record])}
