"""How to ground one formula. A plan depends on the query, not on the facts, so worlds share it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from mln.grounding import guards
from mln.grounding.labels import Lifting, lifting
from mln.language import logic
from mln.language.program import Formula, Predicate, Program
from mln.network.atoms import AtomTable


@dataclass(frozen=True, eq=False)
class Plan:
    guards: guards.Guards  # of the groundings that the evidence may leave open
    types: dict[str, str]  # of the variables that the join binds
    certain: frozenset[logic.Atom]  # evidence that is true in every row of the join
    lifting: Lifting | None
    hidden_atoms: int


Shape = tuple[Program, tuple[str, ...], tuple[tuple[str, int], ...]]


def shape_of(atoms: AtomTable) -> Shape:
    """All that plans need to know of a world: its query, and the sizes of its variables."""
    sizes = tuple(
        (name, int(atoms.sizes[span[0]]) if span else 1) for name, span in atoms.open.items()
    )
    return atoms.program, atoms.hidden, sizes


@lru_cache(maxsize=4096)
def plan(formula: Formula, shape: Shape, *, lift: bool = True) -> Plan:
    program, hidden, sizes = shape[0], shape[1], dict(shape[2])
    lifted = lifting(formula, program.predicates, hidden, sizes) if lift else None
    needed = having(formula, False, program.predicates)
    if not formula.hard:
        needed = guards.both(needed, guards.guards(formula.body, True))
    if lifted:
        needed = guards.either(
            tuple(a for a in guard if a not in lifted.label_of) for guard in needed
        )
    certain = frozenset(
        atom for atom in needed[0] if atom.predicate not in sizes and all(atom in g for g in needed)
    )
    types = {n: t for n, t in formula.types.items() if not lifted or n not in lifted.names}
    hidden_atoms = sum(atom.predicate in sizes for atom in logic.atoms_in(formula.body))
    return Plan(needed, types, certain, lifted, hidden_atoms)


def having(formula: Formula, truth: bool, predicates: Mapping[str, Predicate]) -> guards.Guards:
    """The guards of the groundings that exist, and can have this truth value."""
    needed = guards.both(
        guards.guards(formula.body, truth), guards.candidates(formula.body, predicates)
    )
    return guards.both(needed, ((formula.scale,),)) if formula.scale else needed
