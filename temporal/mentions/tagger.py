"""Events and their attributes, by two formula files that the engine learns like any other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

import mln
from temporal.document import Document, Event
from temporal.facts import Analysis, Tokens
from temporal.links import storage
from temporal.links.formulas import shipped_formulas
from temporal.mentions.token_facts import TokenFacts, evidence
from temporal.mentions.token_row import TokenRow
from temporal.support.arrays import Ints
from temporal.support.batches import batches

# A world holds the tokens of many texts, so it is a batch already. Solving one at a time bounds the
# memory that a long text takes.
_WORLD_SIZE = 10_000  # tokens to tag
_ITERATIONS = 80
_PREFIX_TOKENS = 2  # "re" and its hyphen
_HIDDEN = ("class", "form", "aspect", "polarity")
_NOUN = "NOUN-NONE"


class _Attributes(NamedTuple):
    """In the order of an Event's fields."""

    cls: str
    tense: str
    aspect: str
    polarity: str
    pos: str

    @classmethod
    def of(cls, event_class: str, form: str, aspect: str, polarity: str) -> "_Attributes":
        pos, tense = form.split("-")
        return cls(event_class, tense, aspect if pos == "VERB" else "NONE", polarity, pos)


@dataclass(frozen=True)
class Tagger:
    events: mln.Program
    attributes: mln.Program

    @classmethod
    def train(cls, documents: Sequence[Document]) -> "Tagger":
        """An attribute teaches nothing if it has a value that `attributes.mln` does not list."""
        finding = shipped_formulas("events")
        describing = shipped_formulas("attributes")
        to_find = []
        to_describe = []
        for batch in batches(documents, lambda document: len(document.text)):
            analyses = [Analysis.of(document) for document in batch]
            row = TokenRow([analysis.tokens for analysis in analyses])
            gold = dict(sorted(_by_position(row, analyses), key=lambda pair: pair[0]))
            to_find.append(_world_with_events(finding, row, gold))
            to_describe.append(_world_with_attributes(describing, row, gold))
        events = mln.learn(finding, to_find, method="likelihood", l2=2.5, epochs=_ITERATIONS)
        attributes = mln.learn(
            describing, to_describe, method="likelihood", l2=1, epochs=_ITERATIONS
        )
        return cls(
            storage.rounded(events, 2, least=0.08), storage.rounded(attributes, 1, least=0.25)
        )

    def find_all(self, texts: Sequence[Tokens]) -> list[list[Event]]:
        """Each text's events, numbered from e1."""
        row = TokenRow(texts)
        attributes = self._attributes_at(row, self._events_in(row))
        is_event = np.zeros(len(row), bool)
        is_event[list(attributes)] = True
        has_prefix = np.roll(row.is_prefix, _PREFIX_TOKENS)
        result = []
        for text, positions in zip(texts, row.positions, strict=True):
            events = []
            for number, token in enumerate(is_event[positions].nonzero()[0].tolist(), 1):
                position = positions.item(token)
                first = token - _PREFIX_TOKENS if has_prefix[position] else token
                span = text.offsets[first][0], text.offsets[token][1]
                events.append(Event(f"e{number}", *span, *attributes[position]))
            result.append(events)
        return result

    def redescribe(self, document: Document) -> Document:
        """The same events with predicted attributes, as a model meets them in plain text."""
        analysis = Analysis.of(document)
        row = TokenRow([analysis.tokens])
        placed = list(_by_position(row, [analysis]))
        heads = np.array([head for head, _ in placed], np.int64)
        attributes = self._attributes_at(row, np.unique(heads))
        events = [
            Event(event.id, event.start, event.end, *attributes[head]) for head, event in placed
        ]
        wordless = [event for event in document.events if event.id not in analysis.spans]
        return replace(document, events=events + wordless)

    def save(self, folder: mln.PathLike, note: str) -> None:
        storage.save_program(self.events, "events", folder, note)
        storage.save_program(self.attributes, "attributes", folder, note)

    def _events_in(self, row: TokenRow) -> Ints:
        candidates = _candidates(row)
        facts = TokenFacts(row).for_finding(candidates)
        is_event = np.zeros(len(candidates), bool)
        for part in _parts(len(candidates)):
            world = evidence(self.events, facts, part)
            world.add("unseen", np.arange(len(candidates[part])))
            is_event[part] = mln.infer(self.events, world).array("event")
        return candidates[is_event]

    def _attributes_at(self, row: TokenRow, positions: Ints) -> dict[int, _Attributes]:
        facts = TokenFacts(row).for_describing(positions)
        found: list[_Attributes] = []
        for part in _parts(len(positions)):
            solution = mln.infer(self.attributes, evidence(self.attributes, facts, part))
            labels = (self._labels(solution, name) for name in _HIDDEN)
            found += map(_Attributes.of, *labels)
        return dict(zip(positions.tolist(), found, strict=True))

    def _labels(self, solution: mln.Solution, predicate: str) -> list[str]:
        names = _label_names(self.attributes, predicate)
        return [names[number] for number in solution.array(predicate).tolist()]


@cache
def shipped_tagger() -> Tagger:
    return Tagger(storage.shipped_program("events"), storage.shipped_program("attributes"))


def _parts(count: int) -> list[slice]:
    return [slice(start, start + _WORLD_SIZE) for start in range(0, count, _WORLD_SIZE)]


def _candidates(row: TokenRow) -> Ints:
    return row.may_be_event.nonzero()[0]


def _label_names(program: mln.Program, predicate: str) -> Sequence[str]:
    return program.domains[program.predicates[predicate].label_type]


def _by_position(row: TokenRow, analyses: Sequence[Analysis]) -> Iterator[tuple[int, Event]]:
    for positions, analysis in zip(row.positions, analyses, strict=True):
        for event in analysis.events:
            yield positions.item(analysis.heads[event.id]), event


def _world_with_events(program: mln.Program, row: TokenRow, gold: dict[int, Event]) -> mln.Evidence:
    candidates = _candidates(row)
    world = evidence(program, TokenFacts(row).for_finding(candidates))
    world.add("unseen", [])
    world.add("event", np.isin(candidates, list(gold)).nonzero()[0])
    return world


def _world_with_attributes(
    program: mln.Program, row: TokenRow, gold: dict[int, Event]
) -> mln.Evidence:
    world = evidence(program, TokenFacts(row).for_describing(np.array(list(gold), np.int64)))
    labels = {
        "class": [event.cls for event in gold.values()],
        "form": [_form(event) for event in gold.values()],
        "aspect": [event.aspect for event in gold.values()],
        "polarity": [event.polarity for event in gold.values()],
    }
    for predicate, own in labels.items():
        known = _label_names(program, predicate)
        world.add(predicate, [(token, label) for token, label in enumerate(own) if label in known])
    return world


def _form(event: Event) -> str:
    return _NOUN if event.pos == "NOUN" else f"{event.pos}-{event.tense}"
