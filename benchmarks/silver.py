"""What the student learns from: unlabelled text, with the probabilities that an encoder gives it.

No text here is a test's or a development document, and the encoder has learned from none of those.
"""

import hashlib
import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import corpora
import courses
import labelled
import numpy as np

from temporal import Document, Event, Link
from temporal.algebra import relations
from temporal.facts import Analysis
from temporal.mentions.pairs import unlabelled_links
from temporal.mentions.tagger import shipped_tagger
from temporal.neural.encoder import Encoder
from temporal.neural.student.teaching import Answers, Lesson
from temporal.neural.tuned import TunedEncoder
from temporal.support.progress import with_progress

HEADS = ("dense", "document")
_TEXT_STEP = 3  # of data/texts, which bring genres other than news
_TENSED = ("PAST", "PRESENT", "FUTURE")
_NEAR_EVENTS = 3
_MAIN_EVENTS = 3


def lessons(data: Path, teachers: Sequence[TunedEncoder], folder: Path) -> list[Lesson]:
    """There is a teacher for each of HEADS. Their answers are kept in `folder`, text by text."""
    encoder = Encoder.for_scoring(*teachers)
    folder = folder / f"answers-{hashlib.sha256(teachers[0].adapters).hexdigest()[:12]}"
    folder.mkdir(parents=True, exist_ok=True)
    documents = texts(data)
    numbered = with_progress(enumerate(documents), "labelling", total=len(documents))
    return [lesson(one, encoder, folder / f"{number}.npz") for number, one in numbered]


def texts(data: Path) -> list[Document]:
    """The corpora's own training texts, of which few pairs have labels, and then others."""
    english = courses.english(data)
    others = corpora.timeml(data, "silver")
    others += [
        shipped_tagger().redescribe(text.document) for text in labelled.texts()[::_TEXT_STEP]
    ]
    random.Random(0).shuffle(others)
    unseen = courses.test_names(data) | courses.development_names(data)
    return corpora.without([*english["timeml"].training, *others], unseen)


def lesson(document: Document, encoder: Encoder, path: Path) -> Lesson:
    analysis = Analysis.of(document)
    views = views_of(analysis)
    if not path.exists():
        scored = encoder.scores(views, analysis)
        arrays = [np.exp(scores.log_probabilities) for scores in scored]
        draft = path.with_suffix(".part.npz")
        np.savez(draft, *arrays)
        draft.replace(path)
    with np.load(path) as stored:
        arrays = list(stored.values())
    return [Answers(head, view, arrays[head]) for head, view in enumerate(views) if view.links]


def views_of(analysis: Analysis) -> list[Document]:
    """With the links that TimeBank-Dense would ask about, and with those that TempEval-2 might."""
    document = analysis.document
    dense = unlabelled_links(analysis)
    with_times = [link for link in dense if _is_task_c_or_d(link, analysis)]
    tempeval2 = [*with_times, *_main_events(analysis), *_near_events(analysis)]
    return [replace(document, links=dense), replace(document, links=tempeval2)]


def gold_lessons(data: Path) -> list[Lesson]:
    """The annotators' own labels, as certainties."""
    result = []
    for head, name in enumerate(HEADS):
        course = courses.english(data)[name]
        for document in course.training:
            links = [link for link in document.links if link.relation]
            labels = [relations.coarsen(link.relation, course.labels) for link in links]
            certainties = np.equal.outer(labels, course.labels).astype(float) if links else None
            if links:
                result.append([Answers(head, replace(document, links=links), certainties)])
    return result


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
