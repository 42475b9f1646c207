"""Warnings of what training cannot use: formulas that it never met, and labels that it lacks."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence

import mln
from temporal.algebra import relations
from temporal.document import Document
from temporal.links.formulas import own_files

log = logging.getLogger("temporal")


def warn_of_lost_labels(documents: Sequence[Document], labels: tuple[str, ...]) -> None:
    """Those of which these labels can say nothing, as TimeBank-Dense's cannot of OVERLAP."""
    given = Counter(link.relation for one in documents for link in one.links if link.relation)
    lost = [
        label
        for label in given
        if label != relations.VAGUE and relations.coarsen(label, labels) == relations.VAGUE
    ]
    if lost:
        log.warning(
            "these formulas have no label like %s, so %d of the %d links are read as VAGUE",
            " or ".join(sorted(lost)),
            sum(given[label] for label in lost),
            given.total(),
        )


def warn_of_idle_formulas(learned: mln.Program, worlds: Sequence[mln.Evidence]) -> None:
    """The shipped files have formulas for a parser and an encoder, which are meant to lie idle."""
    own = own_files(learned)
    for formula in learned.idle:
        if formula.at.file in own:
            cause = next(_causes(formula, worlds), "its atoms never hold together")
            log.warning("%s: this formula never applies in training: %s", formula.at, cause)


def _causes(formula: mln.Formula, worlds: Sequence[mln.Evidence]) -> Iterator[str]:
    predicates = worlds[0].program.predicates
    for name in sorted(formula.predicates):
        has_facts = any(world.facts.get(name) for world in worlds)
        if not has_facts and not predicates[name].scope:
            yield f"no document has a fact for {name}; facts.mln says if it needs --spacy or scores"
    for name, position, constant in formula.constants:
        seen = {found for world in worlds for found in world.constants(name, position)}
        if constant not in seen and not predicates[name].scope:
            yield f"no fact for {name} has {constant}{mln.support.nearest(constant, seen)}"
