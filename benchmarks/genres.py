"""The shipped models of links on other genres than news, with and without the outright formulas.

The texts are those of data/texts, whose model-made dates and ranks decide many pairs. The networks
have read these texts, but never those labels. The formulas were chosen on folds 0 to 2, so the
figures are from the other two.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import dated
import harness
import labelled
import silver

import mln
import temporal
from temporal import Document, Link, Model
from temporal.algebra import relations
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.facts import Analysis
from temporal.mentions.tagger import shipped_tagger

_UNSEEN_FOLDS = (3, 4)
_VIEWS = {"dense": 0, "accurate": 0, "document": 1, "accurate-tempeval2": 1}  # of `silver.views_of`
_OUTCOMES = ("right", "VAGUE", "wrong")


class Text(NamedTuple):
    views: silver.Views
    golds: dict[str, dated.Gold]  # of the events that really happen

    def allowed(self, link: Link) -> set[str]:
        """The labels that may be right, or none if the text's own labels do not decide."""
        gold = self.golds.get(link.source)
        if gold is None:
            return set()
        if other := self.golds.get(link.target):
            return _apart(gold.truth.stretch, other.truth.stretch) or _ranked(gold, other)
        document = self.views[0]
        time = document.mentions[link.target]
        period = isinstance(time, temporal.Timex) and document.period(time)
        if not period or gold.truth.stretch == ALWAYS:
            return set()
        if period.start <= gold.truth.stretch.start and gold.truth.stretch.end <= period.end:
            return {"IS_INCLUDED", "SIMULTANEOUS"}
        return _apart(gold.truth.stretch, Stretch(period.start, period.end))


def _apart(first: Stretch, second: Stretch) -> set[str]:
    if first.end <= second.start:
        return {"BEFORE"}
    return {"AFTER"} if second.end <= first.start else set()


def _ranked(first: dated.Gold, second: dated.Gold) -> set[str]:
    """A rank says only which event began first."""
    if first.rank is None or second.rank is None or first.rank == second.rank:
        return set()
    return {"BEFORE", "INCLUDES"} if first.rank < second.rank else {"AFTER", "IS_INCLUDED"}


def texts() -> Iterator[Text]:
    for text, case in zip(labelled.texts(), dated.written_texts(), strict=True):
        if labelled.fold(case.name) in _UNSEEN_FOLDS:
            document = shipped_tagger().redescribe(text.document)
            golds = zip(document.events, case.golds, strict=True)
            real = {event.id: gold for event, gold in golds if text.labels[event.id].is_real}
            yield Text(silver.views_of(Analysis.of(document)), real)


def without_outright(model: Model) -> Model:
    """Their weights are kept ones, which stand in the formulas' text."""
    sources = {
        name: re.sub(r"(?m)^@\S+", "@0", text) if "outright" in name else text
        for name, text in model.program.sources.items()
    }
    main = next(iter(sources))
    program = mln.parse(sources[main], main, includes=sources)
    return replace(model, program=mln.with_weights(program, mln.weights_to_data(model.program)))


def outcome(label: str, allowed: set[str], labels: tuple[str, ...]) -> str:
    """A label such as BEFORE-OR-OVERLAP is right if either of its parts is."""
    if label == relations.VAGUE:
        return label
    coarse = {relations.coarsen(one, labels) for one in allowed}
    return "wrong" if coarse.isdisjoint(label.split("-OR-")) else "right"


def shares(golds: Sequence[Text], answers: Iterable[Document], labels: tuple[str, ...]) -> list:
    counts = Counter(
        outcome(str(link.relation), allowed, labels)
        for text, document in zip(golds, answers, strict=True)
        for link in document.links
        if (allowed := text.allowed(link))
    )
    return [counts.total(), *(counts[name] / counts.total() for name in _OUTCOMES)]


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    golds = list(texts())
    rows = []
    for name in arguments.models:
        model = temporal.load_model(name)
        documents = [text.views[_VIEWS[name]] for text in golds]
        scores = list(map(model.encoder.scores, documents)) if model.encoder else None
        for title, variant in ((name, model), ("  without them", without_outright(model))):
            answers = variant.label_all(documents, scores=scores)
            rows.append((title, *shares(golds, answers, model.labels)))
    report.table("With the outright formulas", ("", "links", *_OUTCOMES), rows)


def options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--models", nargs="+", choices=list(_VIEWS), default=list(_VIEWS))


if __name__ == "__main__":
    harness.main(run, __doc__, options, needs_data=False)
