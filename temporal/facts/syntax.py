"""Facts from the `--spacy` pipeline's tags and dependencies. Without one they are all empty.

No maintained role labeller installs with pip, so the roles are read off the dependency tree.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from temporal.facts.analysis import Analysis
from temporal.facts.pairs import AskedPairs
from temporal.facts.registry import Row, fact, pair_fact
from temporal.facts.signals import pair_signals

if TYPE_CHECKING:
    from spacy.tokens import Token

SYNTAX_FACTS = frozenset(
    {
        *("tag", "sameTag", "posTime", "chunk", "depWord", "depPos", "depLabel", "marker"),
        *("mainVerb", "modalVerb", "governor", "dep", "signalDep", "srl", "srlWord", "srlPOS"),
    }
)

_ROLES = {
    **dict.fromkeys(("nsubj", "csubj", "agent"), "A0"),
    **dict.fromkeys(("dobj", "nsubjpass", "ccomp", "xcomp", "attr"), "A1"),
}
_TEMPORAL_ROLE = "AM-TMP"
_CHUNKS = {"VERB": "VP", "AUX": "VP", "ADJ": "ADJP", "ADV": "ADVP", "ADP": "PP"}
_MARKERS = ("mark", "aux", "auxpass", "advmod", "neg")
_LONGEST_PATH = 4


def _heads(analysis: Analysis, annotation: str = "DEP") -> dict[str, "Token"]:
    """Each mention's main token, unless the pipeline lacks this annotation."""
    doc = analysis.parse
    if doc is None or not doc.has_annotation(annotation):
        return {}
    return {name: doc[i] for name, i in analysis.heads.items()}


def _events_by_head(analysis: Analysis) -> dict[int, str]:
    return {analysis.heads[name]: name for name in analysis.event_ids}


def _is_root(token: "Token") -> bool:
    return token.head == token


@fact("tag")
def tag(analysis: Analysis) -> Iterator[Row]:
    for name, token in _heads(analysis, "TAG").items():
        yield name, token.tag_


@pair_fact("sameTag")
def same_tag(asked: AskedPairs) -> Iterator[Row]:
    tags = {name: token.tag for name, token in _heads(asked.analysis, "TAG").items()}
    return iter(asked.pairs[asked.pairs.agreeing(tags)])


@fact("posTime")
def pos_time(analysis: Analysis) -> Iterator[Row]:
    heads = _heads(analysis, "TAG")
    for time in analysis.times:
        if time.id in heads:
            for i in analysis.spans[time.id]:
                yield time.id, heads[time.id].doc[i].tag_


@fact("chunk")
def chunk(analysis: Analysis) -> Iterator[Row]:
    for name, token in _heads(analysis).items():
        modifies_noun = token.dep_ in ("amod", "compound", "nummod")
        yield name, "NP" if modifies_noun else _CHUNKS.get(token.pos_, "NP")


@fact("depWord")
def dep_word(analysis: Analysis) -> Iterator[Row]:
    for name, token in _heads(analysis).items():
        if not _is_root(token):
            yield name, token.head.lower_


@fact("depPos")
def dep_pos(analysis: Analysis) -> Iterator[Row]:
    for name, token in _heads(analysis).items():
        if not _is_root(token):
            yield name, token.head.tag_


@fact("depLabel")
def dep_label(analysis: Analysis) -> Iterator[Row]:
    for name, token in _heads(analysis).items():
        yield name, token.dep_


@fact("marker")
def marker(analysis: Analysis) -> Iterator[Row]:
    for name, token in _heads(analysis).items():
        for child in token.children:
            if child.dep_ in _MARKERS:
                yield name, child.lower_


@fact("mainVerb")
def main_verb(analysis: Analysis) -> Iterator[Row]:
    for name, token in _heads(analysis).items():
        if _is_root(token):
            yield (name,)


@fact("modalVerb")
def modal_verb(analysis: Analysis) -> Iterator[Row]:
    for name, token in _heads(analysis).items():
        if any(child.tag_ == "MD" for child in token.children):
            yield (name,)


@fact("governor")
def governor(analysis: Analysis) -> Iterator[Row]:
    events = _events_by_head(analysis)
    for name, token in _heads(analysis).items():
        above = [events[ancestor.i] for ancestor in token.ancestors if ancestor.i in events]
        if above:
            yield name, above[0]


@pair_fact("dep")
def dep(asked: AskedPairs) -> Iterator[Row]:
    if heads := _heads(asked.analysis):
        for a, b in asked.close:
            yield a, b, _path(heads[a], heads[b])


@pair_fact("signalDep")
def signal_dep(asked: AskedPairs) -> Iterator[Row]:
    analysis = asked.analysis
    heads = _heads(analysis)
    if not heads:
        return
    signals = pair_signals(asked)
    for (a, b), i in zip(signals.pairs, signals.token.tolist(), strict=True):
        for side, end in (("Source", a), ("Target", b)):
            if analysis.sentence(end) == analysis.tokens.sentence_of[i]:
                yield a, b, f"{side} {_path(heads[end].doc[i], heads[end])}"


@fact("srl")
def srl(analysis: Analysis) -> Iterator[Row]:
    times = {time.id for time in analysis.times}
    events = _events_by_head(analysis)
    for name, token in _heads(analysis).items():
        top = _top_of_phrase(token, events)
        role = _ROLES.get(top.dep_, _TEMPORAL_ROLE if name in times else None)
        if role is None or _is_root(top) or top.head.i not in events:
            continue
        verbs = [top.head]
        if role == _TEMPORAL_ROLE:  # "On Monday she came and left": the verbs share their time
            verbs += [child for child in top.head.rights if child.dep_ in ("conj", "xcomp")]
        for verb in verbs:
            if verb.i in events:
                yield events[verb.i], name, role


def _top_of_phrase(token: "Token", events: dict[int, str]) -> "Token":
    """The highest token above this one that is still below any event or verb."""
    for ancestor in token.ancestors:
        if ancestor.i in events or ancestor.pos_ in ("VERB", "AUX"):
            break
        token = ancestor
    return token


@fact("srlWord")
def srl_word(analysis: Analysis) -> Iterator[Row]:
    for name, role, token in _arguments(analysis):
        yield name, f"{role} {token.lower_}"


@fact("srlPOS")
def srl_pos(analysis: Analysis) -> Iterator[Row]:
    for name, role, token in _arguments(analysis):
        yield name, f"{role} {token.tag_}"


def _arguments(analysis: Analysis) -> Iterator[tuple[str, str, "Token"]]:
    """The head of each argument of an event, and the predicate of each mention that is one."""
    heads = _heads(analysis)
    if not heads:
        return
    for event in analysis.event_ids:
        for child in heads[event].children:
            if child.dep_ in _ROLES:
                yield event, _ROLES[child.dep_], child
    for event, name, role in srl(analysis):
        yield name, f"{role}-of", heads[event]


def _path(first: "Token", second: "Token") -> str:
    """The labels up from the first token and down to the second; of a long path, its shape."""
    up = [first, *first.ancestors]
    down = [second, *second.ancestors]
    while up and down and up[-1] == down[-1]:
        up.pop()
        down.pop()
    if len(up) + len(down) > _LONGEST_PATH:
        rise = "<" if up else ""
        fall = ">" if down else ""
        return f"{rise}far{fall}"
    steps = [f"<{token.dep_}" for token in up]
    steps += [f"{token.dep_}>" for token in reversed(down)]
    return " ".join(steps)
