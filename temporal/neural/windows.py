"""A document as windows of subwords. Each link lies in one window, which is encoded once for all.

A sentence too long for half a window is cut into pieces first, so no link is lost to truncation.

With four short sentences, the links (0, 1), (1, 1) and (1, 2) between them share the window
[0, 1, 2]. If that is as long as a window gets, the link (0, 3) has the window [0, 3].
"""

import bisect
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from temporal.algebra import dates, relations
from temporal.document import Document, Event, Link, Mention, Span
from temporal.facts import Analysis, Tokens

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


class Piece(NamedTuple):
    """A sentence, or a part of a long one."""

    ids: list[int]  # of its subwords
    offsets: list[Span]  # of those in the text


def windows(document: Document, tokenizer: Any, *, longest: int = WINDOW) -> list[Window]:
    """With `longest=0`, a window holds only the pieces in which a link's ends stand."""
    analysis = Analysis.of(document)
    room = tokenizer.model_max_length - 2  # beside the special tokens
    pieces = list(_pieces(analysis.tokens, tokenizer, min(PIECE, room // 2)))
    piece_of = _pieces_of_mentions(analysis, pieces)
    needs = [_needed_pieces(link, piece_of) for link in document.links]
    homes = _homes(set(needs), [len(piece.ids) for piece in pieces], min(longest, room))

    def end(name: str, home: Sequence[int]) -> End:
        if name not in piece_of:
            return End(range(1), _traits(document, name))
        own = piece_of[name]
        shift = 1 + sum(len(pieces[piece].ids) for piece in home if piece < own)
        first, stop = _subwords(document.mentions[name], pieces[own])
        return End(range(shift + first, shift + stop), _traits(document, name))

    result: dict[tuple[int, ...], Window] = {}
    for link, need in zip(document.links, needs, strict=True):
        home = homes[need]
        if home not in result:
            ids = [number for piece in home for number in pieces[piece].ids]
            result[home] = Window([tokenizer.cls_token_id, *ids, tokenizer.sep_token_id])
        pair = Pair(link, end(link.source, home), end(link.target, home), _layouts(analysis, link))
        result[home].pairs.append(pair)
    return list(result.values())


def _pieces(tokens: Tokens, tokenizer: Any, length: int) -> Iterator[Piece]:
    for sentence in filter(None, tokens.sentences):
        start = tokens.offsets[sentence.start][0]
        end = tokens.offsets[sentence[-1]][1]
        ids, offsets = _encoded(tokens.text, start, end, tokenizer)
        for first in range(0, len(ids), length):
            yield Piece(ids[first : first + length], offsets[first : first + length])


def _encoded(text: str, start: int, end: int, tokenizer: Any) -> Piece:
    """A stretch of the text, read with one space before it and one for each run of white space."""
    kept = [i for i in range(start, end) if not (text[i].isspace() and text[i - 1].isspace())]
    plain = " " + "".join(" " if text[i].isspace() else text[i] for i in kept)
    encoded = tokenizer(
        plain.encode(errors="replace").decode(),  # half of a surrogate pair becomes "?"
        add_special_tokens=False,
        return_offsets_mapping=True,
        split_special_tokens=True,
        verbose=False,
    )
    in_text = [start, *kept, end]  # for each place in `plain`
    offsets = [
        (in_text[first], in_text[max(stop - 1, first)] + 1)
        for first, stop in encoded["offset_mapping"]
    ]
    return Piece(encoded["input_ids"], offsets)


def _pieces_of_mentions(analysis: Analysis, pieces: Sequence[Piece]) -> dict[str, int]:
    """The piece in which each mention starts, if it has words."""
    if not pieces:
        return {}
    limits = [piece.offsets[-1][1] for piece in pieces[:-1]]
    mentions = analysis.document.mentions
    return {name: bisect.bisect(limits, mentions[name].start) for name in analysis.spans}


def _needed_pieces(link: Link, piece_of: Mapping[str, int]) -> tuple[int, ...]:
    needed = {piece_of[end] for end in (link.source, link.target) if end in piece_of}
    return tuple(sorted(needed))


def _subwords(mention: Mention, piece: Piece) -> tuple[int, int]:
    """Where a mention's subwords start and stop in its piece. It gets one at least."""
    first = bisect.bisect(piece.offsets, mention.start, key=lambda span: span[1])
    first = min(first, len(piece.offsets) - 1)
    stop = bisect.bisect_left(piece.offsets, mention.end, key=lambda span: span[0])
    return first, max(stop, first + 1)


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
        to_date = dates.order(mention.value, document.date or "", document.date)
        traits = [mention.type, to_date or relations.VAGUE]
    return [TRAITS.index(trait) for trait in traits if trait in TRAITS]


def _layouts(analysis: Analysis, link: Link) -> tuple[int, int]:
    mentions = analysis.document.mentions
    task = link.task if link.task in ("E", "F") else None
    # Tasks E and F have a direction of their own; for any other link it is the text's.
    is_forward = bool(task) or mentions[link.source].start <= mentions[link.target].start
    gap = "same sentence" if analysis.same_sentence(link.source, link.target) else "apart"
    forwards = LAYOUTS.index(("forward", gap, task))
    backwards = LAYOUTS.index(("backward", gap, task))
    return (forwards, backwards) if is_forward else (backwards, forwards)
