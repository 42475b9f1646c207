"""Why a link got its label."""

from dataclasses import dataclass, replace

import mln
from temporal.algebra import relations
from temporal.consistency import points
from temporal.consistency.given import Given, describe
from temporal.document import Document, Link, Scores
from temporal.links.model import Model


@dataclass(frozen=True)
class LinkExplanation:
    document: Document  # with all its labels
    link: Link
    given: bool  # it came labelled, and was kept
    reasons: list[mln.Reason]  # for and against the label, as opposed to the runner-up
    runner_up: str | None  # its label in the best labelling in which it has another
    extra_cost: float | None  # of that labelling
    preferred: str | None  # its label by the local formulas alone, if that is another
    ruled_out_by: list[str]  # the links and dates that the preferred label would contradict
    implied_by: list[str]  # links and dates from which the label follows


def explain(
    model: Model, document: Document, source: str, target: str, *, scores: Scores | None = None
) -> LinkExplanation:
    """Label the document, and account for the link between two ids, named in either order."""
    ends = {document.resolve(source), document.resolve(target)}
    number = next(
        (i for i, link in enumerate(document.links) if {link.source, link.target} == ends), None
    )
    if number is None:
        raise mln.Error(f"{document.name} has no link between {source} and {target}")
    decoding = model.decode(document, scores=scores)
    labelled, question = decoding.document, decoding.reading.questions[number]
    link, others = labelled.links[number], [*labelled.links[:number], *labelled.links[number + 1 :]]
    rest = Given.of(replace(labelled, links=others))
    implied_by = _implied_by(rest, link)
    result = LinkExplanation(
        labelled, link, bool(document.links[number].relation), [], None, None, None, [], implied_by
    )
    if (
        result.given
        or question is None
        or question.key not in decoding.local_costs[question.predicate]
    ):
        return result
    label, costs = (
        decoding.answers[question.predicate][question.key],
        decoding.local_costs[question.predicate][question.key],
    )
    found = mln.explain(
        decoding.network,
        question.atom(label),
        constraints=decoding.constraints,
        time_limit=4 * model.patience(document),
    )
    result = replace(result, reasons=found.reasons)
    if found.opposite:
        runner_up = question.oriented(link, found.opposite.labels(question.predicate)[question.key])
        result = replace(
            result, runner_up=runner_up, extra_cost=found.opposite.cost - found.solution.cost
        )
    if costs[favourite := min(costs, key=costs.__getitem__)] < costs[label]:
        rival = replace(link, relation=question.oriented(link, favourite))
        result = replace(
            result,
            preferred=rival.relation,
            ruled_out_by=_contradicted(rest, rival),
        )
    return result


def _implied_by(others: Given, link: Link) -> list[str]:
    label = link.relation or relations.VAGUE
    if label == relations.VAGUE or others.implied(link.source, link.target, [label]) != label:
        return []
    paths = (points.path(others.graph, edge.first, edge.second) for edge in points.edges_of(link))
    return describe(others.document, [edge for path in paths for edge in path])


def _contradicted(others: Given, link: Link) -> list[str]:
    cycles = [
        cycle
        for knot in points.knots(others.edges + points.edges_of(link))
        for cycle in points.cycles(knot)
    ]
    return describe(
        others.document,
        [edge for edge in min(cycles, key=len, default=[]) if edge.cause is not link],
    )
