"""Events and times against gold ones, with TempEval-3's relaxed matching: any overlap counts."""

from collections.abc import Iterator, Sequence

from temporal import Document, Event, Timex
from temporal.links.evaluation import Quality


def matched(gold: Sequence[Event | Timex], predicted: Sequence[Event | Timex]) -> Iterator[tuple]:
    """Overlapping mentions, each in one pair at most."""
    free = [mention for mention in predicted if mention.start < mention.end]
    for expected in gold:
        if found := next(
            (m for m in free if m.start < expected.end and expected.start < m.end), None
        ):
            free.remove(found)
            yield expected, found


def gold_ids(gold: Document, found: Document) -> dict[str, str]:
    """For each of our mentions that matches a gold one, the id of that."""
    pairs = [*matched(gold.events, found.events), *matched(gold.times, found.times)]
    return {ours.id: theirs.id for theirs, ours in pairs} | {found.date_id: gold.date_id}


def quality(
    gold: Sequence[Document], predicted: Sequence[Document], kind: str, attribute: str = ""
) -> Quality:
    """Of the "events" or the "times". With an attribute, a match counts only if that agrees too."""
    correct = found = expected = 0
    for one, other in zip(gold, predicted, strict=True):
        mentions = [mention for mention in getattr(one, kind) if mention.start < mention.end]
        pairs = matched(mentions, getattr(other, kind))
        correct += sum(
            not attribute or getattr(a, attribute) == getattr(b, attribute) for a, b in pairs
        )
        found, expected = found + len(getattr(other, kind)), expected + len(mentions)
    return Quality.of(correct, found, expected)
