"""Facts from the `--spacy` pipeline's tags and dependencies. Without one they are all empty.

No maintained role labeller installs with pip, so the roles are read off the dependency tree.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from temporal.facts import surface
from temporal.facts.analysis import Analysis, AskedPairs, Row, fact, pair_fact

if TYPE_CHECKING:
    from spacy.tokens import Token

_ROLES = {"nsubj": "A0", "csubj": "A0", "agent": "A0"} | dict.fromkeys(
    ("dobj", "nsubjpass", "ccomp", "xcomp", "attr"), "A1"
)
_CHUNKS = {"VERB": "VP", "AUX": "VP", "ADJ": "ADJP", "ADV": "ADVP", "ADP": "PP"}
_LONGEST_PATH = 4


def _heads(analysis: Analysis, annotation: str = "DEP") -> dict[str, "Token"]:
    doc = analysis.parse
    if doc is None or not doc.has_annotation(annotation):
        return {}
    return {name: doc[i] for name, i in analysis.heads.items()}


@fact("tag")
def tag(analysis: Analysis) -> Iterator[Row]:
    return ((name, token.tag_) for name, token in _heads(analysis, "TAG").items())


@pair_fact("sameTag")
def same_tag(asked: AskedPairs) -> Iterator[Row]:
    heads = _heads(asked.analysis, "TAG")
    return ((a, b) for a, b in asked.worded_pairs if heads and heads[a].tag == heads[b].tag)


@fact("posTime")
def pos_time(analysis: Analysis) -> Iterator[Row]:
    heads = _heads(analysis, "TAG")
    return (
        (t.id, heads[t.id].doc[i].tag_)
        for t in analysis.times
        if heads
        for i in analysis.spans[t.id]
    )


@fact("chunk")
def chunk(analysis: Analysis) -> Iterator[Row]:
    for name, token in _heads(analysis).items():
        modifies_noun = token.dep_ in ("amod", "compound", "nummod")
        yield name, "NP" if modifies_noun else _CHUNKS.get(token.pos_, "NP")


@fact("depWord")
def dep_word(analysis: Analysis) -> Iterator[Row]:
    return (
        (name, token.head.lower_) for name, token in _heads(analysis).items() if token.head != token
    )


@fact("depPos")
def dep_pos(analysis: Analysis) -> Iterator[Row]:
    return (
        (name, token.head.tag_) for name, token in _heads(analysis).items() if token.head != token
    )


@fact("depLabel")
def dep_label(analysis: Analysis) -> Iterator[Row]:
    return ((name, token.dep_) for name, token in _heads(analysis).items())


@fact("marker")
def marker(analysis: Analysis) -> Iterator[Row]:
    for name, token in _heads(analysis).items():
        children = (
            child
            for child in token.children
            if child.dep_ in ("mark", "aux", "auxpass", "advmod", "neg")
        )
        yield from ((name, child.lower_) for child in children)


@fact("mainVerb")
def main_verb(analysis: Analysis) -> Iterator[Row]:
    return ((name,) for name, token in _heads(analysis).items() if token.head == token)


@fact("modalVerb")
def modal_verb(analysis: Analysis) -> Iterator[Row]:
    return (
        (name,)
        for name, token in _heads(analysis).items()
        if any(c.tag_ == "MD" for c in token.children)
    )


@fact("governor")
def governor(analysis: Analysis) -> Iterator[Row]:
    heads = _heads(analysis)
    events = {analysis.heads[event.id]: event.id for event in analysis.events}
    for name, token in heads.items():
        if above := next((events[other.i] for other in token.ancestors if other.i in events), None):
            yield name, above


@pair_fact("dep")
def dep(asked: AskedPairs) -> Iterator[Row]:
    heads = _heads(asked.analysis)
    return ((a, b, _path(heads[a], heads[b])) for a, b in asked.close_pairs if heads)


@pair_fact("signalDep")
def signal_dep(asked: AskedPairs) -> Iterator[Row]:
    heads = _heads(asked.analysis)
    for a, b, _, _, i in surface.signals(asked) if heads else ():
        for side, end in (("Source", a), ("Target", b)):
            if asked.analysis.sentence(end) == asked.analysis.tokens.sentence_of[i]:
                yield a, b, f"{side} {_path(heads[end].doc[i], heads[end])}"


@fact("srl")
def srl(analysis: Analysis) -> Iterator[Row]:
    heads, times = _heads(analysis), {time.id for time in analysis.times}
    events = {analysis.heads[event.id]: event.id for event in analysis.events}
    for name, token in heads.items():
        top = token  # of the phrase that hangs on an event
        while top.head != top and top.head.i not in events and top.head.pos_ not in ("VERB", "AUX"):
            top = top.head
        role = "AM-TMP" if name in times and top.dep_ not in _ROLES else _ROLES.get(top.dep_)
        if role and top.head != top and top.head.i in events:
            sharing = [
                child
                for child in top.head.rights
                if child.dep_ in ("conj", "xcomp") and role == "AM-TMP"
            ]
            yield from (
                (events[verb.i], name, role) for verb in (top.head, *sharing) if verb.i in events
            )


@fact("srlWord")
def srl_word(analysis: Analysis) -> Iterator[Row]:
    return ((name, f"{role} {token.lower_}") for name, role, token in _arguments(analysis))


@fact("srlPOS")
def srl_pos(analysis: Analysis) -> Iterator[Row]:
    return ((name, f"{role} {token.tag_}") for name, role, token in _arguments(analysis))


def _arguments(analysis: Analysis) -> Iterator[tuple[str, str, "Token"]]:
    """The head of each argument of an event, and the predicate of each mention that is one."""
    heads = _heads(analysis)
    for event in analysis.events if heads else ():
        yield from (
            (event.id, _ROLES[c.dep_], c) for c in heads[event.id].children if c.dep_ in _ROLES
        )
    yield from ((name, f"{role}-of", heads[event]) for event, name, role in srl(analysis))


def _path(first: "Token", second: "Token") -> str:
    """The labels up from the first token and down to the second; of a long path, its shape."""
    up, down = [first, *first.ancestors], [second, *second.ancestors]
    while up and down and up[-1] == down[-1]:
        del up[-1], down[-1]
    if len(up) + len(down) > _LONGEST_PATH:
        return "<" * bool(up) + "far" + ">" * bool(down)
    return " ".join(
        [*(f"<{token.dep_}" for token in up), *(f"{token.dep_}>" for token in reversed(down))]
    )
