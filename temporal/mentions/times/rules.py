"""Where the rules of `formulas/times.toml` match in a text.

A rule's words become named groups, and what those match becomes the match's fields:

    rule     <about><length> <ago>
    text     nearly three years ago
    fields   {"mod": "LESS_THAN", "count": "three", "unit": "Y", "shift": -1}
"""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from temporal.document import Span
from temporal.languages.english.times import KINDS, TABLE, meaning
from temporal.mentions.times.screening import could_match
from temporal.mentions.times.symbols import ANY_WORD, UNKNOWN, Encoded, translated

Fields = dict[str, Any]

_FIELD_OF_WORD = {word: field for field, words in TABLE["fields"].items() for word in words}
# A time does not start or end inside an amount, a longer number or a code such as INC-2041.
_BEFORE = rf"(?<![{ANY_WORD}\d$#@+=_\\])(?:(?!\d)|(?<!\d[.,:/])(?<![{UNKNOWN}][-/.\[]))"
_AFTER = rf"(?![{ANY_WORD}\d%@_]|(?<=\d)[.,:]\d)"
_KNOWN_RUN = re.compile(f"[^{UNKNOWN}\n]*")
_LONGEST_OPENING = 24  # symbols of a match before its trigger
_CONTEXT = 10  # symbols that a rule may read past the words that the table has
_MOST_SCREENINGS = 30  # of one rule, which take about as long as compiling it


@dataclass(frozen=True)
class Match:
    start: int  # these two are offsets into the text
    end: int
    symbols: Span
    rule: str  # its example
    way: str  # to its value, such as "calendar"; or the value itself
    fields: Fields  # the second of two with one name is such as "count2"

    @property
    def is_doubtful(self) -> bool:
        return self.rule.endswith("?")


@dataclass
class _Rule:
    """Compiling all the rules would slow every start, so each waits until it could match."""

    example: str
    way: str
    pattern: str
    compiled: re.Pattern[str] | None = None
    screenings: int = 0

    def compiled_for(self, symbols: str, windows: list[Span]) -> re.Pattern[str] | None:
        if self.compiled is None and self._is_worth_compiling(symbols, windows):
            plain = translated(self.pattern, itertools.count())
            self.compiled = re.compile(f"{_BEFORE}(?:{plain}){_AFTER}")
        return self.compiled

    def _is_worth_compiling(self, symbols: str, windows: list[Span]) -> bool:
        self.screenings += len(windows)
        if self.screenings > _MOST_SCREENINGS:
            return True
        readable = (frozenset(symbols[start : end + _CONTEXT]) for start, end in windows)
        return any(could_match(self.pattern, present) for present in readable)


def matches(text: Encoded) -> list[Match]:
    """From left to right, and none inside another."""
    found = [one for kind in KINDS for one in _matches_of_kind(kind, text.symbols)]
    found.sort(key=lambda one: (_start(one[0]), -one[0].end()))
    kept = []
    done = 0
    for match, rule, way in found:
        if _start(match) >= done:
            done = match.end()
            if way != "none":
                kept.append(_with_fields(match, rule, way, text))
    return kept


def is_gap(name: str, text: Encoded, first: Match, second: Match) -> bool:
    """Whether what stands between two matches is an entry of [gaps]."""
    return bool(
        _plain(TABLE["gaps"][name]).fullmatch(text.symbols, first.symbols[1], second.symbols[0])
    )


def _matches_of_kind(kind: str, symbols: str) -> Iterator[tuple[re.Match[str], str, str]]:
    windows = list(_windows(_plain(KINDS[kind]["trigger"]), symbols))
    if not windows:
        return
    for rule in _rules(kind):
        pattern = rule.compiled or rule.compiled_for(symbols, windows)
        if pattern is None:
            continue
        for start, end in windows:
            match = pattern.search(symbols, start, end + _CONTEXT)
            while match and match.start() < end:
                yield match, rule.example, rule.way
                # The end of one match may be the context of the next, as in "May 4, 5 and 6".
                resume = _start(match) if _start(match) > match.start() else match.end()
                match = pattern.search(symbols, max(resume, match.start() + 1), end + _CONTEXT)


def _windows(trigger: re.Pattern[str], symbols: str) -> Iterator[Span]:
    """The runs of known words, digits and signs around the triggers."""
    end = 0
    while hit := trigger.search(symbols, end):
        backwards = symbols[max(hit.start() - _LONGEST_OPENING, end) : hit.start()][::-1]
        start = hit.start() - _run_end(backwards, 0)
        end = _run_end(symbols, hit.end())
        yield start, end


def _run_end(symbols: str, start: int) -> int:
    run = _KNOWN_RUN.match(symbols, start)
    return run.end() if run else start


def _start(match: re.Match[str]) -> int:
    """Past its context, if it has one."""
    return max(map(match.start, _start_groups(match.re)))


@cache
def _start_groups(pattern: re.Pattern[str]) -> list[int]:
    marks = [group for name, group in pattern.groupindex.items() if name.startswith("start__")]
    return [0, *marks]


def _with_fields(match: re.Match[str], rule: str, way: str, text: Encoded) -> Match:
    fields: Fields = {}
    for group, symbols in match.groupdict().items():
        if not symbols:
            continue
        word = group.partition("__")[0]
        field = name = _FIELD_OF_WORD.get(word, word)
        for serial in itertools.count(2):
            if field not in fields:
                break
            field = f"{name}{serial}"
        fields[field] = meaning(word, text.written(*match.span(group)))
        if word == "plural_unit":
            fields["plural"] = True
    start, end = _start(match), match.end()
    return Match(text.offsets[start], text.offsets[end], (start, end), rule, way, fields)


@cache
def _rules(kind: str) -> list[_Rule]:
    return [
        _Rule(example, way, pattern)
        for way, rules in KINDS[kind].items()
        if way != "trigger"
        for example, pattern in rules.items()
    ]


@cache
def _plain(pattern: str) -> re.Pattern[str]:
    return re.compile(translated(pattern))
