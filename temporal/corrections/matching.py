"""The event or the time that each correction is about.

A row's offsets decide, since ids change with the model. Without them its id does, and else its
words. Whichever it is, the row's words must still be there. An edit to the text moves offsets and
ids, so the only such words in the row's own sentence come before both.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import mln
from temporal.corrections.table import Correction, as_cell, fault, refuse
from temporal.corrections.wording import LENGTH, NO_DATE
from temporal.dating.timeline import Timeline
from temporal.document import Document, Event, Mention, Timex


def matched(corrections: Iterable[Correction], document: Document) -> dict[str, Correction]:
    """By the id of what they correct."""
    finder = _Finder(document)
    found: dict[str, list[Correction]] = defaultdict(list)
    faults = []
    for correction in corrections:
        try:
            mention = finder.mention_of(correction)
            _check_kind(correction, mention)
        except mln.Error as error:
            faults.append(fault([correction], str(error)))
        else:
            found[mention.id].append(correction)
    for name, its in found.items():
        if len(set(map(_meaning, its))) > 1:
            faults.append(fault(its, f"they give {document.words(name)!r} different dates"))
    refuse(faults)
    return {name: its[0] for name, its in found.items()}


class _Finder:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._timeline = Timeline(document)
        self._by_sentence: dict[str, dict[str, list[Mention]]] = {}  # for the words asked about
        self._by_id = {mention.id: mention for mention in document.marked}
        self._by_start = {mention.start: mention for mention in document.marked}
        self._by_words: dict[str, list[Mention]] = defaultdict(list)
        for mention in document.marked:
            self._by_words[self._words(mention)].append(mention)

    def mention_of(self, correction: Correction) -> Mention:
        words = correction.words.casefold()
        in_its_sentence = self._in_sentences(words).get(correction.sentence, [])
        if len(in_its_sentence) == 1:
            return in_its_sentence[0]
        if correction.start is not None:
            return self._at_its_offsets(correction, correction.start)
        mention = self._by_id.get(correction.id)
        if mention and words in ("", self._words(mention)):
            return mention
        if not words:
            raise mln.Error(f"the text has no event or time {correction.id}")
        return _the_only(self._by_words.get(words, []), correction.words)

    def _in_sentences(self, words: str) -> dict[str, list[Mention]]:
        if words not in self._by_sentence:
            found = self._by_sentence[words] = defaultdict(list)
            for mention in self._by_words.get(words, []):
                found[as_cell(self._timeline.sentence(mention.id))].append(mention)
        return self._by_sentence[words]

    def _at_its_offsets(self, correction: Correction, start: int) -> Mention:
        mention = self._by_start.get(start)
        if mention and correction.end in (None, mention.end):
            # A spreadsheet rewrites such words as "1 July".
            is_that_time = isinstance(mention, Timex) and mention.id == correction.id
            if is_that_time or correction.words.casefold() in ("", self._words(mention)):
                return mention
        if len(moved := self._in_the_excerpt(correction)) == 1:
            return moved[0]
        what = f"event or time {correction.words!r}" if correction.words else "event or time"
        raise mln.Error(
            f"it no longer matches the text, which has no {what} at offset {start}; "
            "write a new CSV under another name, and copy the correction into that"
        )

    def _in_the_excerpt(self, correction: Correction) -> list[Mention]:
        marked = f"[{correction.words}]"
        if marked not in correction.excerpt:
            return []
        excerpt = correction.excerpt.replace(marked, correction.words).strip("… ")
        sentences = self._in_sentences(correction.words.casefold())
        return [one for sentence, its in sentences.items() if excerpt in sentence for one in its]

    def _words(self, mention: Mention) -> str:
        return as_cell(self._document.words(mention.id)).casefold()


def _the_only(mentions: Sequence[Mention], words: str) -> Mention:
    if not mentions:
        raise mln.Error(f"it no longer matches the text, which has no event or time {words!r}")
    if len(mentions) > 1:
        raise mln.Error(f"the text has {words!r} {len(mentions)} times; give its start or its id")
    return mentions[0]


def _check_kind(correction: Correction, mention: Mention) -> None:
    when = correction.when
    if isinstance(mention, Event) and when.kind == LENGTH:
        raise mln.Error(f"{correction.said!r} is a length of time, and an event needs a date")
    if isinstance(mention, Timex) and not (when.single or when.kind == NO_DATE):
        raise mln.Error(f"a time has one value, so {correction.said!r} can only correct an event")


def _meaning(correction: Correction) -> object:
    when = correction.when
    return when if when.kind == LENGTH else when.stretch(zone=0)
