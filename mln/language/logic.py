"""First-order expressions, as trees that print themselves in the formula language."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Literal, NamedTuple

from mln.language.spelling import spell
from mln.support.errors import Location


@dataclass(frozen=True)
class Variable:
    name: str
    plus: bool = False  # written `+x`: each of its constants has its own weight
    bang: bool = False  # written `type!`, which only a declaration may do
    at: Location | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return f"+{self.name}" if self.plus else self.name


@dataclass(frozen=True)
class Constant:
    name: str
    at: Location | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return spell(self.name)


Term = Variable | Constant
_name_of = attrgetter("name")


@dataclass(frozen=True)
class Atom:
    predicate: str
    terms: tuple[Term, ...]
    starred: bool = False
    at: Location | None = field(default=None, compare=False)

    def __hash__(self) -> int:
        """Planning looks atoms up all the time, and names are quicker to hash than terms."""
        return hash((self.predicate, *map(_name_of, self.terms)))

    def __str__(self) -> str:
        return f"{self.predicate}({', '.join(map(str, self.terms))})"


@dataclass(frozen=True)
class Comparison:
    operator: str
    terms: tuple[Term, ...]

    def __str__(self) -> str:
        return f" {self.operator} ".join(map(str, self.terms))


@dataclass(frozen=True)
class Not:
    body: "Expression"

    def __str__(self) -> str:
        return f"!{self.body}" if isinstance(self.body, Atom) else f"!({self.body})"


Operator = Literal["<=>", "=>", "v", "^"]
_LOOSEST_FIRST = ["<=>", "=>", "v", "^"]


@dataclass(frozen=True)
class Connective:
    operator: Operator
    operands: tuple["Expression", ...]

    def __str__(self) -> str:
        return f" {self.operator} ".join(
            f"({operand})" if self._needs_brackets(operand) else str(operand)
            for operand in self.operands
        )

    def _needs_brackets(self, operand: "Expression") -> bool:
        if isinstance(operand, Connective):
            return _LOOSEST_FIRST.index(operand.operator) <= _LOOSEST_FIRST.index(self.operator)
        return isinstance(operand, Quantified)


@dataclass(frozen=True)
class Quantified:
    """EXIST or FORALL; or ATLEAST, ATMOST or EXACTLY with a count."""

    kind: str
    count: int | None
    variables: tuple[Variable, ...]
    body: "Expression"
    types: tuple[str, ...] = ()  # of the variables; the type checker fills them in

    @property
    def bound(self) -> dict[str, str]:
        """The type of each variable that this quantifier binds."""
        return dict(zip((variable.name for variable in self.variables), self.types, strict=True))

    def __str__(self) -> str:
        count = "" if self.count is None else f" {self.count}"
        return f"{self.kind}{count} {', '.join(map(str, self.variables))} {self.body}"


Leaf = Atom | Comparison
Expression = Atom | Comparison | Not | Connective | Quantified


class GroundAtom(NamedTuple):
    """A predicate applied to constants. It prints as a line of evidence."""

    predicate: str
    arguments: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.predicate}({','.join(map(spell, self.arguments))})"


def leaves(expression: Expression, *, quantified: bool = True) -> Iterator[Leaf]:
    """The atoms and comparisons from left to right, with or without those inside quantifiers."""
    match expression:
        case Atom() | Comparison():
            yield expression
        case Connective(_, operands):
            for operand in operands:
                yield from leaves(operand, quantified=quantified)
        case _ if quantified or isinstance(expression, Not):
            yield from leaves(expression.body, quantified=quantified)


def atoms_in(expression: Expression, *, quantified: bool = True) -> list[Atom]:
    return [leaf for leaf in leaves(expression, quantified=quantified) if isinstance(leaf, Atom)]


class Occurrence(NamedTuple):
    variable: Variable
    leaf: Leaf
    position: int  # among the leaf's terms


def occurrences(expression: Expression) -> list[Occurrence]:
    """Each place where a variable stands that no quantifier binds."""
    match expression:
        case Atom() | Comparison():
            return [
                Occurrence(term, expression, position)
                for position, term in enumerate(expression.terms)
                if isinstance(term, Variable)
            ]
        case Not(body):
            return occurrences(body)
        case Connective(_, operands):
            return [occurrence for operand in operands for occurrence in occurrences(operand)]
        case Quantified(_, _, variables, body):
            bound = {variable.name for variable in variables}
            return [found for found in occurrences(body) if found.variable.name not in bound]


def free_variables(expression: Expression) -> list[Variable]:
    """Every occurrence of a variable that no quantifier binds."""
    return [occurrence.variable for occurrence in occurrences(expression)]


def free_names(expression: Expression) -> set[str]:
    if isinstance(expression, Atom):
        return {term.name for term in expression.terms if isinstance(term, Variable)}
    return {variable.name for variable in free_variables(expression)}


def map_parts(expression: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """The expression with each of its immediate parts changed."""
    match expression:
        case Atom() | Comparison():
            return expression
        case Connective(operator, operands):
            return Connective(operator, tuple(map(change, operands)))
        case _:
            return replace(expression, body=change(expression.body))


def substitute(expression: Expression, terms: Mapping[str, Term]) -> Expression:
    """The expression with these terms in place of the free variables of these names."""
    if isinstance(expression, Atom | Comparison):
        changed = tuple(
            terms.get(term.name, term) if isinstance(term, Variable) else term
            for term in expression.terms
        )
        return replace(expression, terms=changed)
    if isinstance(expression, Quantified):
        bound = {variable.name for variable in expression.variables}
        terms = {name: term for name, term in terms.items() if name not in bound}
    return map_parts(expression, lambda part: substitute(part, terms))


def with_constants(expression: Expression, names: Iterator[str]) -> Expression:
    """The expression with the next names in place of its atoms' constants, from left to right."""
    if not isinstance(expression, Atom):
        return map_parts(expression, lambda part: with_constants(part, names))
    terms = [Constant(next(names)) if isinstance(t, Constant) else t for t in expression.terms]
    return Atom(expression.predicate, tuple(terms))


def conjuncts(expression: Expression, truth: bool) -> list[tuple[Expression, bool]]:
    """Parts, each with a truth value, that all hold exactly when the expression has `truth`."""
    match expression:
        case Not(body):
            return conjuncts(body, not truth)
        case Connective("^" | "v" as operator, operands) if truth == (operator == "^"):
            return [part for operand in operands for part in conjuncts(operand, truth)]
        case Connective("=>", (premise, conclusion)) if not truth:
            return conjuncts(premise, True) + conjuncts(conclusion, False)
    return [(expression, truth)]
