"""Universal Propositions' English files, as lessons over a spaCy pipeline's own parses.

The corpus marks an argument at its head in Universal Dependencies, which is not always spaCy's.
So the corpus's tree gives the argument's phrase, and its word is the top of that phrase in the
parse. Nothing else is taken from the corpus's tree.

    phrase            the corpus marks    the word
    on Tuesday        Tuesday             on
    President Bush    President           Bush
    that it is late   late                is
"""

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import mln
from temporal import Document, Event
from temporal.facts import Analysis
from temporal.facts.roles import Argument, Lesson, RoleModel
from temporal.links import storage
from temporal.links.formulas import shipped_formulas
from temporal.mentions.times import Source, find_times

if TYPE_CHECKING:
    from spacy.tokens import Token

PIPELINE = "en_core_web_sm"  # whose parses the shipped model learns from
_CORE_ROLES = {"ARG0": "A0", "ARG1": "A1"}
_LIGHT_VERB = ".LV"
_NAME_PARTS = ("flat", "compound")


class Word(NamedTuple):
    form: str
    head: int  # its place in the sentence, or -1 for the root
    label: str
    sense: str  # such as "sell.01" if it is a predicate, or else ""
    roles: Sequence[str]  # one for each predicate of the sentence

    @property
    def is_event(self) -> bool:
        """In "made an offer" the noun has all the roles, which would teach that "made" has none."""
        return bool(self.sense) and not self.sense.endswith(_LIGHT_VERB)


Sentence = Sequence[Word]


def role_model(taught: Sequence[Lesson], formulas: mln.Program | None = None) -> RoleModel:
    """Without its smallest weights, which are most of the file and change little."""
    learned = RoleModel.train(formulas or shipped_formulas("roles"), taught)
    return RoleModel(storage.rounded(learned.program, 1, least=0.15))


def lessons(data: Path, part: str, pipeline: str = PIPELINE) -> list[Lesson]:
    """A lesson for each document of `dev` or `test`.

    Its events are the corpus's predicates, and its times are those that our own rules find.
    """
    texts = read(data / f"propbank/en_ewt-up-{part}.conllu")
    untimed = [Analysis.of(_document(name, sentences)) for name, sentences in texts.items()]
    sources = [Source(one.tokens, (), None, one.document.name, is_final=False) for one in untimed]
    found = []
    for one, times in zip(untimed, find_times(sources), strict=True):
        analysis = Analysis(replace(one.document, times=times), one.tokens, pipeline)
        found.append(Lesson(analysis, set(_arguments(analysis, texts[one.document.name]))))
    return found


def read(path: Path) -> dict[str, list[Sentence]]:
    """Each document's sentences, without those that have no event."""
    texts: dict[str, list[Sentence]] = {}
    name = path.name
    for block in mln.support.read_text(path).split("\n\n"):
        sentence = []
        for line in block.split("\n"):
            columns = line.split("\t")
            if line.startswith("# newdoc id"):
                name = line.partition("=")[2].strip()
            elif columns[0].isdigit():
                _, form, _, _, _, _, head, label, _, _, sense, *roles = columns
                sentence.append(Word(form, int(head) - 1, label, sense.strip("_"), roles))
        if any(word.is_event for word in sentence):
            texts.setdefault(name, []).append(sentence)
    return texts


def _document(name: str, sentences: Sequence[Sentence]) -> Document:
    text = ""
    offsets = []
    events = []
    for sentence in sentences:
        spans = []
        for word in sentence:
            spans.append((len(text), len(text) + len(word.form)))
            text += f"{word.form} "
            if word.is_event:
                events.append(Event(f"e{len(events) + 1}", *spans[-1]))
        offsets.append(spans)
    return Document(text, events, name=name, sentences=offsets)


def _arguments(analysis: Analysis, sentences: Sequence[Sentence]) -> Iterator[Argument]:
    for sentence, tokens in zip(sentences, analysis.tokens.sentences, strict=True):
        predicates = [place for place, word in enumerate(sentence) if word.sense]
        for column, predicate in enumerate(predicates):
            if not sentence[predicate].is_event:
                continue
            for role, heads in _marked([word.roles[column] for word in sentence]):
                places = (_phrase(sentence, head, predicate) for head in heads)
                phrase = {tokens[place] for place in itertools.chain(*places)}
                top = _top(analysis.parse[tokens[heads[-1]]], phrase)
                yield Argument(tokens[predicate], top.i, role)


def _marked(column: Sequence[str]) -> Iterator[tuple[str, list[int]]]:
    """Each argument's role and heads. In "let me know", the one A1 has two heads."""
    for written, role in _CORE_ROLES.items():
        if heads := [place for place, mark in enumerate(column) if mark == written]:
            yield role, heads
    for place, mark in enumerate(column):
        if mark == "ARGM-TMP":
            yield "AM-TMP", [place]


def _phrase(sentence: Sentence, head: int, predicate: int) -> list[int]:
    """The words under a head.

    If the predicate is among them, as in a relative clause, it is only the head and its name parts.
    """
    under = [place for place in range(len(sentence)) if head in _way_up(sentence, place)]
    if predicate not in under:
        return under
    parts = [place for place in under if sentence[place].label in _NAME_PARTS]
    return [head, *(place for place in parts if sentence[place].head == head)]


def _way_up(sentence: Sentence, place: int) -> Iterator[int]:
    while place >= 0:
        yield place
        place = sentence[place].head


def _top(token: "Token", phrase: Collection[int]) -> "Token":
    for ancestor in token.ancestors:
        if ancestor.i not in phrase:
            break
        token = ancestor
    return token
