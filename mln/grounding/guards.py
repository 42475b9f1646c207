"""Guards: the atoms that must be possible for a grounding to matter. Joins start from them.

`Friends(x, y) ^ Smokes(x) => Smokes(y)` can be false only where `Friends(x, y)` and `Smokes(x)` are
not known to be false. So those two are its guard, and no other pair of people is ever looked at.

A *sparse* predicate has far fewer possible atoms than its types allow, so it is worth looking for
inside equivalences and quantifiers too. `EXIST y Boss(x, y)` can be true only where `Boss(x, y#)`
is possible for some *witness* `y#`, which the join forgets. If it is the false atoms of `Boss` that
are few, the sparse name is `!Boss`.

A *condition* is a comparison among the guards, as an atom whose predicate is its sign. The term of
`State(t + 1, s)` brings the condition that its variable equals `t + 1`.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache, reduce

from mln.language import logic
from mln.language.program import Predicate
from mln.network.atoms import denial

Guard = tuple[logic.Atom, ...]
Guards = tuple[Guard, ...]  # alternatives: all the atoms of at least one must be possible

ANYWHERE: Guards = ((),)
_MAX_ALTERNATIVES = 16
_ANY_LABEL = "#"  # starts the name of a witness for a row's label
_OPPOSITES = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def guards(
    expression: logic.Expression, truth: bool, sparse: frozenset[str] = frozenset()
) -> Guards:
    """What it takes for the expression to have this truth value."""
    match expression:
        case logic.Atom() if truth:
            return ((expression,),)
        case logic.Atom(name, terms) if denial(name) in sparse:
            return ((logic.Atom(denial(name), terms),),)
        case logic.Comparison(sign, terms, is_joined=True) if sign in _OPPOSITES:
            return _of_comparison(sign if truth else _OPPOSITES[sign], terms)
        case logic.Comparison("=" | "!=" as sign, (logic.Variable(), logic.Variable())) if sparse:
            return _of_comparison(sign if truth else _OPPOSITES[sign], expression.terms)
        case logic.Not(body):
            return guards(body, not truth, sparse)
        case logic.Connective(operator) if operator != "<=>":
            if len(parts := logic.conjuncts(expression, truth)) > 1:
                return reduce(both, (guards(part, wanted, sparse) for part, wanted in parts))
            parts = logic.conjuncts(expression, not truth)
            return either(g for part, wanted in parts for g in guards(part, not wanted, sparse))
        case logic.Connective(_, (left, right)) if mentions(expression, sparse):
            return _of_equivalence(left, right, truth, sparse)
        case logic.Connective(_, (left, right)) if not truth:  # then one side is true
            return _shared(guards(left, True) + guards(right, True))
        case logic.Quantified() if mentions(expression, sparse):
            return _of_witness(expression, truth, sparse)
    return ANYWHERE


def is_condition(atom: logic.Atom) -> bool:
    return atom.predicate in _OPPOSITES


def mentions(expression: logic.Expression, sparse: frozenset[str]) -> bool:
    names = (atom.predicate for atom in logic.atoms_in(expression)) if sparse else ()
    return any(name in sparse or denial(name) in sparse for name in names)


def candidates(expression: logic.Expression, predicates: Mapping[str, Predicate]) -> Guards:
    """A grounding that names an atom outside its predicate's candidates does not exist, and nor
    does one with a term that has no value.

    Where the candidates list labels too, it is enough that the atom's row has some. Such a row is
    named from within a quantifier too, as that of `w` is in `EXIST h Head(w, h)`.
    """
    scopes = dict.fromkeys(_scopes(expression, predicates))
    return both((tuple(scopes),), defined(logic.free_terms(expression)))


def defined(terms: Iterable[logic.Term]) -> Guards:
    """Where each of these terms has a value, if those inside it have."""
    guard = dict.fromkeys(
        logic.Atom(leaf.operator, leaf.terms) if isinstance(leaf, logic.Comparison) else leaf
        for leaf in logic.definitions_of(terms)
    )
    return (tuple(guard),)


def without_implied(guard: Guard, predicates: Mapping[str, Predicate]) -> Guard:
    """Where a listed label is possible, its row is known to have candidates."""
    declared = [
        (atom, predicates[atom.predicate]) for atom in guard if atom.predicate in predicates
    ]
    implied = {_scope_of(atom, own) for atom, own in declared if own.lists_labels}
    return tuple(atom for atom in guard if atom not in implied) if implied else guard


def both(first: Guards, second: Guards) -> Guards:
    if ANYWHERE in (first, second):
        return second if first == ANYWHERE else first
    if len(first) == len(second) == 1:
        return (tuple(dict.fromkeys(first[0] + second[0])),)
    return either(tuple(dict.fromkeys(one + other)) for one in first for other in second)


def either(alternatives: Iterable[Guard]) -> Guards:
    """The alternatives that no shorter one covers; if they are many, only what they share."""
    kept: list[Guard] = []
    for guard in sorted(alternatives, key=len):
        if not any(set(shorter) <= set(guard) for shorter in kept):
            kept.append(guard)
    return _shared(tuple(kept)) if len(kept) > _MAX_ALTERNATIVES else tuple(kept)


def _scopes(expression: logic.Expression, predicates: Mapping[str, Predicate]) -> list[logic.Atom]:
    match expression:
        case logic.Atom(name) if predicates[name].scope:
            return [_scope_of(expression, predicates[name])]
        case logic.Not(body):
            return _scopes(body, predicates)
        case logic.Connective(_, operands):
            return [scope for operand in operands for scope in _scopes(operand, predicates)]
        case logic.Quantified(body=body):
            rows = filter(_is_of_a_row, _scopes(body, predicates))
            return [scope for scope in rows if not any(map(expression.binds, scope.terms))]
    return []


def _is_of_a_row(scope: logic.Atom) -> bool:
    """Whether it has a witness for a label, and so says only that a row has candidates."""
    variables = (term for term in scope.terms if isinstance(term, logic.Variable))
    return any(variable.name.startswith(_ANY_LABEL) for variable in variables)


def _scope_of(atom: logic.Atom, predicate: Predicate) -> logic.Atom:
    assert predicate.scope
    terms = [atom.terms[position] for position in predicate.keys]
    if predicate.lists_labels:
        witness = logic.Variable(f"{_ANY_LABEL}{logic.Atom(predicate.name, tuple(terms))}")
        terms.insert(predicate.label_position, witness)
    return logic.Atom(predicate.scope, tuple(terms))


def _shared(alternatives: Guards) -> Guards:
    return (tuple(atom for atom in alternatives[0] if all(atom in some for some in alternatives)),)


def _of_comparison(sign: str, terms: tuple[logic.Term, ...]) -> Guards:
    """Only where a join can follow it: from one variable to another, or between integers."""
    has_constant = any(isinstance(term, logic.Constant) for term in terms)
    has_arithmetic = any(isinstance(term, logic.Call) for term in terms)
    is_with_a_name = sign == "=" and has_constant and not has_arithmetic
    return ANYWHERE if sign == "!=" or is_with_a_name else ((logic.Atom(sign, terms),),)


@lru_cache(maxsize=1024)  # each level of a chain of equivalences asks twice for the next
def _of_equivalence(
    left: logic.Expression, right: logic.Expression, truth: bool, sparse: frozenset[str]
) -> Guards:
    left_true = both(guards(left, True, sparse), guards(right, truth, sparse))
    left_false = both(guards(left, False, sparse), guards(right, not truth, sparse))
    return either(left_true + left_false)


def _of_witness(quantified: logic.Quantified, truth: bool, sparse: frozenset[str]) -> Guards:
    if quantified.kind in ("FORALL", "ATMOST"):
        needs_witness = not truth
    else:
        needs_witness = truth and quantified.count != 0
    if not needs_witness:
        return ANYWHERE
    witnesses = {name: logic.Variable(f"{name}#{quantified}") for name in quantified.bound}
    body = logic.substitute(quantified.body, witnesses)
    needed = guards(body, quantified.kind != "FORALL", sparse)
    return either(tuple(atom for atom in guard if not is_condition(atom)) for guard in needed)
