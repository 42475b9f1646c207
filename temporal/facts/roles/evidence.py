"""A parsed document's candidate arguments, as evidence for `formulas/roles.mln`.

Each field of the three tuples here is a predicate, which that file declares and describes.
"""

import itertools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

import mln
from temporal.facts.analysis import Analysis
from temporal.facts.roles.candidates import Candidate, candidates_of
from temporal.facts.roles.rules import ruled_arguments, top_of_phrase
from temporal.facts.syntax import events_by_head, head_tokens
from temporal.languages.english import lexicon
from temporal.languages.english.word_traits import traits
from temporal.support.fields import add_fields

if TYPE_CHECKING:
    from spacy.tokens import Token

NONE = "None"
_FRAME_LABELS = {"nsubj", "nsubjpass", "expl", "dobj", "attr", "acomp", "ccomp", "xcomp"}
_WEAK_SIGNALS = (None, "IN", "FOR", "FROM", "BY", "IF")  # these mostly bring in other things
_FARTHEST = 16  # tokens


class PairFacts(NamedTuple):
    path: str
    rise: str
    link: str
    side: str
    distance: str
    ruled: str


class PredicateFacts(NamedTuple):
    lemma: str
    sense: str
    voice: str
    frame: str


class WordFacts(NamedTuple):
    tag: str
    opener: str
    content: str
    topic: str
    time: str
    cue: str


def world_of(program: mln.Program, analysis: Analysis) -> tuple[mln.Evidence, list[Candidate]]:
    """The evidence, with no answers in it, and the candidates. The analysis must have a parse."""
    doc = analysis.parse
    assert doc is not None
    candidates = candidates_of(doc, events_by_head(analysis))
    pairs = np.array([(one.predicate, one.word) for one in candidates], np.int64).reshape(-1, 2)
    predicates = np.unique(pairs[:, 0])
    words = np.unique(pairs[:, 1])
    times = _time_places(analysis)

    of_pairs = _pair_facts(candidates, analysis)
    of_predicates = [_predicate_facts(doc[i]) for i in predicates.tolist()]
    of_words = [_word_facts(doc[i], times) for i in words.tolist()]
    evidence = mln.Evidence(program)
    evidence.add("candidate", pairs)
    add_fields(evidence, PairFacts._fields, pairs, of_pairs)
    add_fields(evidence, PredicateFacts._fields, predicates, of_predicates)
    add_fields(evidence, WordFacts._fields, words, of_words)
    return evidence, candidates


def _pair_facts(candidates: Sequence[Candidate], analysis: Analysis) -> list[PairFacts]:
    ruled = {(predicate, word): role for predicate, word, role in ruled_arguments(analysis)}
    facts = []
    for predicate, word, up, down in candidates:
        # The third verb of a list stands to the subject as the second does.
        rise = " ".join(f"<{label}" for label, _ in itertools.groupby(up))
        last_step = f"{down}>" if down else "Above"
        distance = min(abs(word - predicate), _FARTHEST)
        facts.append(
            PairFacts(
                path=f"{rise} {last_step}" if up else last_step,
                rise=rise or NONE,
                link=f"far {last_step}" if up else last_step,
                side="Before" if word < predicate else "After",
                distance=str(distance.bit_length()),
                ruled=ruled.get((predicate, word), NONE),
            )
        )
    return facts


def _predicate_facts(token: "Token") -> PredicateFacts:
    labels = {child.dep_ for child in token.children}
    word = traits(token.lower_)
    return PredicateFacts(
        lemma=word.lemma,
        sense=word.verb_topic or word.noun_topic or NONE,
        voice=_voice(token, labels),
        frame=" ".join(sorted(labels & _FRAME_LABELS)) or NONE,
    )


def _voice(token: "Token", labels_below: set[str]) -> str:
    if token.pos_ == "ADJ":
        return "Adjective"
    if token.pos_ not in ("VERB", "AUX"):
        return "Noun"
    if token.lemma_ == "be":
        return "Be"
    is_bare_participle = token.tag_ == "VBN" and "aux" not in labels_below
    return "Passive" if "auxpass" in labels_below or is_bare_participle else "Active"


def _word_facts(token: "Token", times: Mapping[int, str]) -> WordFacts:
    content = token
    opener = NONE
    for child in token.children:
        if child.dep_ in ("pobj", "pcomp"):
            content = child
            opener = token.lower_
        elif child.dep_ == "mark" or child.tag_ in ("WRB", "TO"):
            opener = child.lower_
    word = traits(content.lower_)
    is_known_noun = content.pos_ == "NOUN" and word.noun_topic
    topic = word.noun_topic.split()[0] if is_known_noun else content.tag_
    return WordFacts(
        tag=token.tag_ or NONE,
        opener=opener,
        content=word.lemma,
        topic=topic or NONE,
        time=times.get(token.i, NONE),
        cue=_cue(token, opener, topic),
    )


def _cue(token: "Token", opener: str, topic: str) -> str:
    first_word = token.lower_ if opener == NONE else opener
    is_signal = lexicon.SIGNALS.get((first_word,)) not in _WEAK_SIGNALS
    is_adverb_of_time = token.pos_ in ("ADV", "ADJ") and first_word in lexicon.CUES
    if is_signal or is_adverb_of_time:
        return "Signal"
    return "Noun" if topic == "time" else NONE


def _time_places(analysis: Analysis) -> dict[int, str]:
    """For the words whose phrases hold a time expression, whether that is the phrase's Head."""
    heads = head_tokens(analysis)
    events = events_by_head(analysis)
    times = [heads[time.id] for time in analysis.times]
    places = {top_of_phrase(time, events).i: "Below" for time in times}
    for time in times:
        places[time.i] = "Head"
        if time.dep_ == "pobj":
            places[time.head.i] = "Head"
    return places
