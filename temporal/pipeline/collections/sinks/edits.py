"""What a person has done to a CSV of ours, so that no run replaces it with one that lacks that.

To sort rows, or to delete rows or columns, loses nothing that a run cannot make again.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import mln
from temporal.corrections.sheet import COLUMN, UNNAMED, Cells, rows_if_ours
from temporal.corrections.table import misplaced_date, name_in
from temporal.document import CORRECTED
from temporal.reports import check
from temporal.reports.spreadsheet import COLUMNS


class _Correction(NamedTuple):
    document: str
    start: str
    said: str
    is_applied: bool  # so a run wrote it there, and a later one may change it


def check_unedited(output: Path) -> None:
    """Apart from its corrections."""
    for number, cells in rows_if_ours(output):
        if edit := next(_edits(cells), None):
            raise mln.Error(
                f"{output}, row {number}: {edit}. The file was left as it is; choose another output"
            )


def check_corrections_kept(output: Path, draft: Path) -> None:
    old = _corrections(output)
    if old and (lost := _lost(old, _corrections(draft))):
        raise mln.Error(
            f"{output} has corrections that this run lacks, such as {min(lost).said!r:.40}, so it "
            "was left as it is; give it with --corrections, or choose another output"
        )


def _edits(cells: Cells) -> Iterator[str]:
    filled = {name: cell for name, cell in cells.items() if cell}
    for name, cell in filled.items():
        is_an_index = name == f"{UNNAMED}0" and cell.isdecimal()  # as pandas writes
        if name not in COLUMNS and not is_an_index:
            yield f"your own column {name!r:.40} would be lost"
    if cause := misplaced_date(cells):
        yield cause
    for name in check.changed_words(cells):
        yield f"your change to its {name} would be lost"
    if not check.has_a_check(cells) and _is_by_hand(cells, filled):
        yield "what you wrote in this row would be lost"


def _is_by_hand(cells: Cells, filled: Cells) -> bool:
    """With no check to go by. A correction may have a row of its own, which a run writes again."""
    if "what" in filled and not _words(filled["what"]) <= _words(cells.get("sentence", "")):
        return True
    if COLUMN in filled or filled.keys().isdisjoint(COLUMNS):
        return False
    return "check" in cells or not (filled.get("id") or filled.get("start"))


def _words(cell: str) -> set[str]:
    return set(re.findall(r"\w+", cell))


def _corrections(path: Path) -> list[_Correction]:
    return [_correction(cells) for _, cells in rows_if_ours(path) if cells.get(COLUMN)]


def _correction(cells: Cells) -> _Correction:
    is_applied = cells.get("basis") == CORRECTED and not check.is_changed(cells, COLUMN)
    return _Correction(name_in(cells), cells.get("start", ""), cells[COLUMN], is_applied)


def _lost(old: list[_Correction], new: list[_Correction]) -> list[_Correction]:
    places = {(one.document, one.start) for one in new}
    words = {(one.document, one.said) for one in new}
    return [
        one
        for one in old
        if (one.document, one.said) not in words
        and not (one.is_applied and (one.document, one.start) in places)
    ]
