"""The near pairs of many texts as the engine's evidence."""

from collections.abc import Sequence

import numpy as np

import mln
from temporal.dating.order.facts import EventFacts, NearPairs, PairFacts, TimeFacts
from temporal.support.arrays import Ints
from temporal.support.fields import add_fields

_EVENT, _TIME, _DATE = range(3)  # what a pair's second mention is


class World:
    """Events, times and pairs are each numbered through all the texts.

    The engine's events and times start at 1, so that in one text's reasons the event 3 is e3.
    """

    def __init__(self, texts: Sequence[NearPairs]) -> None:
        self._events = [facts for text in texts for facts in text.events]
        self._signals = [signals for text in texts for signals in text.signals]
        self._times = [facts for text in texts for facts in text.times]
        self._pairs = [facts for text in texts for facts in text.pairs]
        tables = [np.zeros((0, 3), np.int64)]
        events = times = 0
        for text in texts:
            tables.append(_renumbered(text, events, times))
            events += len(text.events)
            times += len(text.times)
        self._table = np.concatenate(tables)

    def __len__(self) -> int:
        return len(self._pairs)

    def evidence(self, program: mln.Program, chosen: Ints) -> mln.Evidence:
        """A world of these pairs alone, which are numbered from 0 there."""
        kind, first, second = self._table[chosen].T
        pairs = np.arange(len(chosen))
        rows = np.column_stack([pairs, first + 1, second + 1])
        evidence = mln.Evidence(program)
        evidence.add("near", pairs)
        evidence.add("events", rows[kind == _EVENT])
        evidence.add("eventTime", rows[kind == _TIME])
        evidence.add("eventDate", rows[kind == _DATE, :2])
        evidence.add("corpus", [])

        events = np.union1d(first, second[kind == _EVENT])
        times = np.unique(second[kind == _TIME])
        add_fields(evidence, PairFacts._fields, pairs, [self._pairs[n] for n in chosen.tolist()])
        add_fields(
            evidence, EventFacts._fields, events + 1, [self._events[n] for n in events.tolist()]
        )
        add_fields(evidence, TimeFacts._fields, times + 1, [self._times[n] for n in times.tolist()])
        evidence.add("signal", [(n + 1, one) for n in events.tolist() for one in self._signals[n]])
        return evidence


def _renumbered(text: NearPairs, events: int, times: int) -> Ints:
    """A row for each pair: its kind and its mentions, after so many earlier events and times."""
    first, second = text.ends.T
    own_events = len(text.events)
    kind = np.searchsorted([own_events, own_events + len(text.times)], second, side="right")
    second = np.where(kind == _EVENT, second + events, second - own_events + times)
    return np.column_stack([kind, first + events, second])
