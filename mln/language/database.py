"""Evidence files: one ground atom to a line.

They run to millions of lines, so regular expressions read them, not the grammar.
"""

import re
from dataclasses import dataclass, field

import numpy as np

from mln.language.evidence import Evidence
from mln.language.logic import GroundAtom
from mln.language.program import Program
from mln.language.spelling import STRING, blank_comments, read_constant
from mln.support.errors import Error, Location
from mln.support.files import PathLike, read_text

_LINE = re.compile(rf"\s*+([!?]?)\s*+([^\W\d][\w'-]*+)\s*+\(((?:[^\"()]++|{STRING})*+)\)\s*+(.*)")
_ARGUMENT = re.compile(rf",((?:[^\",]++|{STRING})*+)")
_TRUTH = {"": True, "!": False, "?": None}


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
class _Batch:
    """Atoms of one predicate with the same sign, and with values of one length."""

    arity: int
    constants: list[str] = field(default_factory=list)
    values: list[float] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)


class _Constants(dict[str, str]):
    """The constant that each spelling stands for, worked out once."""

    def __missing__(self, spelling: str) -> str:
        word = spelling.strip()
        if not word:
            raise _MistakeError("an argument is missing", word)
        name = read_constant(word)
        if name is None:
            rule = "a constant is an integer or a word that starts in upper case"
            raise _MistakeError(f'{rule}; or write "{word}"', word)
        self[spelling] = name
        return name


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
        raise Error(f"cannot read the atom {text}: {mistake.cause}") from None
    if sign or rest:
        raise Error(f"cannot read the atom {text}: give one atom, with no sign")
    return GroundAtom(predicate, tuple(arguments))


def _read(evidence: Evidence, text: str, file: str) -> None:
    program = evidence.program
    for (name, sign, length), batch in _batches(program, text, file).items():
        is_real = length == 1 and program.predicates[name].valued != "vector"
        shape = (-1,) if is_real else (-1, length)
        values = np.reshape(batch.values, shape) if length else None
        evidence.store(name, batch.constants, _TRUTH[sign], values, file, batch.lines)


def _batches(program: Program, text: str, file: str) -> dict[tuple[str, str, int], _Batch]:
    """The atoms by their predicate, their sign and the length of their value."""
    batches: dict[tuple[str, str, int], _Batch] = {}
    constants = _Constants()
    for number, line in enumerate(blank_comments(text, file).split("\n"), 1):
        if not line or line.isspace():
            continue
        try:
            sign, name, arguments, rest = _split(line, constants)
            value = _value(rest) if rest else ()
            batch = batches.get((name, sign, len(value)))
            if batch is None:
                at = Location(file, number, line.index(name) + 1, line)
                batch = _Batch(arity=len(program.predicate(name, at).types))
                batches[name, sign, len(value)] = batch
            if len(arguments) != batch.arity:
                cause = f"wrong number of arguments for {program.predicates[name]}"
                raise _MistakeError(cause, name)
        except _MistakeError as mistake:
            raise Error(mistake.cause, Location(file, number, mistake.column(line), line)) from None
        batch.constants += arguments
        batch.values += value
        batch.lines.append(number)
    return batches


def _split(line: str, constants: _Constants) -> tuple[str, str, list[str], str]:
    """The sign, the predicate, the arguments and whatever follows them."""
    match = _LINE.fullmatch(line)
    if match is None:
        raise _MistakeError(_why_no_atom(line), line.strip())
    sign, name, inside, rest = match.groups()
    spellings = _ARGUMENT.findall(f",{inside}") if '"' in inside else inside.split(",")
    return sign, name, [*map(constants.__getitem__, spellings)], rest


def _why_no_atom(line: str) -> str:
    if re.match(r"[^(]*=|[^(]*\([^)\"]*\(", line):
        return "functions are not supported"
    if re.match(r"\s*[-+.\d]+\s", line):
        return "soft evidence is not supported; use a real value"
    return "expected an atom, such as Friends(Anna, Bob)"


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
        raise _MistakeError("a value is a number, or numbers in [brackets]", text) from None
