"""Events and their attributes, by two formula files that the engine learns like any other."""

import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial

import mln
from temporal.document import Document, Event
from temporal.facts import Analysis, Tokens
from temporal.languages.english import lexicon, stemmer
from temporal.links import storage
from temporal.links.formulas import shipped_formulas

_ATTRIBUTES = ("class", "form", "polarity")
_LEAN = 0.4  # towards "event", since new words lower recall; chosen on development documents
_EDGE = "<edge>"


@dataclass(frozen=True)
class Tagger:
    events: mln.Program
    attributes: mln.Program

    @classmethod
    def train(cls, documents: Sequence[Document], *, seed: int = 0) -> "Tagger":
        """An event without an `instance` teaches only its class."""
        finding, describing = shipped_formulas("events"), shipped_formulas("attributes")
        forms, to_find, to_describe = describing.domains["formName"], [], []
        for document in documents:
            analysis = Analysis.of(document)
            events = {analysis.heads[event.id]: event for event in analysis.events}
            to_find.append(
                _evidence(
                    finding, analysis.tokens, sorted({*_candidates(analysis.tokens), *events})
                )
            )
            to_find[-1].add("event", list(events))
            named = {
                i: f"{e.pos}-{e.tense}-{e.aspect}" if e.pos != "NOUN" else forms[0]
                for i, e in events.items()
                if e.instance
            }
            evidence = _evidence(describing, analysis.tokens, list(events))
            evidence.add(
                "class",
                [(i, e.cls) for i, e in events.items() if e.cls in describing.domains["className"]],
            )
            evidence.add("form", [(i, form) for i, form in named.items() if form in forms])
            evidence.add("polarity", [(i, events[i].polarity) for i in named])
            to_describe.append(evidence)
        learn = partial(mln.learn, epochs=8, max_step=math.inf, seed=seed)
        weights = mln.weights_to_data(learn(finding, to_find, rate=0.02))
        weights[0]["values"][0][0] += _LEAN
        return cls(
            storage.rounded(mln.with_weights(finding, weights), 3, least=0.015),
            storage.rounded(learn(describing, to_describe, rate=0.03), 3, least=0.02),
        )

    def find(self, text: Tokens) -> list[Event]:
        """The text's events, numbered from e1."""
        evidence = _evidence(self.events, text, _candidates(text))
        tokens = sorted(int(token) for (token,) in mln.infer(self.events, evidence).rows("event"))
        events = [Event(f"e{number}", *text.offsets[i]) for number, i in enumerate(tokens, 1)]
        return self._described(text, events, tokens)

    def redescribe(self, document: Document) -> Document:
        """The same events with predicted attributes, as a model meets them in plain text."""
        analysis = Analysis.of(document)
        events = self._described(
            analysis.tokens,
            analysis.events,
            [analysis.heads[event.id] for event in analysis.events],
        )
        return replace(
            document,
            events=events + [event for event in document.events if event.id not in analysis.spans],
        )

    def save(self, folder: mln.PathLike, note: str) -> None:
        for kind, program in (("events", self.events), ("attributes", self.attributes)):
            storage.write(f"{folder}/{kind}.model", kind, program, {"note": note}, {})

    def _described(
        self, text: Tokens, events: Sequence[Event], tokens: Sequence[int]
    ) -> list[Event]:
        solution = mln.infer(self.attributes, _evidence(self.attributes, text, tokens))
        classes, forms, polarities = (solution.labels(name) for name in _ATTRIBUTES)
        result = []
        for event, key in zip(events, ((str(token),) for token in tokens), strict=True):
            pos, tense, aspect = forms[key].split("-")
            result.append(
                Event(
                    event.id,
                    event.start,
                    event.end,
                    classes[key],
                    tense,
                    aspect,
                    polarities[key],
                    pos,
                )
            )
        return result


@cache
def shipped_tagger() -> Tagger:
    programs = []
    for kind in ("events", "attributes"):
        with storage.opened(storage.shipped(kind), kind) as (program, _, _):
            programs.append(program)
    return Tagger(*programs)


def _candidates(text: Tokens) -> list[int]:
    """A number, a sign or a function word is never an event."""
    return [
        i
        for i, word in enumerate(text.words)
        if word[:1].isalpha() and word not in lexicon.FUNCTION_WORDS
    ]


def _evidence(program: mln.Program, text: Tokens, tokens: Sequence[int]) -> mln.Evidence:
    """The facts of `tokens.mln`, for these tokens and for those near them."""
    evidence = mln.Evidence(program)
    near = sorted({i + step for i in tokens for step in range(-2, 3)} & set(range(len(text.words))))
    names, forms, steps = [], [], list[tuple[str, str]]()
    for number, group in itertools.groupby(near, text.sentence_of.__getitem__):
        members = list(group)
        chain = [f"Before{number}", *map(str, members), f"After{number}"]
        names += chain
        forms += [
            (_EDGE,) * 5,
            *(_forms(text.text[slice(*text.offsets[i])], text.words[i]) for i in members),
            (_EDGE,) * 5,
        ]
        steps += itertools.pairwise(chain)
    evidence.add("token", tokens)
    evidence.add("next", steps)
    for name, column in zip(
        ("word", "stem", "ending", "shortEnding", "shape"), zip(*forms, strict=True), strict=False
    ):
        evidence.add(name, zip(names, column, strict=True))
    evidence.add(
        "auxiliaries",
        ((i, lexicon.verb_group(text.words[max(i - 5, 0) : i][::-1])) for i in tokens),
    )
    return evidence


@lru_cache(maxsize=50_000)
def _forms(written: str, word: str) -> tuple[str, str, str, str, str]:
    word = re.sub(r"\d", "9", word[:40])
    shape = "".join(
        "X" if c.isupper() else "x" if c.isalpha() else "9" if c.isdigit() else c
        for c in written[:1] + word[1:]
    )
    return word, stemmer.stem(word), word[-3:], word[-2:], re.sub(r"(.)\1+", r"\1", shape)[:4]
