"""The time of another mention of the same word: "the storm" echoes "a storm struck on May 3"."""

import bisect
from collections import defaultdict
from collections.abc import Sequence

from temporal.dating.anchors.phrases import Phrase
from temporal.dating.outline import Outline
from temporal.languages.english import lexicon


class Echoes:
    def __init__(self, outline: Outline, phrases: Sequence[Phrase]) -> None:
        self._outline = outline
        in_clause = defaultdict(list)
        for phrase in phrases:
            in_clause[outline.clause_of[phrase.tokens.start]].append(phrase)
        # By stem: the events that have a phrase in their own clause, each with the nearest.
        self._dated: dict[str, list[tuple[int, Phrase]]] = defaultdict(list)
        for event, token in enumerate(outline.heads):
            if near := in_clause.get(outline.clause_of[token]):
                self._dated[self._word(event)].append((event, _nearest(near, token)))

    def of(self, event: int) -> Phrase | None:
        """From the last such mention before this event, or else from the first after it."""
        dated = self._dated.get(self._word(event), [])
        place = bisect.bisect_left(dated, event, key=lambda one: one[0])
        others = [
            phrase for other, phrase in dated[max(place - 1, 0) : place + 2] if other != event
        ]
        return others[0] if others else None

    def _word(self, event: int) -> str:
        stem = self._outline.stems[event]
        return lexicon.SAME_EVENT.get(stem, stem)


def _nearest(phrases: Sequence[Phrase], token: int) -> Phrase:
    place = bisect.bisect(phrases, token, key=lambda phrase: phrase.tokens.start)
    neighbours = phrases[max(place - 1, 0) : place + 1]
    return min(neighbours, key=lambda phrase: abs(phrase.tokens.start - token))
