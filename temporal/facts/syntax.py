"""Facts from the `--spacy` pipeline's tags and dependencies. Without one they are all empty."""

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
        *("mainVerb", "modalVerb", "governor", "dep", "signalDep"),
        *("srl", "srlWord", "srlPOS", "argument", "argumentWord", "argumentPOS"),
    }
)

_CHUNKS = {"VERB": "VP", "AUX": "VP", "ADJ": "ADJP", "ADV": "ADVP", "ADP": "PP"}
_MARKERS = ("mark", "aux", "auxpass", "advmod", "neg")
_LONGEST_PATH = 4


def head_tokens(analysis: Analysis, annotation: str = "DEP") -> dict[str, "Token"]:
    """Each mention's main token, unless the pipeline lacks this annotation."""
    doc = analysis.parse
    if doc is None or not doc.has_annotation(annotation):
        return {}
    return {name: doc[i] for name, i in analysis.heads.items()}


def events_by_head(analysis: Analysis) -> dict[int, str]:
    return {analysis.heads[name]: name for name in analysis.event_ids}


def _is_root(token: "Token") -> bool:
    return token.head == token


@fact("tag")
def tag(analysis: Analysis) -> Iterator[Row]:
    for name, token in head_tokens(analysis, "TAG").items():
        yield name, token.tag_


@pair_fact("sameTag")
def same_tag(asked: AskedPairs) -> Iterator[Row]:
    tags = {name: token.tag for name, token in head_tokens(asked.analysis, "TAG").items()}
    return iter(asked.pairs[asked.pairs.agreeing(tags)])


@fact("posTime")
def pos_time(analysis: Analysis) -> Iterator[Row]:
    heads = head_tokens(analysis, "TAG")
    for time in analysis.times:
        if time.id in heads:
            for i in analysis.spans[time.id]:
                yield time.id, heads[time.id].doc[i].tag_


@fact("chunk")
def chunk(analysis: Analysis) -> Iterator[Row]:
    for name, token in head_tokens(analysis).items():
        modifies_noun = token.dep_ in ("amod", "compound", "nummod")
        yield name, "NP" if modifies_noun else _CHUNKS.get(token.pos_, "NP")


@fact("depWord")
def dep_word(analysis: Analysis) -> Iterator[Row]:
    for name, token in head_tokens(analysis).items():
        if not _is_root(token):
            yield name, token.head.lower_


@fact("depPos")
def dep_pos(analysis: Analysis) -> Iterator[Row]:
    for name, token in head_tokens(analysis).items():
        if not _is_root(token):
            yield name, token.head.tag_


@fact("depLabel")
def dep_label(analysis: Analysis) -> Iterator[Row]:
    for name, token in head_tokens(analysis).items():
        yield name, token.dep_


@fact("marker")
def marker(analysis: Analysis) -> Iterator[Row]:
    for name, token in head_tokens(analysis).items():
        for child in token.children:
            if child.dep_ in _MARKERS:
                yield name, child.lower_


@fact("mainVerb")
def main_verb(analysis: Analysis) -> Iterator[Row]:
    for name, token in head_tokens(analysis).items():
        if _is_root(token):
            yield (name,)


@fact("modalVerb")
def modal_verb(analysis: Analysis) -> Iterator[Row]:
    for name, token in head_tokens(analysis).items():
        if any(child.tag_ == "MD" for child in token.children):
            yield (name,)


@fact("governor")
def governor(analysis: Analysis) -> Iterator[Row]:
    events = events_by_head(analysis)
    for name, token in head_tokens(analysis).items():
        above = [events[ancestor.i] for ancestor in token.ancestors if ancestor.i in events]
        if above:
            yield name, above[0]


@pair_fact("dep")
def dep(asked: AskedPairs) -> Iterator[Row]:
    if heads := head_tokens(asked.analysis):
        for a, b in asked.close:
            yield a, b, _path(heads[a], heads[b])


@pair_fact("signalDep")
def signal_dep(asked: AskedPairs) -> Iterator[Row]:
    analysis = asked.analysis
    heads = head_tokens(analysis)
    if not heads:
        return
    signals = pair_signals(asked)
    for (a, b), i in zip(signals.pairs, signals.token.tolist(), strict=True):
        for side, end in (("Source", a), ("Target", b)):
            if analysis.sentence(end) == analysis.tokens.sentence_of[i]:
                yield a, b, f"{side} {_path(heads[end].doc[i], heads[end])}"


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
