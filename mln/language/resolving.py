"""What the names in a sentence stand for, once the declarations are known.

    written     greaterThan(age(x), 3) ^ State(succ(t), s) ^ s != r * Score(r)
    resolved    age(x) > 3 ^ State(t + 1, s) ^ s != r, scaled by Score(r)

Afterwards each call that must be a constant of some type is a `Computed` variable, as `age(x)` and
`t + 1` are here. Any other call is arithmetic on integers. A declared name hides a built-in one.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

from mln.language import logic
from mln.language.codes import as_integer
from mln.language.naming import check_quantified, next_named
from mln.language.program import Predicate
from mln.language.refusals import NO_BITWISE
from mln.language.spelling import is_bare_constant
from mln.language.syntax import Sentence
from mln.support.errors import Error, nearest

_COMPARISONS = {
    "greaterThan": ">",
    "greaterThanEq": ">=",
    "lessThan": "<",
    "lessThanEq": "<=",
    "equals": "=",
    "substr": "substr",
}
_OPERATORS = {
    "plus": "+",
    "minus": "-",
    "times": "*",
    "dividedBy": "/",
    "divide": "/",
    "mod": "%",
}
_STEPS = {"succ": "+", "prec": "-"}
_RETURN_VALUE = "isReturnValueOf"  # with a function's name, in the clauses that Alchemy writes
_ON_TEXT = {"concat", "contains", "startsWith", "endsWith", "len", "lower", "upper", "trim"}


def resolved(sentence: Sentence, predicates: Mapping[str, Predicate]) -> Sentence:
    """Resolving a sentence again changes nothing."""
    body = sentence.body
    scale = sentence.scale
    if scale is None and not sentence.hard:
        body, scale = _without_scale(body, predicates)
    leaves = logic.leaves(logic.with_scale(body, scale))
    has_calls = any(_has_calls(leaf, predicates) for leaf in leaves)
    resolver = _Resolver(predicates, has_calls, body)
    sentence = resolver.sentence(sentence, body, scale)
    if not has_calls:
        return sentence
    while named := next_named(sentence.body, sentence.scale):
        terms = {named.variable.name: named}
        body = logic.substitute(sentence.body, terms)
        scale = sentence.scale and cast(logic.Atom, logic.substitute(sentence.scale, terms))
        sentence = resolver.sentence(sentence, body, scale)  # its comparisons now take integers
    check_quantified(sentence.body)
    return sentence


def _has_calls(leaf: logic.Leaf, predicates: Mapping[str, Predicate]) -> bool:
    if isinstance(leaf, logic.Atom) and leaf.predicate.startswith(_RETURN_VALUE):
        return leaf.predicate not in predicates
    return not all(map(logic.is_plain, leaf.terms))


def _without_scale(
    body: logic.Expression, predicates: Mapping[str, Predicate]
) -> tuple[logic.Expression, logic.Atom | None]:
    """The parser took `x != y * Score(x)` for a product. It is none if `Score` is a predicate."""
    *_, last = logic.leaves(body)
    if not isinstance(last, logic.Comparison):
        return body, None
    right, scale = _without_last_factor(last.terms[1], predicates)
    shortened = replace(last, terms=(last.terms[0], right))

    def shorten(part: logic.Expression) -> logic.Expression:
        return shortened if part is last else logic.map_parts(part, shorten)

    return shorten(body), scale


def _without_last_factor(
    term: logic.Term, predicates: Mapping[str, Predicate]
) -> tuple[logic.Term, logic.Atom | None]:
    match term:
        case logic.Call("+" | "-", (left, right)):
            right, scale = _without_last_factor(right, predicates)
            return replace(term, arguments=(left, right)), scale
        case logic.Call("*", (left, logic.Call(name, terms, at))):
            if name in predicates and not predicates[name].is_function:
                return left, logic.Atom(name, terms, at=at)
        case logic.Call("*", (left, right)):
            if right.name in predicates and not predicates[right.name].types:
                return left, logic.Atom(right.name, (), at=right.at)
    return term, None


@dataclass(frozen=True)
class _Resolver:
    predicates: Mapping[str, Predicate]
    has_calls: bool
    written: logic.Expression  # the whole body

    def sentence(
        self, sentence: Sentence, body: logic.Expression, scale: logic.Atom | None
    ) -> Sentence:
        scale = self.atom(scale, scales=True) if scale else None
        return replace(sentence, body=self.formula(body), scale=scale)

    def formula(self, expression: logic.Expression) -> logic.Expression:
        match expression:
            case logic.Atom(name) if name in self.predicates:
                return self.atom(expression, scales=False)
            case logic.Atom():
                return self.comparison(self.built_in(expression))
            case logic.Comparison():
                return self.comparison(expression)
        return logic.map_parts(expression, self.formula)

    def atom(self, atom: logic.Atom, *, scales: bool) -> logic.Atom:
        name = atom.predicate
        predicate = self.predicates.get(name)
        if predicate is None:
            raise self.unknown("predicate", name, atom)
        if predicate.is_function:
            raise Error(f"{name} is a function, not a predicate; write 'y = {atom}'", atom.at)
        if len(atom.terms) != len(predicate.types):
            raise Error(f"wrong number of arguments for {predicate}", atom.at)
        if scales and not predicate.valued:
            raise Error(f"{name} must be declared 'real' or 'vector' to scale a formula", atom.at)
        if predicate.valued and not scales:
            raise Error(f"{name} has values, not truth; use it as 'formula * {atom}'", atom.at)
        terms = tuple(map(self.argument, atom.terms, predicate.types))
        return logic.Atom(name, terms, atom.starred, atom.at)

    def built_in(self, atom: logic.Atom) -> logic.Comparison:
        name = atom.predicate
        if name in _COMPARISONS and not atom.starred:
            if len(atom.terms) != 2:
                raise Error(f"{name} takes two arguments", atom.at)
            return logic.Comparison(_COMPARISONS[name], atom.terms)
        function = name.removeprefix(_RETURN_VALUE)
        # Only as a premise does a missing value come to the same, whether it is false or dropped.
        is_premise = (atom, True) in logic.conjuncts(self.written, False)
        if function != name and atom.terms and is_premise:
            value, *arguments = atom.terms
            return logic.Comparison("=", (value, logic.Call(function, tuple(arguments), atom.at)))
        if not atom.terms and name in logic.free_names(self.written):
            raise Error(f"{name} is a variable, not an atom; {NO_BITWISE}", atom.at)
        raise self.unknown("predicate", name, atom)

    def comparison(self, comparison: logic.Comparison) -> logic.Comparison:
        operator = comparison.operator
        if operator == "<=" and all(map(self.is_atom, comparison.terms)):
            cause = "<= compares integers; for 'Head if Body', write 'Body => Head'"
            raise Error(cause, comparison.terms[0].at)
        terms = tuple(map(self.term, comparison.terms))
        self.check_no_predicates(terms)
        computes = any(isinstance(term, logic.Call) for term in terms)
        if operator == "substr" and computes:
            raise Error("substr compares names, not the results of arithmetic", terms[0].at)
        if computes or operator not in ("=", "!=", "substr"):
            _check_integers(terms, f"{operator} compares")
        return logic.Comparison(operator, terms, is_joined=self.has_calls)

    def is_atom(self, term: logic.Term) -> bool:
        predicate = self.predicates.get(term.function) if isinstance(term, logic.Call) else None
        return predicate is not None and not predicate.is_function

    def check_no_predicates(self, terms: Sequence[logic.Term]) -> None:
        """In `Wet = Rain`, both are atoms. Beside a variable, `Rain` can only be a constant."""
        has_variable = any(isinstance(term, logic.Variable) for term in terms)
        for term in terms:
            predicate = self.named_by(term)
            is_constant = has_variable and isinstance(term, logic.Constant)
            if predicate and not predicate.types and not is_constant:
                raise _predicate_in_a_term(term.name, term)

    def named_by(self, term: logic.Term) -> Predicate | None:
        """What is declared under the name that a variable or an unquoted constant has."""
        predicate = self.predicates.get(term.name)
        if predicate and isinstance(term, logic.Constant) and not is_bare_constant(term.name):
            return None
        return predicate

    def argument(self, term: logic.Term, type_name: str) -> logic.Term:
        term = self.term(term)
        return logic.Computed.of(term, type_name) if isinstance(term, logic.Call) else term

    def term(self, term: logic.Term) -> logic.Term:
        call = logic.call_of(term)
        if call is None:
            self.check_name(term)
            return term
        if isinstance(call, logic.Named):
            return call
        function = self.predicates.get(call.function)
        if function is None or not function.is_function:
            return self.arithmetic(call)
        *types, result = function.types
        if len(call.arguments) != len(types):
            raise Error(f"wrong number of arguments for {function}", call.at)
        arguments = tuple(map(self.argument, call.arguments, types))
        return logic.Computed.of(replace(call, arguments=arguments, is_declared=True), result)

    def check_name(self, term: logic.Term) -> None:
        if isinstance(term, logic.Variable) and term.bang:
            raise Error("! after an argument belongs in a declaration", term.at)
        if isinstance(term, logic.Variable) and term.precedes_a_name:
            raise Error("a comma is missing before this argument", term.at)
        if (function := self.named_by(term)) and function.is_bare_function:
            raise Error(f"{term.name} is a function; write {term.name}()", term.at)

    def arithmetic(self, call: logic.Call) -> logic.Call:
        name = call.function
        operator = _STEPS.get(name) or _OPERATORS.get(name, name)
        if operator not in (*_OPERATORS.values(), "abs"):
            if name in self.predicates:
                raise _predicate_in_a_term(name, call)
            raise self.unknown("function", name, call)
        is_unary = name in _STEPS or name == "abs"
        if len(call.arguments) != (1 if is_unary else 2):
            raise Error(f"{name} takes {'one argument' if is_unary else 'two arguments'}", call.at)
        operands = tuple(map(self.term, call.arguments))
        self.check_no_predicates(operands)
        if name in _STEPS:
            operands += (logic.Constant("1"),)
        _check_integers(operands, f"{name} takes")
        if operator in ("/", "%") and as_integer(operands[1].name) == 0:
            raise Error("this divides by zero", call.at)
        return logic.Call(operator, operands, call.at)

    def unknown(self, kind: str, name: str, use: logic.Atom | logic.Call) -> Error:
        if name in _ON_TEXT:
            cause = f"Alchemy's and Tuffy's built-in {name} is not supported"
            return Error(f"{cause}; declare it, and list its values in the evidence", use.at)
        hint = nearest(name, self.predicates)
        if kind == "function" and "-" in name:
            hint = "; put spaces around a minus"
        elif kind == "function":
            hint = hint or f"; declare it as in 'person {name}(person)'"
        return Error(f"unknown {kind} {name}{hint}", use.at)


def _predicate_in_a_term(name: str, term: logic.Term) -> Error:
    hint = "to say that two atoms agree, write 'a <=> b', and that they differ, 'a <=> !b'"
    return Error(f"{name} is a predicate, so it cannot stand in a term; {hint}", term.at)


def _check_integers(terms: tuple[logic.Term, ...], what: str) -> None:
    for term in terms:
        if isinstance(term, logic.Constant) and as_integer(term.name) is None:
            raise Error(f"{what} integers, and {term} is not one", term.at)
