"""The words that a row shows. A whole sentence reads best, so a long one is cut only as needed:

1. between statements that each have a subject: "Waves flooded the cellar | and the keeper left"
2. at a clause after the event's own
3. at the start of its own clause, if that has a subject
4. anywhere
"""

import bisect
import itertools
from functools import cached_property

from temporal.chronology import vocabulary
from temporal.chronology.statements import Statements
from temporal.document import Span
from temporal.languages.english import lexicon
from temporal.languages.english.clauses import Form

# In characters
_SHORT = 80  # a sentence that is never cut
_LONG = 180  # a piece that loses clauses
_REACH = 160  # the most that is shown to each side of the event

_DEEPEST_QUOTATION = 20
_STRONG_JOINTS = frozenset({"and", "but", "so", "yet", ";"})
_LOOSE_ENDS = frozenset({",", ";", ":", "--", "—", "–", "-", "("})


class Excerpts:
    def __init__(self, statements: Statements) -> None:
        self._statements = statements
        self._outline = statements.outline
        self._tokens = self._outline.analysis.tokens

    def sentence(self, event: int) -> Span:
        return self._span(self._whole(self._outline.heads[event]))

    def excerpt(self, event: int) -> Span:
        head = self._outline.heads[event]
        tokens = self._whole(head)
        if self._length(tokens) > _SHORT:
            tokens = self._between_joints(tokens, head)
        if self._length(tokens) > _LONG:
            tokens = self._without_later_clauses(tokens, event)
        if self._length(tokens) > _LONG:
            tokens = self._from_its_subject(tokens, event)
        mention = self._outline.events[event]
        start, end = self._span(self._within_reach(tokens, head))
        return min(start, mention.start), max(end, mention.end)

    def _whole(self, head: int) -> range:
        """Its sentence, without the marks of quoted mail."""
        tokens = self._tokens.sentence_at(head)
        first = self._outline.words[tokens.start : min(tokens.start + _DEEPEST_QUOTATION, head)]
        marks = itertools.takewhile(lambda word: word.startswith(">"), first)
        return tokens[len(list(marks)) :]

    def _between_joints(self, sentence: range, head: int) -> range:
        place = bisect.bisect_left(self._joints, head)
        before = self._joints[max(place - 1, 0) : place]
        after = self._joints[place : place + 1]
        start = max([sentence.start, *(joint + 1 for joint in before)])
        return self._tidy(range(start, min([sentence.stop, *after])), head)

    @cached_property
    def _joints(self) -> list[int]:
        """The tokens that part two statements of which neither needs the other."""
        return [
            clause.start
            for number, clause in enumerate(self._outline.clauses)
            if clause.opener in _STRONG_JOINTS and self._stands_alone(number)
        ]

    def _stands_alone(self, number: int) -> bool:
        outline = self._outline
        start, _, _, opener, parent = outline.clauses[number]
        is_set_off = opener == ";" or outline.words[start - 1] in (",", ";")
        if not is_set_off or parent is None or parent > number or outline.enclosures[start]:
            return False
        has_a_list = opener == "and" and "," in outline.words[max(start - 4, 0) : start - 1]
        above = outline.clauses[self._statements.of_clause[parent]]
        is_at_the_top = above.parent is None or above.opener in _STRONG_JOINTS
        return is_at_the_top and not has_a_list and self._statements.has_subject(number)

    def _without_later_clauses(self, tokens: range, event: int) -> range:
        """It keeps as many as fit."""
        head = self._outline.heads[event]
        stops: list[int] = []
        for number in range(self._statements.clause(event) + 1, len(self._outline.clauses)):
            start = self._outline.clauses[number].start
            is_too_long = self._length(range(tokens.start, start)) > _LONG
            if start >= tokens.stop or (is_too_long and stops) or start - head > _REACH:
                break
            if self._can_be_dropped(number):
                stops.append(start)
        return self._tidy(range(tokens.start, stops[-1]), head) if stops else tokens

    def _can_be_dropped(self, number: int) -> bool:
        """An aside can, but not what is said or intended."""
        start, _, form, opener, _ = self._outline.clauses[number]
        if opener in vocabulary.CONDITIONS:
            return False
        is_set_off = not _LOOSE_ENDS.isdisjoint(self._outline.words[start - 1 : start + 1])
        is_a_sequel = form is Form.FINITE and opener in lexicon.COORDINATORS
        return is_set_off or (is_a_sequel and not self._statements.has_subject(number))

    def _from_its_subject(self, tokens: range, event: int) -> range:
        number = self._statements.of_event(event)
        clause = self._outline.clauses[number]
        head = self._outline.heads[event]
        is_marked = clause.opener in lexicon.SUBORDINATORS | lexicon.COORDINATORS
        if (
            is_marked
            and tokens.start < clause.start < head
            and self._statements.has_subject(number)
        ):
            return range(clause.start, tokens.stop)
        return tokens

    def _within_reach(self, tokens: range, head: int) -> range:
        offsets = self._tokens.offsets
        start, end = offsets[head]
        first = bisect.bisect_left(offsets, (start - _REACH, 0), tokens.start, head)
        stop = bisect.bisect(offsets, end + _REACH, head + 1, tokens.stop, key=lambda one: one[1])
        return range(first, stop)

    def _tidy(self, tokens: range, head: int) -> range:
        """Without a comma or the like at its end."""
        while tokens[-1] > head and self._outline.words[tokens[-1]] in _LOOSE_ENDS:
            tokens = tokens[:-1]
        return tokens

    def _length(self, tokens: range) -> int:
        start, end = self._span(tokens)
        return end - start

    def _span(self, tokens: range) -> Span:
        return self._tokens.offsets[tokens[0]][0], self._tokens.offsets[tokens[-1]][1]
