"""What the order model learns from: each corpus's links, on the mentions that we find."""

from collections.abc import Callable, Sequence
from pathlib import Path

import corpora
import dated
import ordered
import spans
from awareness import Annotation, Claim, claims

from temporal import Document
from temporal.dating.order.facts import NearPairs
from temporal.dating.order.model import LABELS, UNLINKED, Lesson
from temporal.dating.outline import Outline
from temporal.pipeline import stages
from temporal.support.batches import batches
from temporal.support.errors import raise_if_error

_DEFINITE = LABELS[:-1]
_SILVER_STEP = 10  # one document in so many is taken
_MOST_OPEN = 3  # labels: an answer that leaves more than these open teaches nothing

# From a document's gold links and a pair of its mentions, to the labels that may be right
Judge = Callable[[Annotation, tuple[int, int] | None], Sequence[str]]


def lessons(data: Path) -> list[Lesson]:
    """None is from a test document. Those of stories and of data/texts count twice.

    AQUAINT and the silver data name no corpus, so their habit of how much to link is the model's.
    """
    timeml = corpora.without(corpora.timeml(data, "TBAQ-cleaned/TimeBank"), corpora.DENSE_TEST)
    aquaint = corpora.timeml(data, "TBAQ-cleaned/AQUAINT")
    matres = corpora.matres(data).known
    silver = corpora.timeml(data, "silver")[::_SILVER_STEP]
    written = [ordered.ranked(case) for case in dated.written_texts()]
    return [
        *_lessons(timeml, _implied, "TimeBank"),
        *_lessons(aquaint, _implied),
        *_lessons(silver, _whether_linked),
        *_lessons(corpora.timebank_dense(data).known, _allowed, "TimeBankDense"),
        *_lessons(corpora.without(matres, corpora.DENSE_TEST), _allowed, "MATRES"),
        *_lessons(ordered.news(data, "train") + ordered.news(data, "dev"), _allowed, "TDG"),
        *2 * _lessons(ordered.caters(data, "train"), _allowed, "CaTeRS"),
        *2 * _lessons(written, _allowed, "Texts"),
    ]


def _lessons(golds: Sequence[Document], judge: Judge, corpus: str | None = None) -> list[Lesson]:
    texts = [stages.Text(gold.text, gold.date, gold.name) for gold in golds]
    found = [
        raise_if_error(outcome)
        for batch in batches(texts, lambda text: text.length)
        for outcome in stages.find_all(batch)
    ]
    near = [NearPairs(Outline(one.analysis)) for one in found]
    return [
        Lesson(text, _answers(text, gold, judge), corpus)
        for text, gold in zip(near, golds, strict=True)
    ]


def _answers(text: NearPairs, gold: Document, judge: Judge) -> dict[int, Sequence[str]]:
    annotation = Annotation(claims(gold, gold.numbers))
    matches = spans.gold_ids(gold, text.document).items()
    numbers = {text.document.numbers[ours]: gold.numbers[theirs] for ours, theirs in matches}
    answers = {}
    for pair, (first, second) in enumerate(text.ends.tolist()):
        is_matched = first in numbers and second in numbers
        if labels := judge(annotation, (numbers[first], numbers[second]) if is_matched else None):
            answers[pair] = labels
    return answers


def _implied(gold: Annotation, ends: tuple[int, int] | None) -> Sequence[str]:
    """In TimeML, annotators chose which pairs to link."""
    labels = [label for label in _DEFINITE if ends and gold.implies(Claim(*ends, label))]
    return labels or [UNLINKED]


def _whether_linked(gold: Annotation, ends: tuple[int, int] | None) -> Sequence[str]:
    """Machines labelled the silver data. Their choice of pairs helps, but their labels harm."""
    labels = _implied(gold, ends)
    return labels if UNLINKED in labels else _DEFINITE


def _allowed(gold: Annotation, ends: tuple[int, int] | None) -> Sequence[str]:
    """Elsewhere a missing link means nothing, and a link may leave several labels open."""
    labels = [label for label in _DEFINITE if ends and gold.allows(Claim(*ends, label))]
    return labels if len(labels) <= _MOST_OPEN else []
