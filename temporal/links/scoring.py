"""Matching predicted documents and links with the gold ones, to score them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import mln
from temporal.algebra import relations
from temporal.consistency.order import is_contradictory
from temporal.document import Document, Link
from temporal.links.evaluation import NO_GOLD, Evaluation, Prediction

_ONLY_MATRES = set(relations.MATRES) - {relations.VAGUE}
_ONLY_TEMPEVAL2 = set(relations.TEMPEVAL2) - set(relations.DENSE)
_ONLY_ITALIAN = ("BEGUN_BY", "ENDED_BY")  # TempEval-2 does not take OVERLAP as right for these


def score(gold: Iterable[Document], predicted: Iterable[Document]) -> Evaluation:
    """Documents are matched by name, and links by their ends. Finer labels are made coarse."""
    gold = list(gold)
    predicted = list(predicted)
    labels = _label_set(predicted)
    answers = []
    coarsened = 0
    for its_gold, document in _matching_documents(gold, predicted):
        _check_formats(its_gold, document)
        for expected, label in _matching_links(its_gold, document):
            kind = expected.task or document.kind(expected)
            scheme = (*labels, *_ONLY_ITALIAN) if expected.task else labels
            gold_label = _coarse(expected.relation, scheme) if expected.relation else NO_GOLD
            coarsened += gold_label not in (expected.relation, NO_GOLD)
            answers.append(Prediction(document.name, kind, gold_label, _coarse(label, scheme)))
    if not answers:
        raise mln.Error("there is nothing to score: no predicted link has a label")
    return Evaluation(
        answers,
        unanswered=sum(len(document.links) for document in gold) - len(answers),
        documents=len(predicted),
        contradictory=sum(map(is_contradictory, predicted)),
        coarsened=coarsened,
    )


def _label_set(documents: Iterable[Document]) -> tuple[str, ...]:
    """The scheme that these predictions are in."""
    links = [link for document in documents for link in document.links]
    used = {link.relation for link in links}
    if used & _ONLY_MATRES:
        return relations.MATRES
    if used & _ONLY_TEMPEVAL2 or any(link.task for link in links):
        return relations.TEMPEVAL2
    return relations.DENSE


def _coarse(label: str, labels: tuple[str, ...]) -> str:
    return relations.coarsen(label, labels) or label


def _matching_documents(
    gold: Sequence[Document], predicted: Sequence[Document]
) -> Iterator[tuple[Document, Document]]:
    """Each predicted document, after its gold one."""
    _check_names(gold)
    _check_names(predicted)
    if len(gold) == len(predicted) == 1 and gold[0].text == predicted[0].text:
        yield gold[0], predicted[0]  # a file with no DOCID is named after itself
        return
    by_name = {document.name: document for document in gold}
    for document in predicted:
        if document.name not in by_name:
            raise mln.Error(f"the gold has no document {document.name}")
        yield by_name[document.name], document


def _check_names(documents: Iterable[Document]) -> None:
    counts = Counter(document.name for document in documents)
    for name, count in counts.items():
        if count > 1:
            raise mln.Error(f"{count} documents are named {name}, so they cannot be matched")


def _check_formats(gold: Document, predicted: Document) -> None:
    """A link of TempEval-2 is known by its task too, and one of TimeML has none."""
    with_tasks = {any(link.task for link in one.links) for one in (gold, predicted) if one.links}
    if len(with_tasks) > 1:
        raise mln.Error(
            f"only one side has TempEval-2's tasks in {gold.name}; score files of one format"
        )


def _matching_links(gold: Document, predicted: Document) -> Iterator[tuple[Link, str]]:
    """Each predicted label with its gold link, and in that link's direction."""
    waiting = defaultdict(list)
    for link in gold.links:
        waiting[link.task, link.source, link.target].append(link)
    for link in predicted.links:
        if link.relation is None:
            continue
        if same := waiting[link.task, link.source, link.target]:
            yield same.pop(0), link.relation
        elif backwards := waiting[link.task, link.target, link.source]:
            yield backwards.pop(0), relations.converse(link.relation)
        else:
            raise mln.Error(
                f"the gold of {gold.name} has no link from {link.source} to {link.target}", link.at
            )
