"""Variables that only name the value of some arithmetic, and so have no type.

In `Open(t) ^ +d = t % 7`, no atom has `d` as an argument. Any type might lack some of its values,
so each `d` becomes a `Named` term: it is written as `d`, and worked out as `t % 7`.

That takes an equation which must hold for the formula to be true, or for it to be false, as a
premise must. Any other would leave open which values the variable has, and is refused.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mln.language import logic
from mln.support.errors import Error, TooLargeError

MAX_PARTS = 200  # of a named term, with the named terms inside it written out

_IN_NO_ATOM = "stands in no atom, so it has no type; give it one, as in 'Step(t) => ...'"
_ONLY_EQUATED = (
    "is equated with a term and is never a whole argument, so it has no type here; write the term "
    "in its place, or give it an atom such as 'Step(t)'"
)


class _Equation(NamedTuple):
    variable: logic.Variable
    call: logic.Call
    comparison: logic.Comparison


def next_named(body: logic.Expression, scale: logic.Atom | None) -> logic.Named | None:
    """What stands for the first variable that only names a term, if one is left."""
    formula = logic.with_scale(body, scale)
    for named in logic.named_terms(formula).values():
        if len(logic.subterms(named)) > MAX_PARTS:
            raise TooLargeError(f"a named term may have {MAX_PARTS} parts at most", named.at)
    equations = list(_equations(formula))
    if not equations:
        return None
    deciding = logic.conjuncts(body, True) + logic.conjuncts(body, False)
    for variable, call, comparison in equations:
        is_definition = (comparison, comparison.operator == "=") in deciding
        is_typed = variable.type not in ("", logic.INTEGERS)  # before its weight was split
        if is_definition and not is_typed and not _is_captured(variable, call, body):
            has_plus = any(some.plus for some in _occurrences(variable, formula))
            return logic.Named.of(logic.Variable(variable.name, has_plus, at=variable.at), call)
    raise untyped(equations[0].variable, _ONLY_EQUATED)


def check_quantified(body: logic.Expression) -> None:
    """A quantifier runs over a type, so its variable cannot just name a term."""
    for quantified in logic.quantifiers(body):
        for variable, _, _ in _equations(quantified.body):
            if variable.name in quantified.names:
                raise untyped(variable, _ONLY_EQUATED)


def untyped(variable: logic.Variable, cause: str = _IN_NO_ATOM) -> Error:
    if not variable.type:
        return Error(f"{variable.name} {cause}", variable.at)
    written = re.sub(r"'\d+$", "", variable.name)  # splitting numbers the variables that it frees
    cause = f"once the weight is split, no atom gives {written} its type in a clause"
    return Error(f"{cause}; put the formula in [brackets]", variable.at)


def _equations(scope: logic.Expression) -> Iterator[_Equation]:
    """Those between arithmetic and a free variable that is no argument of an atom or function."""
    free_ids = set(map(id, logic.free_variables(scope)))  # an inner quantifier may bind the name
    arguments = {
        term.name
        for leaf in logic.with_definitions(scope)
        if isinstance(leaf, logic.Atom)
        for term in leaf.terms
        if id(term) in free_ids
    }
    for leaf in logic.leaves(scope):
        if not isinstance(leaf, logic.Comparison) or leaf.operator not in ("=", "!="):
            continue
        for variable, call in (leaf.terms, leaf.terms[::-1]):
            if type(variable) is not logic.Variable or not isinstance(call, logic.Call):
                continue
            inside = {part.name for part in logic.subterms(call)}
            if id(variable) in free_ids and variable.name not in arguments | inside:
                yield _Equation(variable, call, leaf)


def _occurrences(variable: logic.Variable, scope: logic.Expression) -> list[logic.Variable]:
    return [some for some in logic.free_variables(scope) if some.name == variable.name]


def _is_captured(variable: logic.Variable, call: logic.Call, body: logic.Expression) -> bool:
    """Whether the variable stands where a quantifier has taken a name that the call uses."""
    return any(
        quantified.binds(call) and _occurrences(variable, quantified)
        for quantified in logic.quantifiers(body)
    )
