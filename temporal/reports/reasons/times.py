"""What a time's value leans on: 'two days later' comes "after 'November 14, 2012'"."""

import re

from temporal.chronology import time_in_words, vocabulary
from temporal.dating.anchors.phrases import longest_meant
from temporal.document import CORRECTED, Document, Timex
from temporal.reports.reasons.landmarks import Landmarks
from temporal.reports.reasons.wording import COUNTING, Wording, named, worded

_MONTHS = {month.lower()[:length] for month in vocabulary.MONTHS for length in (3, 4, None)}


def time_reason(landmarks: Landmarks, time: Timex) -> Wording:
    name = named(landmarks.document, time.id)
    if time.basis == CORRECTED:
        return worded("The text says {}, corrected to {}.", name, time_in_words(time))
    return worded("{} is {}{}.", name, time_in_words(time), leaning(landmarks, time))


def leaning(landmarks: Landmarks, time: Timex) -> Wording:
    """With the comma before it. Empty for a time that stands alone."""
    document = landmarks.document
    anchor = landmarks.anchor(time)
    if time.basis == CORRECTED:
        return worded(", as corrected")
    if anchor is None:
        return Wording()
    if anchor.id == document.date_id and not document.date:
        return worded(", since the document has no date")
    name = named(document, anchor.id)
    if anchor.id == document.date_id:
        return worded(", going by {}", name)
    words = _words(document, time)
    own = landmarks.stretch(time)
    other = landmarks.stretch(anchor)
    if COUNTING.isdisjoint(words):
        if not _MONTHS.isdisjoint(words):
            return worded(", whose year comes from {}", name)
    elif not own.meets(other):
        return worded(", {} {}", "after" if other.end <= own.start else "before", name)
    if isinstance(anchor, Timex) and time_in_words(anchor) != document.words(anchor.id):
        return worded(", going by {} ({})", name, time_in_words(anchor))
    return worded(", going by {}", name)


def guessed_length(document: Document, time: Timex) -> str | None:
    """The most that such words as "weeks" or "a few days later" are taken to mean."""
    return longest_meant(time, _words(document, time))


def _words(document: Document, time: Timex) -> list[str]:
    return re.findall("[a-z]+", document.words(time.id).lower())
