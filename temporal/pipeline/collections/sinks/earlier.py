"""What an earlier run's file holds, so that a new one does not lose any of it."""

import html
import itertools
import re
from collections.abc import Iterable, Set
from pathlib import Path
from typing import Any

import mln
from temporal.corrections.sheet import rows_if_ours
from temporal.corrections.table import names_in
from temporal.pipeline.collections.our_results import MERGED_HEADING, TABLE_HEADING
from temporal.pipeline.collections.sinks.journal import Journal
from temporal.pipeline.collections.sinks.json_lines import RESULT_STARTS
from temporal.reports.check import shortest

_SOURCE_LINE = re.compile(r"Source: (?P<name>.*) \([^()]*\)")
_SOURCE_ON_A_PAGE = re.compile(r"<details[^>]*><summary><cite>(?P<name>[^<]*)</cite>.*")
_LONGEST_HEADING = 1000
_MAX_NAMED = 3


def check_nothing_lost(output: Path, draft: Path, names: Set[str], *, any_failed: bool) -> None:
    """`names` has the documents of the draft, of which some may have no row in it."""
    old = _documents(output)
    if not old:
        return
    new = set(map(shortest, names | _documents(draft)))
    lacking = {name for name in old if shortest(name) not in new}
    if lacking and (len(old) > 1 or any_failed):  # one's result may replace another's
        some = ", ".join(sorted(lacking)[:_MAX_NAMED])
        raise mln.Error(
            f"{output} has {len(lacking):,} documents that this run lacks, such as {some}, so it "
            "was left as it is; delete it, or choose another output"
        )


def _documents(path: Path) -> set[str]:
    """Of a table, a CSV, JSON or a merged page of our results. Any other file has none."""
    if not path.is_file():
        return set()
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        first = file.readline(_LONGEST_HEADING)
        lines = itertools.chain([first], file)
        if TABLE_HEADING.fullmatch(first.strip()):
            return _names_in(lines, TABLE_HEADING)
        if MERGED_HEADING.fullmatch(first.strip()):
            return _names_in(lines, _SOURCE_LINE)
        if first.strip() == "<!DOCTYPE html>":
            return set(map(html.unescape, _names_in(lines, _SOURCE_ON_A_PAGE)))
    if first.encode().startswith(RESULT_STARTS):
        return set().union(*Journal(path, RESULT_STARTS).records(_names_in_json))
    return {name for _, cells in rows_if_ours(path) for name in names_in(cells)}


def _names_in(lines: Iterable[str], naming: re.Pattern[str]) -> set[str]:
    matches = (naming.fullmatch(line.rstrip()) for line in lines)
    return {found["name"] for found in matches if found}


def _names_in_json(record: Any) -> set[str]:
    return {str(timeline["id"]) for timeline in record.get("timelines", [record])}
