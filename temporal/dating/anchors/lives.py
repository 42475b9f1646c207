"""A biography's opening, as in "Ann Ames (1901-1987)", dates "she was born" and "she died"."""

from typing import NamedTuple

from temporal.dating.anchors.phrases import RANGE, Phrase
from temporal.dating.anchors.stretches import Stretch
from temporal.dating.outline import Outline
from temporal.languages.english import lexicon

_BEFORE_A_VERB = lexicon.AUXILIARIES | lexicon.ADVERBS | lexicon.CUES
_OPENING = 2  # sentences, of which one may be a title


class Life(NamedTuple):
    names: frozenset[str]  # the surname, and the text's first "he" or "she"
    ends: dict[str, Stretch]  # by the stem of the verb

    def date_of(self, outline: Outline, event: int) -> Stretch | None:
        """That of the birth or the death, if this event is one, and is of the same person."""
        if outline.stems[event] not in self.ends:
            return None
        before = outline.analysis.words_before[outline.events[event].id]
        subject = next((word for word in before if word not in _BEFORE_A_VERB), "")
        return self.ends[outline.stems[event]] if subject in self.names else None


def life_of(outline: Outline, first: Phrase) -> Life | None:
    """`first` is the text's first phrase."""
    analysis = outline.analysis
    tokens = first.tokens
    is_at_the_top = analysis.tokens.sentence_of[tokens.start] < _OPENING
    is_in_brackets = outline.enclosures[tokens.start] == "("
    if not (first.kind == RANGE and first.stretch.is_closed and is_at_the_top and is_in_brackets):
        return None
    times = [time for time in analysis.times if analysis.spans[time.id].start in tokens]
    birth, *_, death = (Stretch.of_time(analysis.document, time) for time in times)
    surname = outline.words[max(outline.words.index("(") - 1, 0)]
    pronoun = next((word for word in outline.words if word in ("he", "she")), surname)
    return Life(frozenset({surname, pronoun}), {"born": birth, "die": death})
