"""Evidence files: one ground atom to a line.

They run to millions of lines, so regular expressions read them, not the grammar.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from mln.language.evidence import Evidence
from mln.language.logic import GroundAtom
from mln.language.program import Program
from mln.language.spelling import STRING, blank_comments, is_bare_constant, unquote
from mln.support.errors import Error, Location
from mln.support.files import PathLike, read_text

_LINE = re.compile(rf"\s*+([!?]?)\s*+([^\W\d][\w'-]*+)\s*+\(((?:[^\"()]++|{STRING})*+)\)(.*)")
_ARGUMENT = re.compile(rf"(?:^|,)((?:[^\",]++|{STRING})*+)")
_TRUTH = {"": True, "!": False, "?": None}


@dataclass
class _Batch:
    constants: list[str] = field(default_factory=list)
    values: list[list[float]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)


class _Constants(dict[str, str]):
    """The constant that each spelling stands for, worked out once."""

    def __missing__(self, spelling: str) -> str:
        name = spelling.strip()
        if re.fullmatch(STRING, name):
            name = unquote(name)
        elif not name:
            raise _MistakeError("an argument is missing", "(")
        elif not is_bare_constant(name):
            cause = (
                f'a constant is an integer or a word that starts in upper case; or write "{name}"'
            )
            raise _MistakeError(cause, name)
        self[spelling] = name
        return name


class _MistakeError(Exception):
    """A cause, and the piece of the line that it is about."""


def read_evidence(program: Program, *paths: PathLike) -> Evidence:
    """The evidence in these files, as one world."""
    evidence = Evidence(program)
    for path in paths:
        _read(evidence, read_text(path), str(path))
    return evidence


def parse_evidence(program: Program, text: str, name: str = "<text>") -> Evidence:
    evidence = Evidence(program)
    _read(evidence, text, name)
    return evidence


def parse_atom(text: str) -> GroundAtom:
    """A ground atom from its spelling, such as `Smokes(Anna)`."""
    try:
        sign, predicate, arguments, rest = _split(text, _Constants())
    except _MistakeError as mistake:
        raise Error(f"cannot read the atom {text}: {mistake.args[0]}") from None
    if sign or rest.strip():
        raise Error(f"cannot read the atom {text}: give one atom, with no sign")
    return GroundAtom(predicate, tuple(arguments))


def _read(evidence: Evidence, text: str, file: str) -> None:
    program, constants = evidence.program, _Constants()
    batches: dict[tuple[str, str, int], _Batch] = defaultdict(_Batch)
    for number, line in enumerate(blank_comments(text, file).split("\n"), 1):
        if not line or line.isspace():
            continue
        try:
            sign, name, arguments, rest = _split(line, constants)
            value = _value(rest) if rest and not rest.isspace() else []
            predicate = program.predicates.get(name) or program.predicate(
                name, Location(file, number, line.index(name) + 1, line)
            )
            if len(arguments) != len(predicate.types):
                raise _MistakeError(f"wrong number of arguments for {predicate}", name)
        except _MistakeError as mistake:
            cause, piece = mistake.args
            start = line.find(piece, line.find("(") + 1)
            column = (start if start >= 0 else line.find(piece)) + 1
            raise Error(cause, Location(file, number, column, line)) from None
        batch = batches[name, sign, len(value)]
        batch.constants += arguments
        batch.lines.append(number)
        if value:
            batch.values.append(value)
    for (name, sign, length), batch in batches.items():
        is_real = length == 1 and program.predicates[name].valued != "vector"
        values = [value[0] for value in batch.values] if is_real else batch.values or None
        evidence.store(name, batch.constants, _TRUTH[sign], values, file, batch.lines)


def _split(line: str, constants: _Constants) -> tuple[str, str, list[str], str]:
    match = _LINE.fullmatch(line)
    if match is None:
        if re.match(r"[^(]*=|[^(]*\([^)\"]*\(", line):
            raise _MistakeError("functions are not supported", line.strip())
        if re.match(r"\s*[-+.\d]+\s", line):
            raise _MistakeError("soft evidence is not supported; use a real value", line.strip())
        raise _MistakeError("expected an atom, such as Friends(Anna, Bob)", line.strip())
    sign, name, inside, rest = match.groups()
    spellings = _ARGUMENT.findall(inside) if '"' in inside else inside.split(",")
    if inside.startswith(","):
        raise _MistakeError("an argument is missing", ",")
    return sign, name, [constants[spelling] for spelling in spellings], rest


def _value(text: str) -> list[float]:
    """The numbers of `= 0.5` or `= [0.1, 0.2]`."""
    text = text.strip()
    if not text.startswith("="):
        raise _MistakeError("a line holds one atom, and then only '= value' may follow", text)
    inside = text[1:].strip()
    numbers = inside[1:-1].split(",") if inside[:1] + inside[-1:] == "[]" else [inside]
    try:
        return [float(number) for number in numbers]
    except ValueError:
        raise _MistakeError("a value is a number, or numbers in [brackets]", text) from None
