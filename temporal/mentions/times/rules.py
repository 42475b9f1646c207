"""The rules of `formulas/times.toml` as regular expressions, and where they match in a sentence.

A rule's words become named groups, and what those match becomes the match's fields:

    rule     <about><count>_<units> <direction>
    text     nearly three years ago
    fields   {"count": "three", "unit": "Y", "plural": True, "shift": -1}
"""

import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from temporal.document import Span
from temporal.languages.english.times import MEANINGS, TABLE, is_trigger

Fields = Mapping[str, Any]

LOOK_BACK = 30  # characters that are searched for the words just before a time
_REACH = 8  # words before a trigger at which a match may start
_FIELD_OF_WORD = {word: field for field, words in TABLE["fields"].items() for word in words}
_WORD = re.compile(r"['’]\d+|[^\W_]+(?:\.m)?")
_SHORTHAND = re.compile(r"<(?P<silent>\?)?(?P<name>\w+)>|[ _]")
_SPACE = r"[\s\xa0]{1,40}"
# A time does not start or end inside an amount, a longer number or a code.
_BEFORE = r"(?<![\w$£€¥#@+=])(?<!\d[.,:/])(?<!\d\d\d-(?=\d\d\d\d)(?<!19\d\d-)(?<!20\d\d-))"
_AFTER = r"(?![\w%@]|[.,:/]\d)"


@dataclass(frozen=True)
class Rule:
    pattern: re.Pattern[str]
    way: str  # to its value, such as "calendar"; or the value itself
    after: re.Pattern[str] | None  # the words that must stand just before it
    needs_future: bool


@dataclass(frozen=True)
class Match:
    start: int
    end: int
    way: str  # the rule's
    fields: Fields
    fallback: "Match | None" = None  # if the rule needs a future tense, what holds without one


def matches(text: str, sentence: Span) -> Iterator[Match]:
    """From left to right, and none inside another."""
    done = 0
    for position in _possible_starts(text, sentence):
        if position >= done and (match := _best(text, sentence, position)):
            done = match.end
            if match.way != "none":
                yield match


def _possible_starts(text: str, sentence: Span) -> list[int]:
    """The offsets of the triggers, and of the words shortly before them."""
    words = list(_WORD.finditer(text, *sentence))
    starts: set[int] = set()
    for number, word in enumerate(words):
        if is_trigger(word[0]):
            starts.update(near.start() for near in words[max(number - _REACH, 0) : number + 1])
    return sorted(starts)


def _best(text: str, sentence: Span, position: int) -> Match | None:
    """The longest match at this offset; of equally long ones, the first rule's."""
    start, end = sentence
    if not _any_rule().match(text, position, end):
        return None
    just_before = max(start, position - LOOK_BACK), position
    found = []
    for rule in _rules():
        match = rule.pattern.match(text, position, end)
        if match and (rule.after is None or rule.after.search(text, *just_before)):
            found.append((rule, match))
    if not found:
        return None
    best, *others = sorted(found, key=lambda pair: -pair[1].end())
    rule, match = best
    fallback = _as_match(*others[0]) if rule.needs_future and others else None
    return _as_match(rule, match, fallback)


def _as_match(rule: Rule, match: re.Match[str], fallback: Match | None = None) -> Match:
    fields: dict[str, Any] = {}
    for group, written in match.groupdict().items():
        if written is None:
            continue
        word = group.partition("__")[0]
        spelling = " ".join(written.lower().replace("’", "'").split())
        meaning = MEANINGS[word][spelling] if word in MEANINGS else spelling
        fields[_FIELD_OF_WORD.get(word, word)] = meaning
        if word == "plural_unit":
            fields["plural"] = True
    return Match(match.start(), match.end(), rule.way, fields, fallback)


@cache
def _rules() -> list[Rule]:
    rules = []
    for entry in TABLE["rules"]:
        pattern = _compiled(_expanded(entry["match"], itertools.count()))
        after = None
        if "after" in entry:
            after = re.compile(rf"\b(?:{entry['after']})\s+$", re.IGNORECASE)
        rules.append(Rule(pattern, entry["value"], after, needs_future="tense" in entry))
    return rules


@cache
def _any_rule() -> re.Pattern[str]:
    """All the rules as one pattern, which fails sooner than they do one by one."""
    return _compiled("|".join(_expanded(entry["match"]) for entry in TABLE["rules"]))


def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(f"{_BEFORE}(?:{pattern}){_AFTER}", re.IGNORECASE | re.ASCII)


def _expanded(pattern: str, serials: Iterator[int] | None = None) -> str:
    """A pattern of the table as a plain one.

    With `serials`, its words become named groups. The numbers keep their names apart.
    """

    def expand(shorthand: re.Match[str]) -> str:
        if shorthand[0] == " ":
            return f"(?:{_SPACE})"
        if shorthand[0] == "_":
            return f"(?:{_SPACE}|-)"
        name = shorthand["name"]
        its_serials = None if shorthand["silent"] else serials
        if name in TABLE["phrases"]:
            return f"(?:{_expanded(TABLE['phrases'][name], its_serials)})"
        if its_serials is None:
            return f"(?:{_word_pattern(name)})"
        return f"(?P<{name}__{next(its_serials)}>{_word_pattern(name)})"

    return _SHORTHAND.sub(expand, pattern)


@cache
def _word_pattern(name: str) -> str:
    word = TABLE["words"][name]
    if isinstance(word, str):
        return _expanded(word)
    longest_first = sorted(word, key=len, reverse=True)
    return _expanded("|".join(map(_spelling_pattern, longest_first)))


def _spelling_pattern(spelling: str) -> str:
    if spelling.islower():
        return spelling.replace("'", "['’]")
    return f"(?-i:{spelling}|{spelling.upper()})"
