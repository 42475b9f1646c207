"""What the student learns from: unlabelled text, with the probabilities that an encoder gives it.

No text here is a test's or a development document, and the encoder has learned from none of those.
"""

import hashlib
import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import corpora
import courses
import labelled
import numpy as np

from temporal import Document, Event, Link
from temporal.facts import Analysis
from temporal.mentions.pairs import unlabelled_links
from temporal.mentions.tagger import shipped_tagger
from temporal.neural.encoder import Encoder
from temporal.neural.lessons import Answers, Lesson
from temporal.neural.tuned import TunedEncoder
from temporal.support.arrays import Floats
from temporal.support.progress import with_progress

HEADS = ("dense", "document")
_TEMPERATURE = 1.5  # the teacher is too sure of itself by this much, on development documents
_TEXT_STEP = 3  # of data/texts, which bring genres other than news
_TENSED = ("PAST", "PRESENT", "FUTURE")
_NEAR_EVENTS = 3
_MAIN_EVENTS = 3


def lessons(
    documents: Sequence[Document], teachers: Sequence[TunedEncoder], folder: Path
) -> list[Lesson]:
    """There is a teacher for each of HEADS. Their answers are kept in `folder`, text by text."""
    load = cache(lambda: Encoder.for_scoring(*teachers))
    folder = folder / f"answers-{hashlib.sha256(teachers[0].adapters).hexdigest()[:12]}"
    folder.mkdir(parents=True, exist_ok=True)
    found = (
        _lesson(document, load, folder / f"{document.name}.npz")
        for document in with_progress(documents, "labelling", total=len(documents))
    )
    return [lesson for lesson in found if lesson]


@cache
def texts(data: Path) -> list[Document]:
    """TempEval-3's silver news and some of data/texts, shuffled."""
    written = [text.document for text in labelled.texts()[::_TEXT_STEP]]
    documents = corpora.timeml(data, "silver") + list(map(shipped_tagger().redescribe, written))
    random.Random(0).shuffle(documents)
    return corpora.without(documents, courses.test_names(data) | courses.development_names(data))


def _lesson(document: Document, load: Callable[[], Encoder], path: Path) -> Lesson:
    analysis = Analysis.of(document)
    views = views_of(analysis)
    if not path.exists():
        scored = load().scores(views, analysis)
        arrays = [np.exp(scores.log_probabilities) for scores in scored]
        draft = path.with_suffix(".part.npz")
        np.savez(draft, *arrays)
        draft.replace(path)
    with np.load(path) as stored:
        arrays = list(stored.values())
    return [
        Answers(head, view, _softened(arrays[head]))
        for head, view in enumerate(views)
        if view.links
    ]


def _softened(probabilities: Floats) -> Floats:
    powers = probabilities ** (1 / _TEMPERATURE)
    return powers / powers.sum(axis=1, keepdims=True)


def views_of(analysis: Analysis) -> list[Document]:
    """With the links that TimeBank-Dense would ask about, and with those that TempEval-2 might."""
    document = analysis.document
    dense = unlabelled_links(analysis)
    with_times = [link for link in dense if _is_task_c_or_d(link, analysis)]
    tempeval2 = [*with_times, *_main_events(analysis), *_near_events(analysis)]
    return [replace(document, links=dense), replace(document, links=tempeval2)]


def _is_task_c_or_d(link: Link, analysis: Analysis) -> bool:
    kind = analysis.document.kind(link)
    return kind == "E-D" or (kind == "E-T" and analysis.same_sentence(link.source, link.target))


def _main_events(analysis: Analysis) -> Iterator[Link]:
    """Task E. A sentence's main event is most often one of its first tensed verbs, or its last."""

    def candidates(events: list[Event]) -> list[Event]:
        tensed = [event for event in events if event.tense in _TENSED] or events
        return list(dict.fromkeys([*tensed[: _MAIN_EVENTS - 1], tensed[-1]]))

    sentences = map(candidates, analysis.events_by_sentence.values())
    for earlier, later in itertools.pairwise(sentences):
        for source, target in itertools.product(earlier, later):
            yield Link(source.id, target.id, task="E")


def _near_events(analysis: Analysis) -> Iterator[Link]:
    """Task F. An event governs those just after it, or if it reports, those before it."""
    for events in analysis.events_by_sentence.values():
        for place, event in enumerate(events):
            looks_back = _NEAR_EVENTS if event.cls == "REPORTING" else 1
            before = events[max(place - looks_back, 0) : place]
            after = events[place + 1 : place + _NEAR_EVENTS]
            yield from (Link(event.id, other.id, task="F") for other in before + after)
