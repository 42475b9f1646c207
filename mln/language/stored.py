"""What the first comment of a learned program says, and its lines of weights.

Each weight of a formula with `+` has a line of its own, under a comment that names the formula:

    // Has(d, +w) => Spam(d)
    0.8 Has(d, Free) => Spam(d)
    -0.3 Has(d, Agenda) => Spam(d)

From format 2 on, those lines are read back as that one formula. So `Free` only names a weight, as
it did when it was learned, and does not become a constant of every world.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mln.language import logic, syntax
from mln.language.program import WeightLine
from mln.language.spelling import STRING, is_bare_constant, unquote
from mln.language.syntax import MAX_WEIGHT, Sentence, Statement
from mln.support.errors import Error, Location

FORMAT = 2

_HEADER = re.compile(
    r"(?:\s*+//[^\n]*+)*?\s*+// temporal-mln program, format (\d{1,9})(, closed world)?\s"
)
_NUMBER = r"[-+]?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?"
_WEIGHT = rf"(?P<weight>{_NUMBER}|\[{_NUMBER}(?:, {_NUMBER})*\])"
_CONSTANT = rf"{STRING}|[\w'-]+"


@dataclass(frozen=True)
class Header:
    format: int
    closed_world: bool  # no predicate is open for want of evidence

    def __str__(self) -> str:
        ending = ", closed world" if self.closed_world else ""
        return f"// temporal-mln program, format {self.format}{ending}"


def header_of(text: str, file: str) -> Header | None:
    """None for a program that was written by hand."""
    match = _HEADER.match(text)
    if match is None:
        return None
    version = int(match[1])
    if version > FORMAT:
        raise Error(f"{file} has format {version}, which needs a newer temporal-mln")
    return Header(version, closed_world=version == 1 or bool(match[2]))


def statements(text: str, file: str, header: Header) -> list[Statement]:
    if header.format == 1:
        return syntax.statements(_without_json_escapes(text), file)
    lines = text.split("\n")
    listed = _fold(lines, file)
    return [
        replace(statement, listed=listed.get(statement.at.line, ()))
        if isinstance(statement, Sentence)
        else statement
        for statement in syntax.statements("\n".join(lines), file)
    ]


def _without_json_escapes(text: str) -> str:
    """Format 1 wrote a line break in a constant as `\\n`, and so on."""

    def respell(match: re.Match[str]) -> str:
        if match[1] not in "bfnrt/":
            return match[0]
        character = json.loads(f'"{match[0]}"')
        return f"\\u{ord(character):04x}"

    return re.sub(r"\\(.)", respell, text)


def _fold(lines: list[str], file: str) -> dict[int, list[WeightLine]]:
    """Take the weights out of the lines, and turn their headings into formulas.

    The result has the weights by the number of their heading's line.
    """
    listed: dict[int, list[WeightLine]] = {}
    for heading, weight_line in list(_weight_lines(lines, file)):
        listed.setdefault(heading, []).append(weight_line)
        lines[weight_line.at.line - 1] = ""
    for heading in listed:
        lines[heading - 1] = lines[heading - 1].replace("//", "  ", 1)
    return listed


def _weight_lines(lines: list[str], file: str) -> Iterator[tuple[int, WeightLine]]:
    """Each line that is a weight of the heading above it. Any other is a statement of its own."""
    heading = 0
    template = None
    for number, line in enumerate(lines, 1):
        if line.startswith("// ") and (found := _Template.of(line.removeprefix("// "))):
            heading = number
            template = found
        elif template and (weight_line := template.read(line.strip(), Location(file, number))):
            yield heading, weight_line


@dataclass(frozen=True)
class _Template:
    """A formula's text, with a gap for the weight and for each `+` variable."""

    pattern: re.Pattern[str]
    names: list[str]

    @classmethod
    def of(cls, comment: str) -> "_Template | None":
        """None unless the comment is a formula with `+` and no weight."""
        if "+" not in comment:
            return None
        try:
            (sentence,) = syntax.statements(comment, "")
        except (Error, ValueError):
            return None
        if not isinstance(sentence, Sentence) or sentence.hard or sentence.weight is not None:
            return None
        parts = [part for part in (sentence.body, sentence.scale) if part]
        variables = (variable for part in parts for variable in logic.free_variables(part))
        names = list(dict.fromkeys(variable.name for variable in variables if variable.plus))
        gaps = {name: logic.Variable(f"\0{number}\0") for number, name in enumerate(names)}
        pattern = re.escape(" * ".join(str(logic.substitute(part, gaps)) for part in parts))
        for number in range(len(names)):
            pattern = pattern.replace(f"\0{number}\0", f"(?P<c{number}>{_CONSTANT})", 1)
            pattern = pattern.replace(f"\0{number}\0", f"(?P=c{number})")
        return cls(re.compile(rf"{_WEIGHT}\s+{pattern}(?:\s*//.*)?"), names) if names else None

    def read(self, line: str, at: Location) -> WeightLine | None:
        """None also for a mistake, which the grammar will then point out."""
        match = self.pattern.fullmatch(line)
        if match is None:
            return None
        weight, *spellings = match.groups()
        numbers = tuple(map(float, weight.strip("[]").split(",")))
        if max(map(abs, numbers)) > MAX_WEIGHT:
            return None
        constants = {}
        for name, spelling in zip(self.names, spellings, strict=True):
            if spelling.startswith('"'):
                constants[name] = unquote(spelling)
            elif is_bare_constant(spelling):
                constants[name] = spelling
            else:
                return None
        return WeightLine(constants, numbers if weight.startswith("[") else numbers[0], at)
