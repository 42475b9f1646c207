"""A peer for the formulas: a logistic regression for each task, on attributes and near words.

It has the same tokens and calendar, it may give any label that the corpus has, and its answers
need not be consistent. Each task's penalty is the one that does best in cross-validation.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import corpora
import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier

from temporal import Document, Event, Link
from temporal.algebra import dates
from temporal.facts import Analysis

_COSTS = (0.1, 0.3, 1.0, 3.0)
_NEAR = 3  # words on each side
_LONGEST_GAP = 12  # words


class Example(NamedTuple):
    document: str
    link: Link
    features: dict[str, int]


Labels = dict[tuple[str, Link], str]  # by a document's name and its link


def label(split: corpora.Split) -> tuple[list[Document], list[Document]]:
    """The training documents with out-of-fold labels, and the test documents with their labels."""
    training = [example for example in _examples(split.training) if example.link.relation]
    test = list(_examples(split.test))
    folds = corpora.folds(split.training)
    fold_of = {d.name: number for number, (_, unseen) in enumerate(folds) for d in unseen}
    labels: Labels = {}
    for task in sorted({example.link.task for example in training}):
        its_training = [example for example in training if example.link.task == task]
        its_test = [example for example in test if example.link.task == task]
        labels |= _label_task(its_training, its_test, fold_of)
    return _with_labels(split.training, labels), _with_labels(split.test, labels)


def _label_task(
    training: Sequence[Example], test: Sequence[Example], fold_of: Mapping[str, int]
) -> Labels:
    examples = [*training, *test]
    inputs = DictVectorizer().fit_transform([example.features for example in examples])
    inputs.indices = inputs.indices.astype(np.int32)  # LIBLINEAR takes no others
    inputs.indptr = inputs.indptr.astype(np.int32)
    seen = inputs[: len(training)]
    gold = np.array([example.link.relation for example in training])
    folds = PredefinedSplit([fold_of[example.document] for example in training])

    held_out = {cost: cross_val_predict(_regression(cost), seen, gold, cv=folds) for cost in _COSTS}
    best = max(_COSTS, key=lambda cost: np.mean(held_out[cost] == gold))
    on_test = _regression(best).fit(seen, gold).predict(inputs[len(training) :])
    guesses = zip(examples, [*held_out[best], *on_test], strict=True)
    return {(example.document, example.link): str(guess) for example, guess in guesses}


def _regression(cost: float) -> OneVsRestClassifier:
    return OneVsRestClassifier(LogisticRegression(C=cost, solver="liblinear"))


def _with_labels(documents: Sequence[Document], labels: Labels) -> list[Document]:
    labelled = []
    for document in documents:
        links = [replace(k, relation=labels.get((document.name, k))) for k in document.links]
        labelled.append(replace(document, links=links))
    return labelled


def _examples(documents: Sequence[Document]) -> Iterator[Example]:
    for document in documents:
        analysis = Analysis.of(document)
        for link in document.links:
            yield Example(document.name, link, dict.fromkeys(_features(analysis, link), 1))


def _features(analysis: Analysis, link: Link) -> Iterator[str]:
    source = _attributes(analysis.document, link.source)
    target = _attributes(analysis.document, link.target)
    for side, name, attributes in (
        ("source", link.source, source),
        ("target", link.target, target),
    ):
        yield from (f"{side} {key} {value}" for key, value in attributes.items())
        yield from (f"{side} {feature}" for feature in _words(analysis, name))
    yield from (f"both {key} {source[key]} {target[key]}" for key in source.keys() & target.keys())
    if analysis.same_sentence(link.source, link.target):
        one, other = analysis.spans[link.source], analysis.spans[link.target]
        gap = analysis.tokens.words[min(one.stop, other.stop) : max(one.start, other.start)]
        yield f"gap {one.start < other.start} {len(gap).bit_length()}"
        if len(gap) <= _LONGEST_GAP:
            yield from (f"between {word}" for word in gap)


def _attributes(document: Document, name: str) -> dict[str, str]:
    mention = document.mentions[name]
    if not isinstance(mention, Event):
        order = dates.order(mention.value, document.dct.value, document.date)
        return {"type": mention.type, "order": str(order)}
    fields = ("cls", "tense", "aspect", "polarity", "pos", "modality")
    attributes = {field: getattr(mention, field) for field in fields}
    return {**attributes, **mention.attributes, "form": f"{mention.tense} {mention.aspect}"}


def _words(analysis: Analysis, name: str) -> Iterator[str]:
    if name not in analysis.spans:
        return
    yield from (f"word {analysis.tokens.words[token]}" for token in analysis.spans[name])
    before = analysis.words_before[name][:_NEAR]
    after = analysis.words_after(name, _NEAR)
    for side, words in (("before", before), ("after", after)):
        yield from (f"{side} {word}" for word in words)
        yield from (f"just {side} {word}" for word in words[:1])
