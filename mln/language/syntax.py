"""Text to statements. Afterwards the syntax is right; names and types are still unchecked."""

import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NoReturn

import lark
from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from mln.language import caching, logic
from mln.language.program import WeightLine
from mln.language.spelling import STRING, blank_comments, is_bare_constant, unquote
from mln.language.weights import MAX_WEIGHT
from mln.support.errors import Error, Location, TooLargeError

MAX_RANGE = 1_000_000
MAX_DEPTH = 100

_CONTINUATION = re.compile(r"\s*+(?:[\^),}\]]|=>|<=>|v(?:\s|$))")  # as the grammar's NEWLINE has it
_UNSUPPORTED = {
    r"[+/%-]": "arithmetic is not supported",
    r":-": "Datalog rules are not supported",
    r"&": "write ^ for 'and'",
    r"\||V\s": "write v for 'or'",
    r"~": "write ! for 'not'",
    r'"(?!.*")': "this quote is never closed",
    r"#": "the only directive is #include, and a comment starts with //",
}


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

    @property
    def whole(self) -> logic.Expression:
        """The body and the scale as one expression, for looking at all of their parts."""
        return logic.Connective("^", (self.body, self.scale)) if self.scale else self.body

    @cached_property
    def plus(self) -> tuple[str, ...]:
        """The names of its `+` variables."""
        variables = logic.free_variables(self.whole)
        return tuple(dict.fromkeys(variable.name for variable in variables if variable.plus))


Statement = Include | Domain | Sentence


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
    line, column = _first_position(code)
    for child in tree.children:
        if isinstance(child, Token):  # a line break, which ends where the next statement starts
            line, column = child.end_line or 0, child.end_column or 0
        else:
            result.append(_Builder(source, source.at(line, column)).statement(child))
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
    code = source.code[line - 1]
    rest = code[column - 1 :]
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        cause = "the file ends in the middle of a statement"
        column = len(code.rstrip()) + 1
    elif not rest.strip():
        cause = "the line ends in the middle of a statement"
    else:
        hints = (hint for start, hint in _UNSUPPORTED.items() if re.match(start, rest))
        cause = next(hints, f"unexpected {rest.split()[0][:20]!r}")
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


@dataclass(frozen=True)
class _Builder:
    """One statement from its tree. Each rule of the grammar has a method of its name."""

    source: Source
    start: Location

    def statement(self, tree: Tree[Token]) -> Statement:
        result: Statement = self.build(tree, depth=1)
        return result

    def build(self, tree: Tree[Token], depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise TooLargeError(f"a formula may nest {MAX_DEPTH} deep at most", self.start)
        parts = [
            self.build(part, depth + 1) if isinstance(part, Tree) else part
            for part in tree.children
        ]
        return getattr(self, tree.data)(*parts)

    def at(self, token: Any) -> Location:
        return self.source.at(token.line, token.column)

    def include(self, keyword: Token, path: Token) -> Include:
        return Include(path[1:-1], self.at(keyword))

    def domain(self, name: Token, *members: Token) -> Domain:
        dots = [member for member in members if member.type == "ELLIPSIS"]
        if not dots:
            constants = dict.fromkeys(map(self.constant, members))
            return Domain(str(name), tuple(constants), self.at(name))
        ends = re.fullmatch(r"(-?\d{1,18}) \.\.\. (-?\d{1,18})", " ".join(members))
        if not ends or int(ends[1]) > int(ends[2]):
            raise Error("write a range as {1, ..., 10}", self.at(dots[0]))
        numbers = range(int(ends[1]), int(ends[2]) + 1)
        if len(numbers) > MAX_RANGE:
            raise TooLargeError(f"a range may hold {MAX_RANGE:,} integers at most", self.at(name))
        return Domain(str(name), tuple(map(str, numbers)), self.at(name))

    def function(self, _type: Token, name: Token, terms: object) -> NoReturn:
        self.call(name, terms)

    def call(self, name: Token, _terms: object) -> NoReturn:
        raise Error(f"functions are not supported; make {name} a predicate", self.at(name))

    def sentence(self, weight: Any, body: logic.Expression, ending: Any) -> Sentence:
        if isinstance(weight, Token):
            weight = self.number(weight)
        if isinstance(ending, logic.Atom):
            return Sentence(body, self.start, weight, scale=ending)
        if isinstance(ending, logic.Variable):
            return Sentence(body, self.start, weight, scope=ending)
        if ending != ".":
            return Sentence(body, self.start, weight, valued=str(ending) if ending else None)
        if weight is not None:
            cause = "a final period makes a formula hard, so it takes no weight"
            raise Error(cause, self.at(ending))
        return Sentence(body, self.start, hard=True)

    def number(self, token: Token) -> float:
        if abs(float(token)) > MAX_WEIGHT:
            cause = f"a weight may be {MAX_WEIGHT:g} at most; a final period makes a formula hard"
            raise Error(cause, self.at(token))
        return float(token)

    def vector(self, *numbers: Token) -> tuple[float, ...]:
        return tuple(map(self.number, numbers))

    def scope(self, name: Token) -> logic.Variable:
        return logic.Variable(str(name), at=self.at(name))

    def scale(self, atom: logic.Atom) -> logic.Atom:
        return atom

    def iff(self, *operands: logic.Expression) -> logic.Expression:
        return logic.Connective("<=>", operands)

    def implies(self, *operands: logic.Expression) -> logic.Expression:
        return logic.Connective("=>", operands)

    def disjunction(self, *operands: logic.Expression) -> logic.Expression:
        return logic.Connective("v", operands)

    def conjunction(self, *operands: logic.Expression) -> logic.Expression:
        return logic.Connective("^", operands)

    def negation(self, body: logic.Expression) -> logic.Expression:
        return logic.Not(body)

    def starred(self, atom: logic.Atom) -> logic.Expression:
        return replace(atom, starred=True)

    def comparison(self, left: logic.Term, operator: str, right: logic.Term) -> logic.Expression:
        return logic.Comparison(operator, (left, right))

    def operator(self, token: Token) -> str:
        return str(token)

    def quantified(self, kind: Token, names: Any, body: logic.Expression) -> logic.Expression:
        return logic.Quantified(kind.upper().removesuffix("S"), None, names, body)

    def counted(self, kind: Token, count: Token, names: Any, body: Any) -> logic.Expression:
        if not re.fullmatch(r"\d{1,9}", count):
            raise Error(f"{kind} takes a whole number, from 0 up", self.at(count))
        return logic.Quantified(kind.upper(), int(count), names, body)

    def names(self, *names: Token) -> tuple[logic.Variable, ...]:
        return tuple(map(self.variable, names))

    def atom(self, name: Token, terms: tuple[logic.Term, ...]) -> logic.Atom:
        return logic.Atom(str(name), terms, at=self.at(name))

    def terms(self, *terms: logic.Term) -> tuple[logic.Term, ...]:
        return terms

    def term(self, token: Token) -> logic.Term:
        if token.type == "NAME" and not is_bare_constant(token):
            return self.variable(token)
        return logic.Constant(self.constant(token), self.at(token))

    def plus(self, name: Token) -> logic.Variable:
        return self.variable(name, plus=True)

    def exactly_one(self, name: Token) -> logic.Variable:
        return logic.Variable(str(name), bang=True, at=self.at(name))

    def variable(self, name: Token, *, plus: bool = False) -> logic.Variable:
        if is_bare_constant(name):
            raise Error(f"a variable starts in lower case, unlike {name}", self.at(name))
        if "-" in name:
            raise Error("arithmetic is not supported, nor is - in a variable", self.at(name))
        return logic.Variable(str(name), plus, at=self.at(name))

    def constant(self, token: Token) -> str:
        if token.type == "STRING":
            return unquote(token)
        if not is_bare_constant(token):
            cause = f'a constant is an integer or starts in upper case; or write "{token}"'
            raise Error(cause, self.at(token))
        return str(token)
