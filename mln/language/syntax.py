"""Text to statements. Afterwards the syntax is right; names and types are still unchecked."""

import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import lark
from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from mln.language import caching, logic
from mln.language.calculator import weight_of
from mln.language.dialects import ProbCog
from mln.language.expressions import ExpressionBuilder
from mln.language.program import WeightLine
from mln.language.refusals import IN_PROGRAMS, refusal
from mln.language.spelling import STRING, blank_comments
from mln.support.deadline import log
from mln.support.errors import Error, Location, TooLargeError

MAX_RANGE = 1_000_000

_CONTINUATION = re.compile(r"\s*+(?:[\^),}\]=]|<=>|v(?:\s|$))")  # as the grammar's NEWLINE has it


@dataclass(frozen=True)
class Include:
    path: str
    at: Location


@dataclass(frozen=True)
class Domain:
    name: str
    constants: tuple[str, ...]
    at: Location


@dataclass(frozen=True)
class Function:
    """The declaration `person motherOf(person)`."""

    result: str
    signature: logic.Atom
    at: Location


@dataclass(frozen=True)
class Sentence:
    """A formula or a predicate's declaration: which one depends on what came before."""

    body: logic.Expression
    at: Location
    weight: float | tuple[float, ...] | None = None
    hard: bool = False
    scale: logic.Atom | None = None
    scope: logic.Variable | None = None
    valued: str | None = None
    listed: Sequence[WeightLine] = ()
    adds_constants: bool = False  # the constants of the listed weights join their types
    kept: bool = False  # written `@1.5`: learning leaves the weight as it is
    indivisible: bool = field(default=False, compare=False)  # written with [brackets]

    @property
    def whole(self) -> logic.Expression:
        return logic.with_scale(self.body, self.scale)

    @cached_property
    def plus(self) -> tuple[str, ...]:
        """The names of its `+` variables."""
        terms = logic.free_terms(self.whole)
        written = (term.variable if isinstance(term, logic.Named) else term for term in terms)
        variables = (term for term in written if isinstance(term, logic.Variable))
        return tuple(dict.fromkeys(variable.name for variable in variables if variable.plus))


Statement = Include | Domain | Function | Sentence


@dataclass(frozen=True)
class Source:
    """A file's lines as they are written, and the `code` in them that is still to be read."""

    file: str
    lines: list[str]
    code: list[str]  # with spaces for comments
    first: int = 1  # the number of the first line

    @classmethod
    def of(cls, text: str, file: str) -> "Source":
        return cls(file, text.split("\n"), blank_comments(text, file).split("\n"))

    def at(self, line: int, column: int) -> Location:
        return Location(self.file, self.first + line - 1, column, self.lines[line - 1])

    @cached_property
    def probcog(self) -> ProbCog:
        return ProbCog.of("\n".join(self.code))

    def refusal(self, line: int) -> Error | None:
        return refusal(IN_PROGRAMS, self.code[line - 1], self.at(line, 1))

    def take(self, numbers: Iterable[int]) -> None:
        """These lines have been read in another way, so the grammar is not to see them."""
        for number in numbers:
            self.code[number - 1] = ""

    def previous(self, number: int) -> int:
        """The number of the last line before this one that has code, or 0."""
        earlier = range(number - 1, 0, -1)
        return next((other for other in earlier if self.code[other - 1].strip()), 0)


def continues(line: str) -> bool:
    """Whether a line starts in a way that makes it part of the statement before."""
    return _CONTINUATION.match(line) is not None


def statements(source: Source) -> list[Statement]:
    code = "\n".join(source.code)
    try:
        tree = _parser().parse(code)
    except UnexpectedInput as error:
        raise _syntax_error(error, source) from None
    result = []
    doubts: dict[str, Location] = {}  # the first place of each difference from ProbCog
    line, column = _first_position(code)
    for child in tree.children:
        if isinstance(child, Token):  # a line break, which ends where the next statement starts
            line, column = child.end_line or 0, child.end_column or 0
            continue
        builder = _Builder(source, source.at(line, column))
        try:
            result.append(builder.statement(child))
        except Error as error:
            raise source.refusal(line) or error from None
        if difference := builder.expressions.probcog_difference:
            doubts.setdefault(difference, builder.start)
    for difference, at in doubts.items():
        message = "%s: in ProbCog and pracmln, %s; if this file is from there, add brackets"
        log.warning(message, at, difference)
    return result


def commented_sentence(source: Source, number: int) -> Sentence | None:
    """The sentence that a line holds after its `//`, if that is one."""
    line = source.lines[number - 1]
    try:
        code = blank_comments(line.replace("//", "  ", 1), source.file)
        found = statements(Source(source.file, [line], [code], first=number))
    except Error:
        return None
    return found[0] if found and isinstance(found[0], Sentence) else None


@cache
def weight_pattern() -> str:
    """A regular expression for the weight that starts a statement."""
    return _parser().get_terminal("WEIGHT").pattern.to_regexp()


@cache
def _parser() -> Lark:
    if kept := caching.read("parser", lark.__version__):
        return Lark.load(io.BytesIO(kept))
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    parser = Lark(grammar, parser="lalr")
    tables = io.BytesIO()
    parser.save(tables)
    caching.write("parser", lark.__version__, tables.getvalue())
    return parser


def _first_position(code: str) -> tuple[int, int]:
    """The line and the column of the first character that is not white space."""
    place = len(code) - len(code.lstrip())
    return code.count("\n", 0, place) + 1, place - code.rfind("\n", 0, place)


def _syntax_error(error: UnexpectedInput, source: Source) -> Error:
    line, column = error.line, error.column
    if known := source.refusal(line):
        return known
    code = source.code[line - 1]
    rest = code[column - 1 :]
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        cause = "the file ends in the middle of a statement"
        column = len(code.rstrip()) + 1
    elif not rest.strip():
        cause = "the line ends in the middle of a statement"
    elif re.match(r'"(?!.*")', rest):
        cause = "this quote is never closed"
    else:
        cause = f"unexpected {rest.split()[0][:20]!r}"
    # A bracket left open is only noticed later, but it is the mistake.
    unclosed = _unclosed_brackets(source.code)
    if unclosed and unclosed[0] < (line, column) and '"' not in rest:
        return Error("this bracket is never closed", source.at(*unclosed[0]))
    return Error(cause, source.at(line, column))


def _unclosed_brackets(code: list[str]) -> list[tuple[int, int]]:
    """The line and the column of each."""
    opened = []
    for number, line in enumerate(code, 1):
        for match in re.finditer(rf"{STRING}|[()]", line):
            if match[0] == "(":
                opened.append((number, match.start() + 1))
            elif match[0] == ")" and opened:
                opened.pop()
    return opened


class _Builder:
    """One statement from its tree. Each kind of statement has a method of its name."""

    def __init__(self, source: Source, start: Location) -> None:
        self.start = start
        self.expressions = ExpressionBuilder(source.at, start, source.probcog)
        self.at = self.expressions.at

    def statement(self, tree: Tree[Token]) -> Statement:
        result: Statement = getattr(self, tree.data)(*tree.children)
        return result

    def include(self, keyword: Token, path: Token) -> Include:
        return Include(path[1:-1], self.at(keyword))

    def domain(self, name: Token, *members: Token) -> Domain:
        dots = [member for member in members if member.type == "ELLIPSIS"]
        if not dots:
            constants = dict.fromkeys(map(self.expressions.constant, members))
            return Domain(str(name), tuple(constants), self.at(name))
        ends = re.fullmatch(r"(-?\d{1,18}) \.\.\. (-?\d{1,18})", " ".join(members))
        if not ends or int(ends[1]) > int(ends[2]):
            raise Error("write a range as {1, ..., 10}", self.at(dots[0]))
        if any(end != str(int(end)) for end in ends.groups()):
            cause = "a range has no padding; write {1, ..., 10}, or list constants such as 01"
            raise Error(cause, self.at(dots[0]))
        numbers = range(int(ends[1]), int(ends[2]) + 1)
        if len(numbers) > MAX_RANGE:
            raise TooLargeError(f"a range may hold {MAX_RANGE:,} integers at most", self.at(name))
        return Domain(str(name), tuple(map(str, numbers)), self.at(name))

    def function(self, result: Token, signature: Tree[Token]) -> Function:
        return Function(str(result), self.expressions.atom(signature), self.start)

    def sentence(self, kept: Any, weight: Any, formula: Tree[Token], ending: Any) -> Sentence:
        if kept and not weight:
            raise Error("@ keeps a weight, so a number must follow it", self.at(kept))
        if weight and ending == ".":
            cause = "a final period makes a formula hard, so it takes no weight"
            raise Error(cause, self.at(ending))
        body, scale = self.expressions.scaled(formula)
        if scale and ending == ".":
            raise Error("a hard formula has no weight for a value to scale", scale.at)
        scope = ending.children[0] if isinstance(ending, Tree) else None
        return Sentence(
            body,
            self.start,
            weight=self.weight(weight) if weight else None,
            hard=ending == ".",
            scale=scale,
            scope=logic.Variable(str(scope), at=self.at(scope)) if scope else None,
            valued=str(ending) if ending in ("real", "vector") else None,
            kept=bool(kept),
            indivisible=self.expressions.has_square_brackets,
        )

    def weight(self, token: Token) -> float | tuple[float, ...]:
        if token.type == "VECTOR":
            return tuple(weight_of(number, self.at(token)) for number in token[1:-1].split(","))
        return weight_of(token, self.at(token))
