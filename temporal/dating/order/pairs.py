"""The pairs that are near enough for the text to order them, and how each pair is tied.

    After the vote, she said that she had resigned. Shares fell.

    vote, said          Up      by vote: the first hangs on the second
    said, resigned      Down    by resigned
    vote, resigned      Sister
    said, fell          Main to Main
    resigned, fell      Other to Main

An event is also paired with the times near it in its sentence, and with the document's date.
"""

import bisect
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from temporal.dating.outline import Outline

_NEIGHBOURS = 3  # an event is paired with this many after it in its sentence
_FARTHEST = 8  # events apart, for those of which one hangs on the other


class Tie(NamedTuple):
    """Between two events, by their numbers. The first is told first."""

    first: int
    second: int
    kind: str
    child: int | None = None  # if one hangs on the other: the next below the upper one


class Tree:
    """Which event each hangs on within its sentence."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        sentence_of = outline.analysis.tokens.sentence_of
        self.sentence = [sentence_of[token] for token in outline.heads]
        self.parents: list[int | None] = []
        for event, hinge in enumerate(outline.hinges):
            if hinge and self.sentence[hinge.event] == self.sentence[event]:
                self.parents.append(hinge.event)
            else:
                self.parents.append(None)
        by_sentence = itertools.groupby(range(len(self.sentence)), self.sentence.__getitem__)
        self.events_of = {sentence: list(events) for sentence, events in by_sentence}

    def ties(self) -> list[Tie]:
        """In the order of telling, each event with those before it, the nearest first."""
        inside = [tie for events in self.events_of.values() for tie in self._inside(events)]
        return sorted([*inside, *self._across()], key=lambda tie: (tie.second, -tie.first))

    def events_around(self, token: int) -> list[int]:
        """The nearest events of a token's sentence, on each side."""
        events = self.events_of.get(self._outline.analysis.tokens.sentence_of[token], [])
        place = bisect.bisect(events, token, key=self._outline.heads.__getitem__)
        return events[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS]

    def _inside(self, events: Sequence[int]) -> Iterator[Tie]:
        for first in events:
            for second in range(first + 1, min(first + _FARTHEST, events[-1]) + 1):
                tie = self._tie(first, second)
                if tie.child is not None or second - first <= _NEIGHBOURS:
                    yield tie

    def _tie(self, first: int, second: int) -> Tie:
        above_first = self.parents[first]
        above_second = self.parents[second]
        if above_second == first:
            return Tie(first, second, "Down", second)
        if above_first == second:
            return Tie(first, second, "Up", first)
        if above_second is not None and self.parents[above_second] == first:
            return Tie(first, second, "DownTwo", above_second)
        if above_first is not None and self.parents[above_first] == second:
            return Tie(first, second, "UpTwo", above_first)
        return Tie(first, second, "Sister" if above_first == above_second else "Far")

    def _across(self) -> Iterator[Tie]:
        """A sentence's main and last events, with the main and first events of the next."""
        groups = list(self.events_of.values())
        mains = [event for event, parent in enumerate(self.parents) if parent is None]
        for (earlier, main), (later, next_main) in itertools.pairwise(
            zip(groups, mains, strict=True)
        ):
            for first, second in itertools.product({main, earlier[-1]}, {next_main, later[0]}):
                kind = f"{_rank(first, main)} to {_rank(second, next_main)}"
                yield Tie(first, second, kind)


def _rank(event: int, main: int) -> str:
    return "Main" if event == main else "Other"
