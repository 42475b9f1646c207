"""All the links of a batch of dated texts.

1. The order model weighs the labels of each near pair.
2. The dates settle some pairs, and the order model is sure of others. If the user names a pair
   model, it votes on the rest.
3. Each pair that is worth a link gets its likeliest label, if that is likely enough.
4. The least likely link of each contradiction becomes VAGUE. The dates never yield.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

import mln
from temporal.algebra import relations
from temporal.consistency.order import KnownOrder
from temporal.dating.order import calendar
from temporal.dating.order.choosing import Choice, withdrawn
from temporal.dating.order.facts import NearPairs
from temporal.dating.order.model import LABELS, OrderModel, shipped_order_model
from temporal.dating.order.wording import in_words
from temporal.dating.outline import Outline
from temporal.dating.timeline import Reasons, Timeline
from temporal.document import CORRECTED, NO_LIMITS, STATED, Document, Link
from temporal.facts import Analysis, Pairs
from temporal.links.cuts import CycleFinder
from temporal.links.decoding import Decoding
from temporal.links.model import Model

_VAGUE = LABELS.index(relations.VAGUE)


def link_all(
    dated: Sequence[Document],
    outlines: Sequence[Outline],
    pair_model: Model | None,
    *,
    reasons: bool = False,
    order_model: OrderModel | None = None,
) -> Iterator[Timeline | mln.Error]:
    """A timeline for each document. With `reasons`, it keeps the formulas behind each guess."""
    order_model = order_model or shipped_order_model()
    analyses = [outline.analysis for outline in outlines]
    texts = list(map(NearPairs, outlines))
    probabilities = order_model.weigh(texts)
    choices = list(map(Choice, dated, [text.ends for text in texts], probabilities))
    outcomes = _votes(pair_model, analyses, choices) if pair_model else [None] * len(choices)
    for analysis, text, choice, votes in zip(analyses, texts, choices, outcomes, strict=True):
        if isinstance(votes, mln.Error):
            yield votes
            continue
        if votes:
            choice.count_votes(votes.document.links)
        settled = [*_settled_links(choice), *calendar.between_times(analysis)]
        guesses = _without_contradictions(replace(choice.document, links=settled), choice)
        document = replace(choice.document, links=[*settled, *guesses])
        formulas = _reasons(order_model, text, choice, guesses, votes) if reasons else {}
        yield Timeline(document, formulas)


def _votes(
    pair_model: Model, analyses: Sequence[Analysis], choices: Sequence[Choice]
) -> Iterator[Decoding | mln.Error | None]:
    """The pair model's labels for each text's open pairs, or None if it has none."""
    ballots = [choice.open_pairs() for choice in choices]
    asked = [analysis for analysis, ballot in zip(analyses, ballots, strict=True) if ballot]
    documents = (
        replace(analysis.document, links=ballot)
        for analysis, ballot in zip(asked, filter(None, ballots), strict=True)
    )
    decodings = pair_model.decode_all(documents, analyses=asked, allow_contradictions=True)
    for ballot in ballots:
        try:
            yield next(decodings) if ballot else None
        except mln.Error as error:
            yield error


def _settled_links(choice: Choice) -> list[Link]:
    """Those of the dates. One that says more than its event's limits do is always kept."""
    document = choice.document
    worthwhile = choice.settled_links().values()
    needed = [link for link in document.links if _is_needed(link, document)]
    return list(dict.fromkeys([*needed, *worthwhile]))


def _is_needed(link: Link, document: Document) -> bool:
    event = document.events[document.numbers[link.source]]
    is_stated = event.basis in (STATED, CORRECTED) and link.target == event.anchor
    return is_stated or document.limits.get(link.source, NO_LIMITS) == NO_LIMITS


def _without_contradictions(settled: Document, choice: Choice) -> list[Link]:
    """The guessed links, of which the least likely on each cycle is made VAGUE."""
    guesses = choice.guessed_links()
    links = list(guesses.values())
    if all(link.relation == relations.VAGUE for link in links):
        return links
    pairs = Pairs(settled, *choice.ends[list(guesses)].T)
    finder = CycleFinder(KnownOrder.of(settled), pairs, LABELS)
    answers = np.array([LABELS.index(link.relation or "") for link in links], np.int64)
    while cuts := finder.cuts(answers):
        for cut in cuts:
            guilty = sorted(number for number, _ in cut)
            if all(answers[number] != _VAGUE for number in guilty):
                weakest = min(guilty, key=lambda number: links[number].confidence or 0.0)
                answers[weakest] = _VAGUE
                links[weakest] = withdrawn(links[weakest])
    return links


def _reasons(
    order_model: OrderModel,
    text: NearPairs,
    choice: Choice,
    guesses: Sequence[Link],
    votes: Decoding | None,
) -> Reasons:
    """The order model's, and then the pair model's if it voted for the same label."""
    by_ends = {(link.source, link.target): link for link in guesses}
    links = {pair: by_ends[ends] for pair, ends in enumerate(choice.names) if ends in by_ends}
    labels = {
        n: str(link.relation) for n, link in links.items() if link.relation != relations.VAGUE
    }
    for_votes = votes.reasons() if votes else {}
    found = {}
    for pair, own in order_model.reasons(text, labels).items():
        ends = choice.names[pair]
        found[ends] = _worded(own, order_model.program, choice.document, ends)
        if votes and links[pair] in for_votes:
            found[ends] += _worded(
                for_votes[links[pair]], votes.network.program, choice.document, ends
            )
    return found


def _worded(
    reasons: Sequence[mln.Reason], program: mln.Program, document: Document, ends: tuple[str, str]
) -> list[tuple[float, str]]:
    return [(one.weight, in_words(one.formula, program, document, ends)) for one in reasons]
