"""Two corrected events that one sentence puts in another order, or another distance apart.

    "She left before he arrived."               left: 2021, arrived: 2020
    "The roof fell two days after the storm."   storm: 1 May 2020, fell: 10 May 2020

Only the text's own words make a clash. A correction simply overrides what a model guessed.
"""

from collections.abc import Iterator, Mapping

from temporal.algebra.dates import FAR_FUTURE, FAR_PAST
from temporal.corrections.table import Correction, fault, refuse
from temporal.dating.anchors.phrases import OFFSET, Phrase
from temporal.dating.anchors.setting import Setting
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.dating.outline import Outline
from temporal.document import Timex
from temporal.languages.english import lexicon


def check_order(outline: Outline, corrections: Mapping[str, Correction]) -> None:
    """The outline's document has the limits of these events."""
    refuse(list(_faults(outline, corrections)))


def _faults(outline: Outline, corrections: Mapping[str, Correction]) -> Iterator[str]:
    document = outline.analysis.document
    corrected_at = {
        token: event.id
        for token, event in zip(outline.heads, outline.events, strict=True)
        if event.id in corrections and event.polarity != "NEG"
    }
    for phrase in Setting(outline).phrases:
        verb = outline.clauses[phrase.host(outline)].verb
        token = next((token for token in phrase.other if token in corrected_at), None)
        if phrase.is_the_others or token is None or verb not in corrected_at:
            continue
        is_in_the_phrase = outline.clause_of[token] == outline.clause_of[phrase.other.start]
        if verb in phrase.other or not is_in_the_phrase:
            continue
        other = corrected_at[token]
        event = corrected_at[verb]
        if not _allowed(phrase, other, outline).meets(Stretch.of(document.limits[event])):
            words = " ".join(outline.words[phrase.tokens.start : phrase.other.start + 1])
            cause = f"they cannot both hold, since the text says {words!r}"
            yield fault([corrections[other], corrections[event]], cause)


def _allowed(phrase: Phrase, other: str, outline: Outline) -> Stretch:
    """Where the phrase puts its clause's verb, if it does so by the other event."""
    document = outline.analysis.document
    time = document.mentions[phrase.time]
    if phrase.kind == OFFSET and isinstance(time, Timex) and time.mod is None:
        return phrase.stretch if Stretch.of(document.limits[other]).is_closed else ALWAYS
    bound = lexicon.BOUNDS.get(outline.words[phrase.tokens.start])
    if time.id == other and bound == "before":
        return Stretch(FAR_PAST, phrase.stretch.end)
    if time.id == other and bound == "after":
        return Stretch(phrase.stretch.start, FAR_FUTURE)
    return ALWAYS
