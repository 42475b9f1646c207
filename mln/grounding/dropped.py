"""Formulas that never apply because their terms have no values.

`Born(p, y) => Adult(p, y + 18)` is one if the only year is that of `Born(Anna, 1990)`. Its premise
has a row, but none is left once `y + 18` must be a year too.
"""

from collections.abc import Mapping

from mln.grounding import guards, joins
from mln.grounding.plan import having
from mln.language import logic
from mln.language.program import Formula
from mln.network.atoms import AtomTable
from mln.network.network import Network


def dropped_formulas(network: Network) -> dict[Formula, str]:
    """Those whose every grounding is dropped for a term with no value, each with the cause."""
    return causes_of_dropping(network.atoms)


def causes_of_dropping(atoms: AtomTable) -> dict[Formula, str]:
    formulas = [some for some in atoms.program.with_computed_terms if _is_grounded(some, atoms)]
    if atoms.questions:
        asked = (*atoms.questions.patterns, *atoms.questions.formulas)
        formulas += [formula for formula in asked if formula.has_computed_terms]
    return {formula: cause for formula in formulas if (cause := _cause(formula, atoms))}


def _is_grounded(formula: Formula, atoms: AtomTable) -> bool:
    return formula.hard or not formula.predicates.isdisjoint(atoms.variables)


def _cause(formula: Formula, atoms: AtomTable) -> str | None:
    """It names the first term, from the inside out, that leaves no row."""
    terms = reversed(logic.free_terms(formula.whole))
    computed = [term for term in dict.fromkeys(terms) if isinstance(term, logic.Computed)]
    needed = _premises(formula, atoms)
    types = dict(formula.types)
    if _has_rows(atoms, guards.both(needed, guards.defined(computed)), types):
        return None
    for term in computed:
        del types[term.name]
    if not _has_rows(atoms, needed, types):
        return None
    for term in computed:
        needed = guards.both(needed, guards.defined([term]))
        types[term.name] = term.type
        if _has_rows(atoms, needed, types):
            continue
        if term.call.is_declared:
            return f"the evidence gives {term} no value where it is needed"
        return f"{term} is never a constant of the type {term.type}; declare the type's range"
    return None


def _premises(formula: Formula, atoms: AtomTable) -> guards.Guards:
    """The guards on evidence that have no term to work out."""
    predicates = atoms.program.predicates

    def is_plain_evidence(atom: logic.Atom) -> bool:
        if guards.is_condition(atom) or atom.predicate in atoms.variables:
            return False
        return not predicates[atom.predicate].is_function and all(map(logic.is_plain, atom.terms))

    needed = having(formula, False, predicates, frozenset())
    if not formula.hard:
        needed = guards.both(needed, guards.guards(formula.body, True))
    return guards.either(tuple(filter(is_plain_evidence, guard)) for guard in needed)


def _has_rows(atoms: AtomTable, needed: guards.Guards, types: Mapping[str, str]) -> bool:
    """A sample that missed counts as rows, so that no cause is given in error."""
    return next(joins.join(atoms, needed, types, sample=True), None) is not None
