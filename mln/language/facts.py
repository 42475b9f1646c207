"""The lines of an evidence file: one ground atom, or one value of a function, to a line.

They run to millions of lines, so regular expressions read them, not the grammar.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from mln.language.logic import GroundAtom
from mln.language.program import Predicate, Program
from mln.language.refusals import IN_EVIDENCE, NESTED_CALL, refusal
from mln.language.spelling import CONSTANT, STRING, blank_comments, read_constant
from mln.support.errors import Error, Location, nearest

SOFT = "%"  # the sign of atoms that come with a probability
VALUE = "="  # the sign of a function's values

_OTHER_QUOTES = "'“”‘’"
_BRACKETS = rf"\(((?:[^\"()]++|{STRING})*+)\)"
_NO_BRACKETS = r"(?!\(|=\s*+[^\W\d])"  # `Anna = motherOf(Bob)` does not start with an atom
_ATOM = rf"([^\W\d][\w'-]*+)\s*+(?:{_BRACKETS}|{_NO_BRACKETS})\s*+(.*)"  # and the rest of the line
_LINE = re.compile(rf"\s*+([!?]?)\s*+{_ATOM}")
_FUNCTION = re.compile(rf"\s*+({CONSTANT})\s*+=\s*+{_ATOM}")
_SOFT = re.compile(rf"\s*+([-+]?[0-9.]++(?:[eE][-+]?[0-9]++)?)\s*+(!?)\s*+{_ATOM}")
_ARGUMENT = re.compile(rf",((?:[^\",]++|{STRING})*+)")


class _MistakeError(Exception):
    """A cause, and the piece of the line that it is about."""

    def __init__(self, cause: str, piece: str) -> None:
        self.cause = cause
        self.piece = piece

    def column(self, line: str) -> int:
        """An argument may be spelt like the predicate, so the arguments are searched first."""
        among_arguments = line.find(self.piece, line.find("(") + 1)
        return 1 + (among_arguments if among_arguments >= 0 else line.find(self.piece))


@dataclass
class Lines:
    """Atoms of one predicate with the same sign, and with values of one length."""

    predicate: Predicate
    sign: str  # as it is written, or SOFT or VALUE
    constants: list[str] = field(default_factory=list)
    values: list[float] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)


class _Constants(dict[str, str]):
    """The constant that each spelling stands for, worked out once."""

    def __missing__(self, spelling: str) -> str:
        word = spelling.strip()
        if not word:
            raise _MistakeError("an argument is missing", word)
        name = read_constant(word)
        if name is None:
            rule = "a constant is an integer or a word that starts in upper case"
            raise _MistakeError(f'{rule}; or write "{word.strip(_OTHER_QUOTES)}"', word)
        self[spelling] = name
        return name


def parse_atom(text: str) -> GroundAtom:
    """A ground atom from its spelling, such as `Smokes(Anna)`."""
    try:
        sign, predicate, arguments, value = _split(text, _Constants())
    except _MistakeError as mistake:
        has_call = re.search(NESTED_CALL, text) is not None
        cause = "write a function's value in place of its call" if has_call else mistake.cause
        raise Error(f"cannot read the atom {text}: {cause}") from None
    if sign or value:
        raise Error(f"cannot read the atom {text}: give one atom, with no sign")
    return GroundAtom(predicate, tuple(arguments))


def read_lines(program: Program, text: str, file: str) -> list[Lines]:
    groups: dict[tuple[str, str, int], Lines] = {}
    constants = _Constants()
    for number, line in enumerate(blank_comments(text, file).split("\n"), 1):
        if not line or line.isspace():
            continue
        try:
            sign, name, arguments, value = _split(line, constants)
            group = groups.get((name, sign, len(value)))
            if group is None:
                at = Location(file, number, line.index(name) + 1, line)
                group = Lines(_predicate(program, name, sign, at), sign)
                groups[name, sign, len(value)] = group
            if len(arguments) != len(group.predicate.types):
                raise _MistakeError(f"wrong number of arguments for {group.predicate}", name)
        except _MistakeError as mistake:
            at = Location(file, number, mistake.column(line), line)
            raise refusal(IN_EVIDENCE, line, at) or Error(mistake.cause, at) from None
        group.constants += arguments
        group.values += value
        group.numbers.append(number)
    return list(groups.values())


def _predicate(program: Program, name: str, sign: str, at: Location) -> Predicate:
    if sign == VALUE and name not in program.predicates:
        raise Error(f"unknown function {name}{nearest(name, program.predicates)}", at)
    predicate = program.predicate(name, at)
    if predicate.is_function and sign != VALUE:
        raise Error(f"{name} is a function; give its value as in 'Anna = {name}(Bob)'", at)
    if sign == VALUE and not predicate.is_function:
        raise Error(f"{name} is a predicate, not a function", at)
    return predicate


def _split(line: str, constants: _Constants) -> tuple[str, str, list[str], list[float]]:
    """The sign, the predicate, the arguments, and the atom's value or probability if it has one."""
    if match := _LINE.fullmatch(line):
        sign, name, inside, rest = match.groups()
        return sign, name, _arguments(inside, constants), _value(rest) if rest else []
    if (match := _FUNCTION.fullmatch(line)) and not match[4]:
        result, name, inside, _ = match.groups()
        return VALUE, name, [*_arguments(inside, constants), constants[result]], []
    if (match := _SOFT.fullmatch(line)) and not match[5]:
        number, sign, name, inside, _ = match.groups()
        probability = _probability(number)
        return SOFT, name, _arguments(inside, constants), [1 - probability if sign else probability]
    raise _MistakeError("expected an atom, such as Friends(Anna, Bob)", line.strip())


def _arguments(inside: str | None, constants: _Constants) -> list[str]:
    if not inside or inside.isspace():
        return []
    spellings = _ARGUMENT.findall(f",{inside}") if '"' in inside else inside.split(",")
    return [*map(constants.__getitem__, spellings)]


def _probability(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise _MistakeError("the number before an atom is its probability, from 0 to 1", text)


def _value(text: str) -> list[float]:
    """The numbers of `= 0.5` or `= [0.1, 0.2]`."""
    text = text.strip()
    if not text.startswith("="):
        raise _MistakeError("a line holds one atom, and then only '= value' may follow", text)
    inside = text[1:].strip()
    try:
        if inside.startswith("[") and inside.endswith("]"):
            return [float(number) for number in inside[1:-1].split(",")]
        return [float(inside)]
    except ValueError:
        cause = "a value is a number, or numbers in [brackets]"
        if read_constant(inside):
            cause += "; a function's value comes first, as in 'Anna = motherOf(Bob)'"
        raise _MistakeError(cause, text) from None
