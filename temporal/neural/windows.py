"""A document as windows of subwords. Each link lies in one window, which is encoded once for all.

A sentence too long for half a window is cut into pieces first, so no link is lost to truncation.
"""

import bisect
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from temporal.algebra import dates, relations
from temporal.document import Document, Event, Link
from temporal.facts import Analysis

PIECE = 120  # subwords; fewer if two pieces and the special tokens would not fit the encoder
SHORTEST_WINDOW = 10
WINDOW = 110  # neighbouring pieces share a window while it stays this short

# What the head is told beside the words: each of these has an embedding.
TRAITS = (
    *("PAST", "PRESENT", "FUTURE", "INFINITIVE", "PRESPART", "PASTPART"),
    *("PROGRESSIVE", "PERFECTIVE", "PERFECTIVE_PROGRESSIVE", "NEG", "NOUN", "ADJECTIVE"),
    *("OCCURRENCE", "PERCEPTION", "REPORTING", "ASPECTUAL", "STATE", "I_STATE", "I_ACTION"),
    *("DATE", "TIME", "DURATION", "SET", "DCT", *relations.DENSE),
)
LAYOUTS = tuple(
    itertools.product(("forward", "backward"), ("same sentence", "apart"), (None, "E", "F"))
)


@dataclass(frozen=True)
class End:
    subwords: range  # in the window; a mention with no words has the window's first token
    traits: list[int]


@dataclass(frozen=True)
class Pair:
    link: Link
    source: End
    target: End
    layouts: tuple[int, int]  # as the link is written, and read backwards


@dataclass
class Window:
    ids: list[int]
    pairs: list[Pair] = field(default_factory=list)


def windows(document: Document, tokenizer: Any, *, longest: int = WINDOW) -> list[Window]:
    """With `longest=0`, a window holds only the pieces in which a link's ends stand."""
    analysis = Analysis.of(document)
    room = tokenizer.model_max_length - 2  # beside the special tokens
    pieces = list(_pieces(analysis, tokenizer, min(PIECE, room // 2)))
    piece_ends = [offsets[-1][1] for _, offsets in pieces]
    piece_of = {
        name: min(bisect.bisect(piece_ends, document.mentions[name].start), len(pieces) - 1)
        for name in (analysis.spans if pieces else ())
    }
    needs = [
        tuple(sorted({piece_of[e] for e in (link.source, link.target) if e in piece_of}))
        for link in document.links
    ]
    homes = _homes(set(needs), [len(ids) for ids, _ in pieces], min(longest, room))
    result: dict[tuple[int, ...], Window] = {}
    for link, need in zip(document.links, needs, strict=True):
        home = homes[need]
        if home not in result:
            ids = [number for piece in home for number in pieces[piece][0]]
            result[home] = Window([tokenizer.cls_token_id, *ids, tokenizer.sep_token_id])
        ends = []
        for name in (link.source, link.target):
            subwords = range(1)
            if name in piece_of:
                mention, offsets = document.mentions[name], pieces[piece_of[name]][1]
                before = 1 + sum(len(pieces[piece][0]) for piece in home if piece < piece_of[name])
                first = min(
                    bisect.bisect(offsets, mention.start, key=lambda span: span[1]),
                    len(offsets) - 1,
                )
                last = bisect.bisect_left(offsets, mention.end, key=lambda span: span[0])
                subwords = range(before + first, before + max(last, first + 1))
            ends.append(End(subwords, _traits(document, name)))
        result[home].pairs.append(Pair(link, ends[0], ends[1], _layouts(analysis, link)))
    return list(result.values())


def _pieces(
    analysis: Analysis, tokenizer: Any, length: int
) -> Iterator[tuple[list[int], list[tuple[int, int]]]]:
    """Each piece's subwords, and their offsets into the text."""
    for sentence in filter(None, analysis.tokens.sentences):
        start, end = (
            analysis.tokens.offsets[sentence.start][0],
            analysis.tokens.offsets[sentence[-1]][1],
        )
        kept = [
            i
            for i in range(start, end)
            if not (analysis.document.text[i].isspace() and analysis.document.text[i - 1].isspace())
        ]
        text = " " + "".join(" " if (c := analysis.document.text[i]).isspace() else c for i in kept)
        encoded = tokenizer(
            text.encode(errors="replace").decode(),  # half of a surrogate pair becomes "?"
            add_special_tokens=False,
            return_offsets_mapping=True,
            split_special_tokens=True,
            verbose=False,
        )
        ids, place = encoded["input_ids"], [start, *kept, end]
        offsets = [
            (place[first], place[max(last - 1, first)] + 1)
            for first, last in encoded["offset_mapping"]
        ]
        for first in range(0, len(ids), length):
            yield ids[first : first + length], offsets[first : first + length]


def _homes(
    needs: set[tuple[int, ...]], lengths: Sequence[int], longest: int
) -> dict[tuple[int, ...], tuple[int, ...]]:
    """For each set of pieces that a link needs, the pieces of its window."""
    groups: list[list[tuple[int, ...]]] = []
    covered: set[int] = set()
    for need in sorted(needs, key=lambda need: (need[-1:], need)):
        wider = covered.union(need)
        if groups and (wider == covered or sum(lengths[piece] for piece in wider) <= longest):
            groups[-1].append(need)
            covered = wider
        else:
            groups.append([need])
            covered = set(need)
    return {need: tuple(sorted(set().union(*group))) for group in groups for need in group}


def _traits(document: Document, name: str) -> list[int]:
    mention = document.mentions[name]
    if isinstance(mention, Event):
        traits = [mention.cls, mention.tense, mention.aspect, mention.polarity, mention.pos]
    elif name == document.date_id:
        traits = ["DCT"]
    else:
        traits = [
            mention.type,
            dates.order(mention.value, document.date or "", document.date) or relations.VAGUE,
        ]
    return [TRAITS.index(trait) for trait in traits if trait in TRAITS]


def _layouts(analysis: Analysis, link: Link) -> tuple[int, int]:
    mentions, task = analysis.document.mentions, link.task if link.task in ("E", "F") else None
    # Tasks E and F have a direction of their own; for any other link it is the text's.
    forward = bool(task) or mentions[link.source].start <= mentions[link.target].start
    gap = "same sentence" if analysis.same_sentence(link.source, link.target) else "apart"
    one, other = (LAYOUTS.index((way, gap, task)) for way in ("forward", "backward"))
    return (one, other) if forward else (other, one)
