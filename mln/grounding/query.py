"""Which predicates are hidden, and which others are open."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mln.grounding.variables import atom_table
from mln.language.evidence import Evidence, check_world
from mln.language.program import Program
from mln.network.atoms import AtomTable
from mln.network.batch import Batch
from mln.support.deadline import log
from mln.support.errors import Error

Query = str | Iterable[str] | None


class Task(NamedTuple):
    """What is to be decided in a world. The worlds of a batch have the same."""

    hidden: tuple[str, ...]
    opened: frozenset[str]  # by the evidence's own `open`
    silent: tuple[str, ...]  # as in Alchemy, those of which nothing is said are open too

    @classmethod
    def of(cls, program: Program, evidence: Evidence, query: Query) -> "Task":
        check_world(evidence)
        hidden = hidden_predicates(program, query, [evidence])
        unmentioned = () if program.closed_world else without_evidence(program, [evidence])
        decided = evidence.open.union(hidden)
        silent = [name for name in unmentioned if name not in decided and name in program.used]
        return cls(hidden, evidence.open, tuple(silent))

    @property
    def open(self) -> frozenset[str]:
        return self.opened.union(self.silent)

    def warning(self, atoms: AtomTable) -> str | None:
        names = ",".join(name for name in self.silent if len(atoms.variables[name]))
        if not names:
            return None
        return f"open for want of evidence: {names} (--closed or * would make it false)"


def atoms_to_infer(program: Program, evidence: Evidence, query: Query) -> AtomTable:
    task = Task.of(program, evidence, query)
    atoms = atom_table(Batch(program, [evidence.as_it_stands()]), task.hidden, task.open)
    if warning := task.warning(atoms):
        log.warning("%s", warning)
    return atoms


def hidden_predicates(
    program: Program, query: Query, worlds: Sequence[Evidence], *, training: bool = False
) -> tuple[str, ...]:
    """The query's predicates in the order of their declarations, or the default if it is None."""
    if query is None:
        names = default_query(program, *worlds, training=training)
    elif isinstance(query, str):
        names = query.replace(",", " ").split()
    else:
        names = list(query)
    if not names:
        raise Error("no predicate is hidden: name the query with -q")
    for predicate in map(program.predicate, names):
        if predicate.name not in program.decidable:
            reason = "holds values or candidates"
        elif predicate.closed and not program.learned:
            reason = "is marked *"
        else:
            continue
        raise Error(f"{predicate.name} cannot be in the query: it {reason}, so it is evidence")
    return tuple(name for name in program.predicates if name in names)


def default_query(program: Program, *worlds: Evidence, training: bool = False) -> list[str]:
    """The predicates with candidates; else those not marked `*`, if any is; else a guess.

    The guess is those with a `!` argument and those with no evidence. Training worlds have evidence
    on everything, so there it is those with a `!` argument, or else all.
    """
    predicates = program.predicates
    eligible = _eligible(program)
    if scoped := [name for name in eligible if predicates[name].scope]:
        return scoped
    if any(predicate.closed for predicate in predicates.values()):
        return eligible
    labelled = [name for name in eligible if predicates[name].label is not None]
    if training:
        return labelled or eligible
    return list(dict.fromkeys(labelled + without_evidence(program, worlds)))


def without_evidence(program: Program, worlds: Sequence[Evidence]) -> list[str]:
    """The predicates that could be hidden, and of which no world says anything."""
    mentioned = set[str]().union(*(world.facts for world in worlds))
    return [name for name in _eligible(program) if name not in mentioned]


def _eligible(program: Program) -> list[str]:
    return [name for name in program.decidable if not program.predicates[name].closed]
