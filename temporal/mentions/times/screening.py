"""Whether a rule could match some symbols at all, which is far quicker to find than to compile it.

A pattern is read for what it needs, in any order. Optional parts and context need nothing:

    pattern   (?:the )?(?:<weekday>|today) at \\d(?!%)
    needs     a weekday or "today"; "at"; a digit
"""

import re
from collections.abc import Iterator
from functools import cache

from temporal.languages.english.times import TABLE
from temporal.mentions.times.symbols import ANY_WORD, translated

Symbols = frozenset[str]
# Alternatives, each with all that it needs: one of some symbols, or again one of some alternatives.
Needs = list[list["Symbols | Needs"]]

_DIGITS = frozenset("0123456789")
_DIGIT = re.compile(r"\\d|\d|\[(?:\d-\d|\d)+\]")
_WORDS = re.compile(f"[{ANY_WORD}]+")
_PART = re.compile(
    r"(?P<opening>\((?:\?:|(?P<context>\?<?[=!]))?)|(?P<optional>[?*]|\{0?,\d*\}|\{0\})"
    r"|<\??(?P<name>\w+)>|(?P<word>[A-Za-z]+\??)|\{[\d,]+\}|\\.|\[[^\]]+\]|[^\n]"
)


def could_match(pattern: str, present: Symbols) -> bool:
    """False only if no text made of these symbols matches this pattern of the table."""
    return _are_met(_needs(pattern), present)


def _are_met(needs: "Symbols | Needs", present: Symbols) -> bool:
    if isinstance(needs, frozenset):
        return not needs.isdisjoint(present)
    return any(all(_are_met(part, present) for part in parts) for parts in needs)


@cache
def _needs(pattern: str) -> Needs:
    return _of_group(_PART.finditer(pattern))


def _of_group(parts: Iterator[re.Match[str]]) -> Needs:
    """Read up to the closing bracket, or to the end."""
    alternatives: list[list[Symbols | Needs | None]] = [[]]
    for part in parts:
        if part[0] == ")":
            break
        if part[0] == "|":
            alternatives.append([])
        elif part["optional"]:
            alternatives[-1][-1] = None
        elif part["opening"]:
            group = _of_group(parts)
            alternatives[-1].append(None if part["context"] else group)
        elif part["name"]:
            alternatives[-1].append(_of_entry(part["name"]))
        else:
            alternatives[-1].append(_symbols(translated(part[0]) if part["word"] else part[0]))
    return [[need for need in needs if need is not None] for needs in alternatives]


@cache
def _of_entry(name: str) -> Needs:
    entry = TABLE["phrases"].get(name) or TABLE["words"].get(name)
    return _needs(entry if isinstance(entry, str) else translated(f"<{name}>"))


@cache
def _symbols(plain: str) -> Symbols | None:
    """Those that one symbol or class stands for, if that is easy to tell."""
    if _DIGIT.fullmatch(plain):
        return _DIGITS
    members = plain.removeprefix("[").removesuffix("]")
    is_certain = plain in (":", "/", "-") or _WORDS.fullmatch(members)
    return frozenset(members) if is_certain else None
