"""Text to statements. Afterwards the syntax is right; names and types are still unchecked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any, NoReturn

from lark import Lark, Token, Transformer, Tree, UnexpectedInput, UnexpectedToken, v_args
from lark.exceptions import VisitError

from mln.language import logic
from mln.language.program import WeightLine
from mln.language.spelling import STRING, blank_comments, is_bare_constant, unquote
from mln.support.errors import Error, Location, TooLargeError

MAX_RANGE = 1_000_000
MAX_WEIGHT = 1e12
MAX_DEPTH = 100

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


Statement = Include | Domain | Sentence


def statements(text: str, file: str) -> list[Statement]:
    lines = text.split("\n")
    code = blank_comments(text, file)
    try:
        tree = _parser().parse(code)
    except UnexpectedInput as error:
        raise _syntax_error(error, code.split("\n"), lines, file) from None
    builder = _Builder(file, lines)
    result = []
    for statement in tree.children:
        assert isinstance(statement, Tree)
        builder.check_depth(statement)
        try:
            result.append(builder.transform(statement))
        except VisitError as error:
            raise error.orig_exc from None
    return result


@cache
def _parser() -> Lark:
    grammar = files("mln.language").joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", propagate_positions=True)


def _syntax_error(error: UnexpectedInput, code: list[str], lines: list[str], file: str) -> Error:
    line, column = error.line, error.column
    rest = code[line - 1][column - 1 :]
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        cause, column = (
            "the file ends in the middle of a statement",
            len(code[line - 1].rstrip()) + 1,
        )
    elif not rest.strip():
        cause = "the line ends in the middle of a statement"
    else:
        found = (hint for start, hint in _UNSUPPORTED.items() if re.match(start, rest))
        cause = next(found, f"unexpected {rest.split()[0][:20]!r}")
    # A bracket left open is only noticed later, but it is the mistake.
    opened: list[tuple[int, int]] = []
    for number, text in enumerate(code, 1):
        for match in re.finditer(rf"{STRING}|[()]", text):
            if match[0] == "(":
                opened.append((number, match.start() + 1))
            elif match[0] == ")" and opened:
                opened.pop()
    if opened and opened[0] < (line, column) and '"' not in rest:
        (line, column), cause = opened[0], "this bracket is never closed"
    return Error(cause, Location(file, line, column, lines[line - 1]))


@v_args(inline=True)
class _Builder(Transformer[Token, Statement]):
    """One method for each rule of the grammar."""

    def __init__(self, file: str, lines: list[str]) -> None:
        super().__init__(visit_tokens=False)
        self.file, self.lines = file, lines

    def at(self, place: Any) -> Location:
        return Location(self.file, place.line, place.column, self.lines[place.line - 1])

    def check_depth(self, statement: Tree[Token]) -> None:
        level = [statement]
        for _ in range(MAX_DEPTH):
            level = [part for tree in level for part in tree.children if isinstance(part, Tree)]
            if not level:
                return
        raise TooLargeError(f"a formula may nest {MAX_DEPTH} deep at most", self.at(statement.meta))

    def include(self, keyword: Token, path: Token) -> Include:
        return Include(path[1:-1], self.at(keyword))

    def domain(self, name: Token, *members: Token) -> Domain:
        dots = [member for member in members if member.type == "ELLIPSIS"]
        if not dots:
            constants = [self.constant(member).name for member in members]
            return Domain(str(name), tuple(dict.fromkeys(constants)), self.at(name))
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

    @v_args(meta=True)
    def sentence(self, meta: Any, parts: list[Any]) -> Sentence:
        weight, body, ending = parts
        if isinstance(weight, Token):
            weight = self.number(weight)
        sentence = Sentence(body, self.at(meta), weight)
        if isinstance(ending, logic.Atom):
            return replace(sentence, scale=ending)
        if isinstance(ending, logic.Variable):
            return replace(sentence, scope=ending)
        if ending == "." and weight is not None:
            raise Error(
                "a final period makes a formula hard, so it takes no weight", self.at(ending)
            )
        return replace(sentence, hard=True) if ending == "." else replace(sentence, valued=ending)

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
        is_variable = token.type == "NAME" and not is_bare_constant(token)
        return self.variable(token) if is_variable else self.constant(token)

    def plus(self, name: Token) -> logic.Variable:
        return replace(self.variable(name), plus=True)

    def exactly_one(self, name: Token) -> logic.Variable:
        return logic.Variable(str(name), bang=True, at=self.at(name))

    def variable(self, name: Token) -> logic.Variable:
        if is_bare_constant(name):
            raise Error(f"a variable starts in lower case, unlike {name}", self.at(name))
        if "-" in name:
            raise Error("arithmetic is not supported, nor is - in a variable", self.at(name))
        return logic.Variable(str(name), at=self.at(name))

    def constant(self, token: Token) -> logic.Constant:
        if token.type == "STRING":
            return logic.Constant(unquote(token), self.at(token))
        if not is_bare_constant(token):
            cause = f'a constant is an integer or starts in upper case; or write "{token}"'
            raise Error(cause, self.at(token))
        return logic.Constant(str(token), self.at(token))
