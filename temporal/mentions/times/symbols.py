"""Texts and patterns with one symbol for each word, so that patterns are small and quick.

Each word of `formulas/times.toml` has a symbol of its own, and all others share three. Digits and
signs stay as they are. With Greek letters for the symbols:

    text      "Rain fell on   March 4th."     becomes   "Ω ω ξ μ 4θ."
    pattern   on <?month> \\d\\d?(?:st|th)      becomes   ξ [ιφμ...] \\d\\d?[σθ]
"""

import itertools
import re
from collections.abc import Container, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from temporal.languages.english.times import KINDS, TABLE

NAME, PLURAL, WORD = "\u0100\u0101\u0102"  # the words that the patterns lack
UNKNOWN = f"{NAME}-{WORD}"  # these two go inside a character class
ANY_WORD = f"{NAME}-\u04ff"
_FIRST_SYMBOL = 0x103
_BUILT_IN = {"Name": NAME, "plural": PLURAL, "word": WORD}
_KINDS = {symbol: name.title() for name, symbol in _BUILT_IN.items()}
_LONGEST_WORD = 20

_LETTERS = r"[^\W\d_]+"
_PIECE = re.compile(rf"https?://\S+|www\.\S+|{_LETTERS}|\s+|.")
_PLURAL = re.compile(r"\w\w+[^siu]s|people|men|women|children|staff")
_SIGNS = dict.fromkeys("‐‑‒–−", "-") | dict.fromkeys("‘’", "'") | dict.fromkeys("£€¥₹", "$")
_NOTATION = {"_": "[ -]", "’": "'", "\n": ""}
_SHORTHAND = re.compile(
    r"(?P<kept>\\.|\[[^\]]+\])|<(?P<silent>\?)?(?P<name>\w+)>"
    r"|(?P<word>[A-Za-z]+)(?P<optional>\?)?|[_’\n]"
)


class Neighbour(NamedTuple):
    word: str
    kind: str  # for a word that the patterns lack, Name, Plural or Word


class Encoded(NamedTuple):
    text: str
    symbols: str
    offsets: list[int]  # in the text, of each symbol and of the end

    @classmethod
    def of(cls, text: str, sentence_starts: Container[int] = ()) -> "Encoded":
        """White space is one space, but a line break that ends a sentence stays a line break."""
        pieces = _PIECE.findall(text)
        offsets = list(itertools.accumulate(map(len, pieces), initial=0))
        symbols = list(map(_symbol, pieces))
        for line_break in re.finditer("\n", "".join(symbols)):
            if offsets[line_break.end()] not in sentence_starts:
                symbols[line_break.start()] = " "
        return cls(text, "".join(symbols), offsets)

    def neighbour(self, place: int, direction: int) -> Neighbour:
        """The word or sign at a place, or the next in this direction if a space is there."""
        is_spaced = place >= 0 and self.symbols.startswith(" ", place)
        if is_spaced:
            place += direction
        symbol = self.symbols[place] if 0 <= place < len(self.symbols) else "\n"
        if symbol == "\n":
            return Neighbour("Break", "Break")
        if symbol in "0123456789":
            return Neighbour("Digit", "Digit")
        if symbol < NAME:
            sign = symbol if symbol.isprintable() else "Sign"
            return Neighbour(sign, f"{sign}Spaced" if is_spaced else sign)
        word = self.written(place, place + 1)[:_LONGEST_WORD].lower()
        return Neighbour(word, _KINDS.get(symbol, word))

    def written(self, start: int, end: int) -> str:
        return self.text[self.offsets[start] : self.offsets[end]]


def translated(pattern: str, serials: Iterator[int] | None = None) -> str:
    """A pattern of the table as a plain one over symbols.

    With `serials`, its words become named groups. The numbers keep their names apart.
    """

    def translate(shorthand: re.Match[str]) -> str:
        if shorthand["word"]:
            return _any_of(_spellings(shorthand))
        if shorthand["name"]:
            return _entry(shorthand["name"], None if shorthand["silent"] else serials)
        if shorthand[0] == r"\K" and serials:
            return f"(?P<start__{next(serials)}>)"
        return _NOTATION.get(shorthand[0], shorthand[0])

    return _SHORTHAND.sub(translate, pattern)


def _entry(name: str, serials: Iterator[int] | None) -> str:
    if serials is None or name in _BUILT_IN:
        return _silent_entry(name)
    if name in TABLE["phrases"]:
        return f"(?:{translated(TABLE['phrases'][name], serials)})"
    return f"(?P<{name}__{next(serials)}>{_silent_entry(name)})"


@cache
def _silent_entry(name: str) -> str:
    if name in _BUILT_IN:
        return _BUILT_IN[name]
    entry = TABLE["phrases"].get(name) or TABLE["words"][name]
    if isinstance(entry, str):
        return f"(?:{translated(entry)})"
    single = [spelling for spelling in entry if spelling.isalpha()]
    longest_first = sorted(entry.keys() - single, key=lambda spelling: (-len(spelling), spelling))
    choices = [translated(spelling.replace(".", r"\.")) for spelling in longest_first]
    if single:
        choices.append(_any_of(single))
    return f"(?:{'|'.join(choices)})"


def _spellings(word: re.Match[str]) -> list[str]:
    return [word["word"], word["word"][:-1]] if word["optional"] else [word["word"]]


def _any_of(spellings: list[str]) -> str:
    symbols = "".join(_symbols_of()[spelling] for spelling in spellings if spelling)
    choice = symbols if len(symbols) == 1 else f"[{symbols}]"
    return f"{choice}?" if "" in spellings else choice


@cache
def _vocabulary() -> dict[str, str]:
    """The symbol of each word that the table has, as it is spelt there."""
    patterns = [*TABLE["phrases"].values(), *TABLE["gaps"].values()]
    for word in TABLE["words"].values():
        patterns.append(word if isinstance(word, str) else " ".join(word))
    for kind in KINDS.values():
        for rules in kind.values():
            patterns += [rules] if isinstance(rules, str) else rules.values()
    words = (found for found in _SHORTHAND.finditer(" ".join(patterns)) if found["word"])
    spellings = dict.fromkeys(spelling for word in words for spelling in _spellings(word))
    return {spelling: chr(code) for code, spelling in enumerate(spellings, _FIRST_SYMBOL)}


@cache
def _symbols_of() -> dict[str, str]:
    """The symbols that a word of a pattern matches: "may" also matches that of "May"."""
    symbols = dict(_vocabulary())
    for spelling, symbol in _vocabulary().items():
        if spelling != spelling.lower() and spelling.lower() in symbols:
            symbols[spelling.lower()] += symbol
    return symbols


@lru_cache(maxsize=50_000)
def _symbol(piece: str) -> str:
    if piece.isspace():
        return "\n" if "\n" in piece or "\r" in piece else " "
    if not piece[0].isalpha():
        return piece if piece.isascii() or piece == "§" else _SIGNS.get(piece, "\0")
    known = _vocabulary()
    in_title_case = piece.title() if piece.isupper() else piece
    if symbol := known.get(piece) or known.get(in_title_case) or known.get(piece.lower()):
        return symbol
    if piece[0].isupper():
        return NAME
    return PLURAL if _PLURAL.fullmatch(piece) else WORD
