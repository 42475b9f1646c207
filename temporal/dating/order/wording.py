"""A ground formula with the text's words in place of its ids.

    events(45, 9, 10) ^ phase(10, Past) => rel(45, BEFORE)
    phase('fell', Past) => rel('rose', 'fell', BEFORE)

A code that only the model can read, such as the shape of a time's value, is left out.
"""

import re
from collections.abc import Iterator

import mln
from temporal.document import Document

_STRING = r'"(?:\\.|[^"\\])*"'
_ATOM_OR_STRING = re.compile(rf'(\w+)\(((?:{_STRING}|[^()"])*)\)|{_STRING}')
_CONSTANT = re.compile(rf"{_STRING}|[^,\s]+")
_PAIR_ATOM = re.compile(r"^event\w*\([\d, ]+\) \^ ")  # which only says whose the pair's number is
_VALUE_TYPES = ("shape", "shapeName", "timexValue")
_DISTANCE_TYPES = ("count", "gapName", "bucket")
_DIGIT = re.compile(r"\d")


def in_words(formula: str, program: mln.Program, document: Document, pair: tuple[str, str]) -> str:
    """`pair` has the ids of the link that the formula speaks of."""

    def worded(atom: re.Match[str]) -> str:
        if atom[1] is None:
            return atom[0]
        types = program.predicate(atom[1]).types
        constants = zip(types, _CONSTANT.findall(atom[2]), strict=True)
        arguments = (
            words
            for kind, constant in constants
            for words in _words(kind, constant, document, pair)
        )
        return f"{atom[1]}({', '.join(arguments)})"

    return _ATOM_OR_STRING.sub(worded, _PAIR_ATOM.sub("", formula))


def _words(kind: str, constant: str, document: Document, pair: tuple[str, str]) -> Iterator[str]:
    mentions = _mentions(kind, constant.strip('"'), document, pair)
    for mention in mentions:
        words = document.words(mention)
        yield words if mention == document.date_id else f"'{words}'"
    is_a_code = kind in _VALUE_TYPES or (kind in _DISTANCE_TYPES and _DIGIT.search(constant))
    if not mentions and not is_a_code:
        yield constant


def _mentions(kind: str, name: str, document: Document, pair: tuple[str, str]) -> tuple[str, ...]:
    """The ids that a constant of this type stands for. The order model counts from 1."""
    if kind == "pair":
        return pair
    if kind == "event" and name.isdigit():
        return (document.events[int(name) - 1].id,)
    if kind == "time" and name.isdigit():
        return (document.times[int(name) - 1].id,)
    return (name,) if kind == "mention" and name in document.mentions else ()
