"""Which predicates are hidden, and which others are open."""

from collections.abc import Iterable, Sequence

from mln.language.evidence import Evidence, check_worlds
from mln.language.program import Program
from mln.network.atoms import AtomTable
from mln.support.deadline import log
from mln.support.errors import Error

Query = str | Iterable[str] | None


def hidden_predicates(
    program: Program, query: Query, worlds: Sequence[Evidence], *, training: bool = False
) -> tuple[str, ...]:
    """The query's predicates in the order of their declarations, or the default if it is None."""
    check_worlds(worlds)
    if query is None:
        names = default_query(program, *worlds, training=training)
    else:
        names = query.replace(",", " ").split() if isinstance(query, str) else list(query)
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


def atoms_to_infer(program: Program, evidence: Evidence, query: Query) -> AtomTable:
    """As in Alchemy, a predicate of which nothing is said is open, even outside the query."""
    hidden = hidden_predicates(program, query, [evidence])
    silent = [] if program.closed_world else without_evidence(program, [evidence])
    decided = {*hidden, *evidence.open}
    opened = [name for name in silent if name not in decided and name in program.used]
    if opened:
        evidence = evidence.copy()
        evidence.open.update(opened)
    atoms = AtomTable(program, evidence, hidden)
    if names := ",".join(name for name in opened if atoms.open[name]):
        log.warning("open for want of evidence: %s (--closed or * would make it false)", names)
    return atoms


def without_evidence(program: Program, worlds: Sequence[Evidence]) -> list[str]:
    """The predicates that could be hidden, and of which no world says anything."""
    return [name for name in _eligible(program) if not any(name in w.facts for w in worlds)]


def _eligible(program: Program) -> list[str]:
    return [name for name in program.decidable if not program.predicates[name].closed]


def default_query(program: Program, *worlds: Evidence, training: bool = False) -> list[str]:
    """The predicates with candidates; else those not marked `*`, if any is; else a guess.

    The guess is those with a `!` argument and those with no evidence. Training worlds have evidence
    on everything, so there it is those with a `!` argument, or else all.
    """
    predicates, eligible = program.predicates, _eligible(program)
    if scoped := [name for name in eligible if predicates[name].scope]:
        return scoped
    if any(predicate.closed for predicate in predicates.values()):
        return eligible
    labelled = [name for name in eligible if predicates[name].label is not None]
    if training:
        return labelled or eligible
    return list(dict.fromkeys(labelled + without_evidence(program, worlds)))
