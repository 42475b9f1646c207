"""Timelines, scores and explanations for people at a terminal."""

import json
import re
from collections.abc import Iterator, Sequence

from temporal.dating.timeline import Timeline
from temporal.document import Document, Event
from temporal.links.explaining import LinkExplanation
from temporal.links.scoring import Score

SCORE_VERSION = 1
_CONTEXT = 30  # characters on each side of an event
_MAX_REASONS = 8
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z]|\Z)|\n\s*\n")


def table(rows: Sequence[Sequence[object]], *, left: int = 1) -> str:
    """Aligned columns: the first few to the left, and the numbers to the right."""
    cells = [
        [f"{cell:.3f}" if isinstance(cell, float) else printable(str(cell)) for cell in row]
        for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = (
        "  ".join(
            c.ljust(w) if i < left else c.rjust(w)
            for i, (c, w) in enumerate(zip(row, widths, strict=True))
        )
        for row in cells
    )
    return "".join(f"{line.rstrip()}\n" for line in lines)


def printable(text: str) -> str:
    """Without the control characters by which a text could steer the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def context(document: Document, event: Event) -> tuple[str, str]:
    """The whole words just before an event and just after it, within its sentence."""
    first, last = max(event.start - _CONTEXT, 0), event.end + _CONTEXT
    before, after = document.text[first : event.start], document.text[event.end : last]
    before = _SENTENCE_END.split(re.sub(r"^\S*", "", before) if first else before)[-1]
    after = _SENTENCE_END.split(
        re.sub(r"\S*\Z", "", after) if last < len(document.text) else after
    )[0]
    return re.sub(r"\s+", " ", before).lstrip(), re.sub(r"\s+", " ", after).rstrip()


def to_table(timeline: Timeline) -> str:
    """The events in an order that time allows, then the times with their values."""
    document, rows = timeline.document, [("when", "event", "in the text")]
    for event in timeline.events:
        before, after = context(document, event)
        words = document.words(event.id)
        rows.append(
            (
                str(timeline.bounds(event.id)) or "?",
                f"{event.id} {words}",
                f"{before}[{words}]{after}",
            )
        )
    times = [
        ("value", "time"),
        *((time.value, f"{time.id} {document.words(time.id)}") for time in document.times),
    ]
    heading = f"{document.name}: {len(document.events)} events, {len(document.times)} times"
    return "\n".join(
        [
            f"{printable(heading)}\n",
            *(table(some, left=3) for some in (rows, times) if len(some) > 1),
        ]
    )


def score_text(score: Score) -> str:
    kinds = [
        (kind, part.accuracy, part.correct, len(part.answers))
        for kind, part in (*score.by_kind.items(), ("all", score))
    ]
    labels = [
        (label, *quality, sum(score.confusion[label].values()))
        for label, quality in score.by_label.items()
    ]
    confusion = [(gold, *row.values()) for gold, row in score.confusion.items()]
    notes = f"contradictory documents: {score.contradictory} of {score.documents}\n"
    notes += f"gold links with no answer, which are not counted: {score.unanswered}\n" * bool(
        score.unanswered
    )
    return "\n".join(
        [
            table([("pairs", "accuracy", "correct", "answers"), *kinds]),
            table([("label", "precision", "recall", "F1", "gold"), *labels]),
            table([("gold \\ predicted", *score.confusion), *confusion]),
            notes,
        ]
    )


def score_json(score: Score) -> str:
    def summary(part: Score) -> dict[str, float]:
        return {"accuracy": part.accuracy, "correct": part.correct, "answers": len(part.answers)}

    fields = {
        "version": SCORE_VERSION,
        **summary(score),
        "unanswered": score.unanswered,
        "kinds": {kind: summary(part) for kind, part in score.by_kind.items()},
        "labels": {label: quality._asdict() for label, quality in score.by_label.items()},
        "confusion": score.confusion,
        "documents": score.documents,
        "contradictory_documents": score.contradictory,
    }
    return json.dumps(fields) + "\n"


def explanation_text(found: LinkExplanation) -> str:
    return "".join(f"{printable(line)}\n" for line in _explanation(found))


def _explanation(found: LinkExplanation) -> Iterator[str]:
    document, link = found.document, found.link
    yield f"{document.describe(link.source)} {link.relation} {document.describe(link.target)}"
    if found.given:
        yield "This label was given, so it was kept. With --relabel the model decides it."
    elif found.runner_up:
        yield f"The runner-up is {found.runner_up}; with it, all costs {found.extra_cost:.3g} more."
    else:
        yield "The given links and the dates leave no other answer."
    for heading, supports in (("For it", True), ("Against it", False)):
        if reasons := [reason for reason in found.reasons if reason.supports == supports]:
            total = sum(abs(reason.weight) for reason in reasons)
            yield from ("", f"{heading}: {total:.3f}, from {len(reasons)} ground formulas")
            for reason in reasons[:_MAX_REASONS]:
                yield f"  {reason}"
    if found.preferred:
        cause = (
            "these rule that out"
            if found.ruled_out_by
            else "the formulas over several links outweigh that"
        )
        yield from ("", f"On its own it would be {found.preferred}, but {cause}.")
        yield from (f"  {line}" for line in found.ruled_out_by)
    if found.implied_by:
        yield from ("", "It also follows from:", *(f"  {line}" for line in found.implied_by))
