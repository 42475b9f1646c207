"""The tree along which events share their dates. It is the outline's, with two changes."""

from temporal.dating.anchors.setting import Setting
from temporal.dating.outline import Hinge, Outline

RETOLD, HEADLINE = "RETOLD", "HEADLINE"
_OPENING = 3  # sentences after the headline


def hinges_of(setting: Setting) -> list[Hinge | None]:
    """An offset parts two events, so in "two days after the storm" the storm hangs on nothing."""
    outline = setting.outline
    hinges = _with_headline_hung(outline)
    for other in {phrase.other for phrase in setting.phrases}:
        for event in (outline.event_at[token] for token in other if token in outline.event_at):
            hinge = hinges[event]
            if hinge and outline.heads[hinge.event] not in other:
                hinges[event] = None
    return hinges


def _with_headline_hung(outline: Outline) -> list[Hinge | None]:
    """A headline tells what the first sentences tell again, so its events hang on theirs."""
    hinges = list(outline.hinges)
    sentences = [outline.analysis.tokens.sentence_of[token] for token in outline.heads]
    headline = range(sentences.count(0))
    if not headline or len(headline) == len(hinges) or not outline.is_heading(0):
        return hinges
    root = next(
        event
        for event, hinge in enumerate(hinges)
        if event not in headline and hinge and hinge.event in headline
    )
    hinges[root] = None
    opening = [event for event, sentence in enumerate(sentences) if 0 < sentence <= _OPENING]
    retellings = {outline.stems[event]: event for event in reversed(opening)}
    for event in headline:
        if outline.stems[event] in retellings:
            hinges[event] = Hinge(retellings[outline.stems[event]], RETOLD)
        elif hinges[event] is None:
            hinges[event] = Hinge(root, HEADLINE)
    return hinges
