"""A CSV row's `check`: a short hash of its cells, which tells later whether a person changed them.

A spreadsheet saves dates and numbers in its own way, and that is no change:

    we wrote        it may save
    1916-07-01      01/07/1916, 7/1/16, 1916-07-01 00:00:00
    July 1916       Jul-16, 1916-07-01
    007             7, 7.0
"""

import base64
import hashlib
import itertools
import re
from collections.abc import Iterator, Mapping

from temporal.chronology.vocabulary import MONTHS
from temporal.reports.data import ATTRIBUTES

DATES = ("earliest", "latest", "when")

_RESPELLED = ("document", *DATES, "correction")
_PLAIN = ("what", "sentence", "status", "basis", "disagreement", "also_told")
_LABELS = ("anchor", "sources", "writer", "repeated_in", "class", *ATTRIBUTES)  # these share a hash
_PARTS = (*((name,) for name in (*_RESPELLED, *_PLAIN)), _LABELS)
_WIDTH = 3  # of each hash
_START = "c"  # so that no spreadsheet takes it for a number
_CHECK = re.compile(rf"{_START}[a-z2-7]{{{_WIDTH * len(_PARTS)}}}")

_UNSTABLE = re.compile(r"[^!->@-~]")  # white space, and what another encoding turns into "?"
_CLOCK = re.compile(
    r"(?:T|,? )(\d\d?):(\d\d)(?::[\d.]+)?(?: ?[AP]M)?(?: ?(?:Z|UTC)?(?:[-+][\d:]+)?)$"
)
_NUMBER = re.compile(r"0*(?P<whole>\d+)(?:[.,](?P<fraction>\d*?)0*)?")
_ISO_DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_SHORT_DATE = re.compile(r"\w+(?:(?:[-/.]|\.[- ])\w+){1,2}|\w+ \d\d?, \d{4}|\d\d?\.? \w{3} \d\d")
_WORKED_OUT = re.compile(r"-\d+|\d{5}|#.*")  # "-0043-03-15" as a sum, a day's number, or an error
_LONGEST_RESPELLED = 40
_CENTURIES = range(1500, 2200, 100)
_ZEROS = 6  # the most that a number is taken to have lost at one end


def check_of(cells: Mapping[str, object]) -> str:
    texts = {name: "" if cell is None else str(cell) for name, cell in cells.items()}
    return _START + "".join(_hash(part, texts) for part in _PARTS)


def has_a_check(cells: Mapping[str, str]) -> bool:
    return _CHECK.fullmatch(cells.get("check", "")) is not None


def is_changed(cells: Mapping[str, str], column: str) -> bool:
    """False if there is no telling, as when the column was dropped."""
    if not has_a_check(cells) or column not in cells:
        return False
    return as_written(cells, column) is None and not _WORKED_OUT.fullmatch(cells[column])


def changed_words(cells: Mapping[str, str]) -> list[str]:
    """The columns that were changed, of those that hold no date."""
    changed = [column for column in _PLAIN if is_changed(cells, column)]
    has_labels = has_a_check(cells) and cells.keys() >= set(_LABELS)
    if has_labels and _hash(_LABELS, cells) != _stored(cells, _LABELS):
        changed.append("anchor, writer, sources or attributes")
    return changed


def as_written(cells: Mapping[str, str], column: str) -> str | None:
    """The cell before a spreadsheet saved it. None if it was changed, or has no check."""
    if not has_a_check(cells):
        return None
    cell = cells.get(column, "")
    stored = _stored(cells, (column,))
    spellings = _spellings(cell) if column in _RESPELLED else [cell]
    return next((one for one in spellings if _hash((column,), {column: one}) == stored), None)


def shortest(name: str) -> str:
    """A number without the zeros that a spreadsheet drops. Anything else stays."""
    found = _NUMBER.fullmatch(name) if len(name) <= _LONGEST_RESPELLED else None
    if not found:
        return name
    return f"{found['whole']}.{found['fraction']}" if found["fraction"] else found["whole"]


def _stored(cells: Mapping[str, str], part: tuple[str, ...]) -> str:
    start = len(_START) + _WIDTH * _PARTS.index(part)
    return cells["check"][start : start + _WIDTH]


def _hash(part: tuple[str, ...], cells: Mapping[str, str]) -> str:
    stable = "\n".join(_stable(column, cells.get(column, "")) for column in part)
    digest = hashlib.blake2s(stable.encode(), digest_size=5).digest()
    return base64.b32encode(digest).decode().lower()[:_WIDTH]


def _stable(column: str, cell: str) -> str:
    """What every spreadsheet leaves of a cell."""
    if column in _LABELS and re.search(r"\d", cell):
        return "0"
    if column in _RESPELLED and (clock := _CLOCK.search(cell)):
        minutes = int(clock[1]) % 12 * 60 + int(clock[2])
        cell = f"{cell[: clock.start()]} {minutes or ''}"
    return _UNSTABLE.sub("", cell).lstrip("'")


def _spellings(cell: str) -> Iterator[str]:
    """All that a spreadsheet may have saved as this."""
    yield cell
    if len(cell) > _LONGEST_RESPELLED:
        return
    if _NUMBER.fullmatch(cell):
        yield from _with_zeros(shortest(cell))
    date = _CLOCK.sub("", cell)
    clock = cell.removeprefix(date)
    for year, month, day in _days(date):
        yield f"{year:04}-{month:02}-{day:02}{clock}"
        yield f"{day} {MONTHS[month - 1]} {year}{clock}"
        yield f"{day} {MONTHS[month - 1]}{clock}"
        if day == 1:
            yield f"{MONTHS[month - 1]} {year}"


def _with_zeros(number: str) -> Iterator[str]:
    for before, after in itertools.product(range(_ZEROS), repeat=2):
        point = "." if after and "." not in number else ""
        yield "0" * before + number + point + "0" * after


def _days(date: str) -> Iterator[tuple[int, int, int]]:
    """Each year, month and day that a date may mean, whatever the spreadsheet's country."""
    if iso := _ISO_DAY.fullmatch(date):
        yield int(iso[1]), int(iso[2]), int(iso[3])
    elif _SHORT_DATE.fullmatch(date):
        parts = [*map(_numbers, re.findall(r"\w+", date)), [1]][:3]
        for order in itertools.permutations(parts):
            for year, month, day in itertools.product(*order):
                years = [year] if year >= 100 else [century + year for century in _CENTURIES]
                if 1 <= month <= len(MONTHS) and 1 <= day <= 31:
                    yield from ((one, month, day) for one in years)


def _numbers(word: str) -> list[int]:
    """A word of another language may be any month."""
    if word.isdecimal():
        return [int(word)]
    months = [number for number, name in enumerate(MONTHS, 1) if name.startswith(word.title())]
    return months or list(range(1, len(MONTHS) + 1))
