"""What every reader gives, and the steps that they share."""

import codecs
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import webencodings

import mln
from temporal.algebra import dates
from temporal.support.resources import shipped_table

UNDECODABLE = "it has another encoding; name that with --encoding, such as cp1252 or utf-16"

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",  # it starts as UTF-16's does
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_IN_NUMBERS = re.compile(r"\d[-/.]\d\d?[-/.]\d")


@dataclass(frozen=True)
class Contents:
    text: str
    date: str | None = None  # the file's own
    warnings: tuple[str, ...] = ()  # of what it has that was not read


def knowledge(kind: str) -> dict[str, Any]:
    """One table of `formulas/files.toml`."""
    return shipped_table("files")[kind]


def first_few(names: Sequence[str], most: int) -> str:
    """For a warning."""
    shown = ", ".join(names[:most])
    return f"{shown}, ..." if len(names) > most else shown


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise mln.TooLargeError(f"it is past the limit of {limit:,} {what}")


def decoded(data: bytes, encoding: str, declared: str | None = None) -> str:
    """By its byte order mark, or else the charset that it declares, or else the user's encoding."""
    for codec in (_own_codec(data, declared), encoding):
        with suppress(UnicodeError, LookupError):
            if codec:
                return data.decode(codec).removeprefix("\ufeff")
    raise mln.Error(UNDECODABLE)


def _own_codec(data: bytes, declared: str | None) -> str | None:
    for mark, codec in _MARKS.items():
        if data.startswith(mark):
            return codec
    if not declared or "ascii" in declared.lower():  # what programs declare when they do not know
        return None
    known = webencodings.lookup(declared)
    return known and known.codec_info.name


def with_date(contents: Contents, spellings: Iterable[str]) -> Contents:
    """With the day of the first spelling that gives one, in its writer's own time zone."""
    given = [spelling.strip() for spelling in spellings if spelling.strip()]
    for spelling in given:
        if value := dates.parse_date(spelling):
            return replace(contents, date=value.partition("T")[0])
    if not given:
        return contents
    if _IN_NUMBERS.search(given[0]):
        raise mln.Error(
            f"its date {given[0]!r:.60} does not exist, or reads two ways; "
            "write it in the file like 2013-03-22"
        )
    warning = f"its date {given[0]!r:.60} is not a whole date, and was not used"
    return replace(contents, warnings=(*contents.warnings, warning))
