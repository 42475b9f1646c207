"""Which hidden atom answers each link.

A model says what it decides by the candidates of its hidden predicates: `for taskC` to `for taskF`
take TempEval-2's four kinds of link, and `for pair` takes any link that those leave.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import mln
from temporal.algebra import relations
from temporal.document import Document, Event, Link

SCOPES = ("taskC", "taskD", "taskE", "taskF", "pair")


class Question(NamedTuple):
    """The relation of `source` to `target`, which is the label of one hidden variable."""

    predicate: str
    key: tuple[str, ...]
    source: str
    target: str

    def atom(self, label: str) -> mln.GroundAtom:
        return mln.GroundAtom(self.predicate, (*self.key, label))

    def oriented(self, link: Link, label: str) -> str:
        """A label of the link as one of the question, or the other way round."""
        return label if link.source == self.source else relations.converse(label)


def label_sets(program: mln.Program) -> dict[str, tuple[str, ...]]:
    """The labels of each hidden predicate, once it is clear that they can answer links."""
    hidden = [predicate for predicate in program.predicates.values() if predicate.scope]
    if not hidden:
        raise mln.Error(
            f"these formulas decide no links: declare a predicate for one of {', '.join(SCOPES)}"
        )
    for predicate in hidden:
        if predicate.scope not in SCOPES or sum(p.scope == predicate.scope for p in hidden) > 1:
            raise mln.Error(
                f"{predicate} must be the only predicate for one of {', '.join(SCOPES)}"
            )
        if (
            predicate.label != len(predicate.types) - 1
            or predicate.types[-1] not in program.domains
        ):
            raise mln.Error(f"the last argument of {predicate} must be a declared type, marked !")
        for label in program.domains[predicate.types[-1]]:
            if label not in relations.MEANINGS:
                raise mln.Error(
                    f"unknown relation {label} in {predicate}"
                    + mln.support.nearest(label, relations.MEANINGS)
                )
    return {predicate.name: program.domains[predicate.types[-1]] for predicate in hidden}


def questions(
    document: Document, predicates: Mapping[str, str], same_sentence: Callable[[str, str], bool]
) -> list[Question | None]:
    """Each link's question or None, given the hidden predicate for each scope.

    A `pair` is asked in one fixed order (events as in the text, then times, then the date), so
    that a formula over three pairs meets each triangle once.
    """
    mentions = document.mentions

    def rank(name: str) -> tuple[bool, bool, int, str]:
        return (
            name == document.date_id,
            not isinstance(mentions[name], Event),
            mentions[name].start,
            name,
        )

    def question(link: Link) -> Question | None:
        kind, ends = document.kind(link), (link.source, link.target)
        task = {"E-T": "C", "E-D": "D", "T-T": None}.get(kind, link.task)
        if kind == "E-E" and task not in ("E", "F"):
            task = "F" if same_sentence(*ends) else "E"
        scope = f"task{task}" if f"task{task}" in predicates else "pair"
        if scope not in predicates or link.source == link.target:
            return None
        source, target = ends if scope in ("taskE", "taskF") else sorted(ends, key=rank)
        return Question(
            predicates[scope], (source,) if scope == "taskD" else (source, target), source, target
        )

    return [question(link) for link in document.links]
