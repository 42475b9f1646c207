"""An event that the user has dated, as the dating model sees it.

It comes with the basis CORRECTED and with its limits. It becomes a phrase at its own token, as if
the text gave that date there, and that phrase is its only option. Its neighbours then follow it as
they follow any stated date. The phrase's `time` is the event's own id.
"""

from collections.abc import Sequence

from temporal.algebra.dates import DAY
from temporal.dating.anchors.phrases import PLAIN, Phrase
from temporal.dating.anchors.roles import Option, Options
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.dating.outline import Outline
from temporal.document import CORRECTED


def with_corrections(outline: Outline, phrases: Sequence[Phrase]) -> list[Phrase]:
    """In the text's order."""
    added = []
    for event, token in zip(outline.events, outline.heads, strict=True):
        if event.basis != CORRECTED:
            continue
        stretch = Stretch.of(outline.analysis.document.limits[event.id])
        preposition = "on" if stretch.length <= DAY else "in"
        if stretch != ALWAYS:
            added.append(Phrase(range(token, token + 1), stretch, event.id, PLAIN, preposition))
    return sorted([*phrases, *added], key=lambda phrase: phrase.tokens.start)


def corrected_options(event_id: str, phrases: Sequence[Phrase], at_its_token: range) -> Options:
    for number in at_its_token:
        if phrases[number].time == event_id and phrases[number].kind == PLAIN:
            return {"OWN1": Option(*phrases[number].stretch, number)}
    return {"NONE": Option(*ALWAYS)}
