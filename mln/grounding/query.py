"""Which predicates are hidden."""

from collections.abc import Iterable, Sequence

from mln.errors import Error
from mln.evidence import Evidence
from mln.language.program import Program

Query = str | Iterable[str] | None


def hidden_predicates(
    program: Program, query: Query, worlds: Sequence[Evidence], *, training: bool = False
) -> tuple[str, ...]:
    """The query's predicates in the order of their declarations, or the default if it is None."""
    if query is None:
        names = default_query(program, *worlds, training=training)
    else:
        names = query.replace(",", " ").split() if isinstance(query, str) else list(query)
    if not names:
        raise Error("no predicate is hidden: name the query with -q")
    scopes = {predicate.scope for predicate in program.predicates.values()}
    for predicate in map(program.predicate, names):
        if predicate.closed or predicate.valued or predicate.name in scopes:
            reason = "is marked *" if predicate.closed else "holds values or candidates"
            raise Error(f"{predicate.name} cannot be in the query: it {reason}, so it is evidence")
    return tuple(name for name in program.predicates if name in names)


def without_evidence(program: Program, worlds: Sequence[Evidence]) -> list[str]:
    """The predicates that could be hidden, and of which no world says anything."""
    return [name for name in _eligible(program) if not any(name in w.facts for w in worlds)]


def _eligible(program: Program) -> list[str]:
    predicates = program.predicates.values()
    scopes = {predicate.scope for predicate in predicates}
    return [p.name for p in predicates if not (p.closed or p.valued or p.name in scopes)]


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
