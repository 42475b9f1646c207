"""The table of `formulas/times.toml`, compiled; and where its rules match in a sentence."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import mln
from temporal.support.resources import FORMULAS

_TABLE = tomllib.loads(mln.support.read_text(FORMULAS / "times.toml"))
_WORDS = {
    name: {spelling.lower(): meaning for spelling, meaning in word.items()}
    for name, word in _TABLE["words"].items()
    if isinstance(word, dict)
}
_FIELDS = {name: field for field, names in _TABLE["fields"].items() for name in names}
_TRIGGERS = frozenset(
    [*_TABLE["triggers"].split(), "tonight", "overnight"]
    + [
        spelling.split()[0]
        for name, word in _WORDS.items()
        if name
        not in (
            "number",
            "nth",
            "ordinal",
            "shift",
            "step",
            "direction",
            "relative",
            "later",
            "of_year",
            "of_week",
        )
        for spelling in word
    ]
)
PAST_BEFORE, FUTURE_BEFORE = (
    re.compile(rf"\b(?:{_TABLE['cues'][name]})\s+$", re.IGNORECASE)
    for name in ("past_before", "future_before")
)
FUTURE_CLAUSE = re.compile(rf"\b(?:{_TABLE['cues']['future_clause']})\b", re.IGNORECASE)
_REACH = 8  # words before a trigger at which a match may start
_WORD = re.compile(r"['’]\d+|[^\W_]+(?:\.m)?")
# A time does not start or end inside an amount, a longer number or a code.
_BEFORE = r"(?<![\w$£€¥#@+=])(?<!\d[.,:/])(?<!\d\d\d-(?=\d\d\d\d)(?<!19\d\d-)(?<!20\d\d-))"
_AFTER = r"(?![\w%@]|[.,:/]\d)"


@dataclass(frozen=True)
class Rule:
    pattern: re.Pattern[str]
    value: str
    after: re.Pattern[str] | None
    needs_future: bool


@dataclass(frozen=True)
class Match:
    start: int
    end: int
    value: str  # the rule's
    fields: Mapping[str, Any]
    fallback: "Match | None" = None  # if the rule needs a future tense, what holds without one


def matches(text: str, start: int, end: int) -> Iterator[Match]:
    """The matches between two offsets, from left to right, and none inside another."""
    words = list(_WORD.finditer(text, start, end))
    triggers = [i for i, word in enumerate(words) if _is_trigger(word[0].lower())]
    done = start
    for i in sorted(
        {i for trigger in triggers for i in range(max(trigger - _REACH, 0), trigger + 1)}
    ):
        if (position := words[i].start()) >= done and (found := _best(text, start, position, end)):
            done = found.end
            if found.value != "none":
                yield found


def _is_trigger(word: str) -> bool:
    return (
        word in _TRIGGERS
        or word.removesuffix("s") in _TRIGGERS
        or not word.replace(".", "").isalpha()
    )


def _best(text: str, start: int, position: int, end: int) -> Match | None:
    if not _anything().match(text, position, end):
        return None
    found = [
        (match, rule)
        for rule in _rules()
        if (match := rule.pattern.match(text, position, end))
        and (rule.after is None or rule.after.search(text, max(start, position - 30), position))
    ]
    found.sort(key=lambda pair: -pair[0].end())
    best = None
    for match, rule in reversed(found[: 1 + any(rule.needs_future for _, rule in found[:1])]):
        best = Match(position, match.end(), rule.value, dict(_fields(match)), best)
    return best


def _fields(match: re.Match[str]) -> Iterator[tuple[str, Any]]:
    for group, text in match.groupdict().items():
        if text is not None:
            name, spelling = group.split("__")[0], " ".join(text.lower().replace("’", "'").split())
            yield _FIELDS.get(name, name), _WORDS[name][spelling] if name in _WORDS else spelling
            if name == "plural_unit":
                yield "plural", True


def number(spelling: object) -> float:
    """The value of digits, or of words such as "twenty-first" and "a hundred and five"."""
    if digits := re.match(r"[\d,.]+", str(spelling)):
        return float(digits[0].replace(",", ""))
    total, values = 0, _WORDS["number"] | _WORDS["nth"]
    for value in filter(None, map(values.get, re.split(r"[\s-]", str(spelling)))):
        total = (
            total + value if value < 100 else total - total % value + (total % value or 1) * value
        )
    return total or 1


@cache
def _rules() -> list[Rule]:
    serial = iter(range(10**6))
    return [
        Rule(
            re.compile(
                f"{_BEFORE}(?:{_expand(rule['match'], serial)}){_AFTER}", re.IGNORECASE | re.ASCII
            ),
            rule["value"],
            re.compile(rf"\b(?:{rule['after']})\s+$", re.IGNORECASE) if "after" in rule else None,
            "tense" in rule,
        )
        for rule in _TABLE["rules"]
    ]


@cache
def _anything() -> re.Pattern[str]:
    """All the rules as one pattern, which fails sooner than they do one by one."""
    alternatives = "|".join(_expand(rule["match"], None) for rule in _TABLE["rules"])
    return re.compile(f"{_BEFORE}(?:{alternatives}){_AFTER}", re.IGNORECASE | re.ASCII)


def _expand(pattern: str, serial: Iterator[int] | None) -> str:
    """A pattern of the table as a plain one. With serial numbers, its words become groups."""

    def replace(match: re.Match[str]) -> str:
        if match[0] in " _":
            return r"(?:[\s\xa0]{1,40}" + ("|-)" if match[0] == "_" else ")")
        numbers, name = None if match[1] else serial, match[2]
        if name in _TABLE["phrases"]:
            return f"(?:{_expand(_TABLE['phrases'][name], numbers)})"
        word = _TABLE["words"][name]
        if isinstance(word, dict):
            spellings = sorted(word, key=len, reverse=True)
            word = "|".join(
                s.replace("'", "['’]") if s.islower() else f"(?-i:{s}|{s.upper()})"
                for s in spellings
            )
        return f"({f'?P<{name}__{next(numbers)}>' if numbers else '?:'}{_expand(word, None)})"

    return re.sub(r"<(\?)?(\w+)>|[ _]", replace, pattern)
