"""Other readings of a program: Alchemy's split weights, and open or closed predicates."""

from collections.abc import Iterable, Sequence

from mln.grounding.query import hidden_predicates, without_evidence
from mln.language import clauses
from mln.language.evidence import Evidence
from mln.language.program import Program
from mln.network.atoms import AtomTable


def split_weights(program: Program, *worlds: Evidence) -> Program:
    """The program in which each written weight is divided among its formula's clauses."""
    tables = [AtomTable(program, world, ()) for world in worlds or [Evidence(program)]]

    def constants(type_name: str) -> Sequence[str]:
        names = (table.names[table.domain(type_name).rows[:, 0]] for table in tables)
        return list(dict.fromkeys(name for some in names for name in some))

    return clauses.split(program, constants)


def open_world(evidence: Evidence, predicates: Iterable[str] | None = None) -> Evidence:
    """The evidence in which these predicates' unlisted atoms are unknown, not false.

    By default they are the predicates that have no evidence at all.
    """
    program, opened = evidence.program, evidence.copy()
    names = without_evidence(program, [evidence]) if predicates is None else list(predicates)
    opened.open |= set(hidden_predicates(program, names, [evidence]) if names else ())
    return opened
