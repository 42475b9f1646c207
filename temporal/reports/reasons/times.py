"""What a time's value leans on: 'two days later' comes "after 'November 14, 2012'"."""

from temporal.chronology import time_in_words
from temporal.document import CORRECTED, Timex
from temporal.reports.reasons.landmarks import Landmarks
from temporal.reports.reasons.wording import Wording, named, worded


def time_reason(landmarks: Landmarks, time: Timex) -> Wording:
    name = named(landmarks.document, time.id)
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
    own = landmarks.stretch(time)
    other = landmarks.stretch(anchor)
    way = "going by"
    if anchor.id != document.date_id:
        if other.end <= own.start:
            way = "after"
        elif own.end <= other.start:
            way = "before"
    return worded(", {} {}", way, named(document, anchor.id))
