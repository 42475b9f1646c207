"""A text cut at its mentions, for the formats that mark them up."""

from collections.abc import Iterator

from temporal.document import Document, Mention


def segments(document: Document) -> Iterator[tuple[str, Mention | None]]:
    """The text in pieces: mentions, and what lies between. Of two that overlap, the first."""
    done = 0
    for mention in sorted(document.marked, key=lambda mention: mention.start):
        if done <= mention.start < mention.end:
            yield document.text[done : mention.start], None
            yield document.text[mention.start : mention.end], mention
            done = mention.end
    yield document.text[done:], None
