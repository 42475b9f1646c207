"""TimeML's part of speech, tense, aspect and polarity, read off a parse.

Only TimeBank has these right: the silver data has no infinitives or participles, and AQUAINT marks
half its events as negated. So a parser labels the other texts that the tagger learns from.
"""

from dataclasses import replace

from spacy.tokens import Token

from temporal import Document, Event
from temporal.facts import Analysis

PARSER = "en_core_web_lg"
_TENSE_OF_TAG = {
    "VBD": "PAST",
    "VBP": "PRESENT",
    "VBZ": "PRESENT",
    "VBG": "PRESPART",
    "VBN": "PASTPART",
    "TO": "INFINITIVE",
}
_FUTURE = {"will", "'ll", "’ll", "wo", "shall"}
_HAVE = {"has", "have", "had", "having", "'ve", "’ve"}
_NOBODY = {"nobody", "nothing", "none", "neither"}


def described(document: Document) -> Document:
    analysis = Analysis.of(document)
    parse = analysis.tokens.parse(PARSER)
    events = [_described(event, parse[analysis.heads[event.id]]) for event in analysis.events]
    return replace(document, events=events)


def _described(event: Event, word: Token) -> Event:
    event = replace(event, polarity="NEG" if _is_denied(word) else "POS", aspect="NONE")
    if word.tag_.startswith("NN"):
        return replace(event, pos="NOUN", tense="NONE")
    if word.tag_.startswith("JJ"):
        tense = _tense(_group(word.head)) if word.dep_ == "acomp" else "NONE"
        tense = tense if tense in ("PAST", "PRESENT") else "NONE"
        return replace(event, pos="ADJECTIVE", tense=tense)
    if word.tag_.startswith("VB"):
        group = _group(word)
        return replace(event, pos="VERB", tense=_tense(group), aspect=_aspect(group))
    return replace(event, pos="OTHER")


def _dependents(word: Token, *relations: str) -> list[Token]:
    return [child for child in word.children if child.dep_ in relations]


def _group(verb: Token) -> list[Token]:
    """A verb's auxiliaries, which may be those of a verb that it is joined to, and then itself."""
    first = verb
    while first.dep_ == "conj" and _is_like(verb, first.head):
        if _dependents(first, "aux", "auxpass", "nsubj", "nsubjpass"):
            break
        first = first.head
    return [*_dependents(first, "aux", "auxpass"), verb]


def _is_like(verb: Token, earlier: Token) -> bool:
    """The parser often takes "hanged" for a past tense in "was tried and hanged"."""
    is_passive = _dependents(earlier, "auxpass") and not _dependents(verb, "dobj", "ccomp", "xcomp")
    return verb.tag_ == earlier.tag_ or (verb.tag_ == "VBD" and bool(is_passive))


def _tense(group: list[Token]) -> str:
    first, verb = group[0], group[-1]
    if first.lower_ in _FUTURE:
        return "FUTURE"
    if (
        first.tag_ == "TO"
        and verb.head.lower_ == "going"
        and _tense(_group(verb.head)) == "PRESENT"
    ):
        return "FUTURE"
    if first.tag_ == "VBN" and _is_main(verb):
        return "PAST"
    return _TENSE_OF_TAG.get(first.tag_, "NONE")


def _is_main(participle: Token) -> bool:
    """As in "Admitted on Monday", and where the parser mistakes the past tense after "and"."""
    is_joined = participle.dep_ == "conj" and _tense(_group(participle.head)) == "PAST"
    return participle.dep_ == "ROOT" or is_joined


def _aspect(group: list[Token]) -> str:
    *auxiliaries, verb = group
    is_had = any(word.lower_ in ("'d", "’d") for word in auxiliaries) and verb.tag_ != "VB"
    aspects = []
    if is_had or any(word.lower_ in _HAVE for word in auxiliaries):
        aspects.append("PERFECTIVE")
    if any(word.tag_ == "VBG" for word in group[1:]):
        aspects.append("PROGRESSIVE")
    return "_".join(aspects) or "NONE"


def _is_denied(word: Token) -> bool:
    """As in "did not go", "was not ill", "no delay", "no one went" and "without going"."""
    holder = word.head if word.dep_ == "acomp" else word
    if _dependents(holder, "neg") or word.head.lower_ == "without":
        return True
    subjects = _dependents(holder, "nsubj", "nsubjpass")
    determiners = [one for noun in (word, *subjects) for one in _dependents(noun, "det")]
    return any(one.lower_ in _NOBODY or one.lower_ == "no" for one in subjects + determiners)
