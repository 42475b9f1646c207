"""Events and their attributes, by two formula files that the engine learns like any other."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

import mln
from temporal.document import Document, Event
from temporal.facts import Analysis, Tokens
from temporal.links import storage
from temporal.links.formulas import shipped_formulas
from temporal.mentions.token_facts import TokenRow
from temporal.support.arrays import Ints

# A world holds the tokens of many texts, so it is a batch already. Solving one at a time bounds the
# memory that a long text takes.
_WORLD_SIZE = 10_000  # tokens to tag
_NOUN = "NOUN-NONE-NONE"


class _Attributes(NamedTuple):
    """In the order of an Event's fields."""

    cls: str
    tense: str
    aspect: str
    polarity: str
    pos: str

    @classmethod
    def of(cls, event_class: str, form: str, polarity: str) -> "_Attributes":
        pos, tense, aspect = form.split("-")
        return cls(event_class, tense, aspect, polarity, pos)


@dataclass(frozen=True)
class Tagger:
    events: mln.Program
    attributes: mln.Program

    @classmethod
    def train(cls, documents: Sequence[Document], *, seed: int = 0) -> "Tagger":
        """An event without an `instance` teaches only its class."""
        finding = shipped_formulas("events")
        describing = shipped_formulas("attributes")
        to_find = []
        to_describe = []
        for analysis in map(Analysis.of, documents):
            row = TokenRow([analysis.tokens])
            gold = dict(zip(_heads(row, analysis).tolist(), analysis.events, strict=True))
            to_find.append(_world_with_events(finding, row, gold))
            to_describe.append(_world_with_attributes(describing, row, gold))
        learn = partial(mln.learn, epochs=8, max_step=math.inf, seed=seed)
        return cls(
            storage.rounded(learn(finding, to_find, rate=0.02), 3, least=0.015),
            storage.rounded(learn(describing, to_describe, rate=0.03), 3, least=0.02),
        )

    def find_all(self, texts: Sequence[Tokens]) -> list[list[Event]]:
        """Each text's events, numbered from e1."""
        row = TokenRow(texts)
        found = self._events_in(row)
        attributes = self._attributes_at(row, found)
        result = []
        for text, positions in zip(texts, row.positions, strict=True):
            events: list[Event] = []
            for offsets, position in zip(text.offsets, positions.tolist(), strict=True):
                if position in attributes:
                    events.append(Event(f"e{len(events) + 1}", *offsets, *attributes[position]))
            result.append(events)
        return result

    def redescribe(self, document: Document) -> Document:
        """The same events with predicted attributes, as a model meets them in plain text."""
        analysis = Analysis.of(document)
        row = TokenRow([analysis.tokens])
        heads = _heads(row, analysis)
        attributes = self._attributes_at(row, np.unique(heads))
        events = [
            Event(event.id, event.start, event.end, *attributes[head])
            for event, head in zip(analysis.events, heads.tolist(), strict=True)
        ]
        wordless = [event for event in document.events if event.id not in analysis.spans]
        return replace(document, events=events + wordless)

    def save(self, folder: mln.PathLike, note: str) -> None:
        for kind, program in (("events", self.events), ("attributes", self.attributes)):
            storage.write(f"{folder}/{kind}.model", kind, program, {"note": note}, {}, coded=True)

    def _events_in(self, row: TokenRow) -> Ints:
        found = [np.zeros(0, np.int64)]
        for targets in _parts(row.candidates()):
            evidence = row.evidence(self.events, targets)
            evidence.add("unseen", targets)
            is_event = mln.infer(self.events, evidence).array("event")[targets]
            found.append(targets[is_event])
        return np.concatenate(found)

    def _attributes_at(self, row: TokenRow, positions: Ints) -> dict[int, _Attributes]:
        found: dict[int, _Attributes] = {}
        for targets in _parts(positions):
            solution = mln.infer(self.attributes, row.evidence(self.attributes, targets))
            classes = self._labels(solution, "class", targets)
            forms = self._labels(solution, "form", targets)
            polarities = self._labels(solution, "polarity", targets)
            attributes = map(_Attributes.of, classes, forms, polarities)
            found.update(zip(targets.tolist(), attributes, strict=True))
        return found

    def _labels(self, solution: mln.Solution, predicate: str, targets: Ints) -> list[str]:
        names = self.attributes.domains[self.attributes.predicates[predicate].label_type]
        return [names[number] for number in solution.array(predicate)[targets].tolist()]


@cache
def shipped_tagger() -> Tagger:
    return Tagger(_shipped_program("events"), _shipped_program("attributes"))


def _shipped_program(kind: str) -> mln.Program:
    with storage.opened(storage.shipped(kind), kind) as (program, _, _):
        return program


def _parts(positions: Ints) -> list[Ints]:
    starts = range(0, len(positions), _WORLD_SIZE)
    return [positions[start : start + _WORLD_SIZE] for start in starts]


def _heads(row: TokenRow, analysis: Analysis) -> Ints:
    """The position of each event, in the row of this one text."""
    (positions,) = row.positions
    return positions[[analysis.heads[event.id] for event in analysis.events]]


def _world_with_events(program: mln.Program, row: TokenRow, gold: dict[int, Event]) -> mln.Evidence:
    events = np.array(list(gold), np.int64)
    evidence = row.evidence(program, np.union1d(row.candidates(), events))
    evidence.add("unseen", [])
    evidence.add("event", events)
    return evidence


def _world_with_attributes(
    program: mln.Program, row: TokenRow, gold: dict[int, Event]
) -> mln.Evidence:
    """A class or a form that the program does not have stays unlabelled."""
    classes = []
    forms = []
    polarities = []
    for position, event in gold.items():
        if event.cls in program.domains["className"]:
            classes.append((position, event.cls))
        if not event.instance:
            continue
        form = _NOUN if event.pos == "NOUN" else f"{event.pos}-{event.tense}-{event.aspect}"
        if form in program.domains["formName"]:
            forms.append((position, form))
        polarities.append((position, event.polarity))
    evidence = row.evidence(program, np.array(list(gold), np.int64))
    evidence.add("class", classes)
    evidence.add("form", forms)
    evidence.add("polarity", polarities)
    return evidence
