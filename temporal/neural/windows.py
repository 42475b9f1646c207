"""A document as windows of subwords. Each link lies in one window, which is encoded once for all.

A sentence too long for half a window is cut into pieces first, so no link is lost to truncation.

With four short sentences, the links (0, 1), (1, 1) and (1, 2) between them share the window
[0, 1, 2]. If that is as long as a window gets, the link (0, 3) has the window [0, 3].
"""

import bisect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple

from temporal.document import Document, Link, Mention, Span
from temporal.facts import Analysis, Tokens
from temporal.neural.traits import geometry, traits
from temporal.support.arrays import Floats

PIECE = 120  # subwords; fewer if two pieces and the special tokens would not fit the encoder
SHORTEST_WINDOW = 10


class End(NamedTuple):
    subwords: range  # in the window; a mention with no words has the window's first token
    traits: list[bool]


class Pair(NamedTuple):
    head: int  # the number of the head that scores it
    number: int  # its place among that head's links
    link: Link
    source: End
    target: End
    layouts: list[int]  # as the link is written, and read backwards
    distance: int


@dataclass
class Window:
    ids: list[int]
    pairs: list[Pair] = field(default_factory=list)
    # In tuning: for each head, the probabilities that its links should get.
    targets: Mapping[int, Floats] = field(default_factory=dict)


class Piece(NamedTuple):
    """A sentence, or a part of a long one."""

    ids: list[int]  # of its subwords
    offsets: list[Span]  # of those in the text


def windows(
    views: Sequence[tuple[int, Document]], analysis: Analysis, tokenizer: Any, longest: int
) -> list[Window]:
    """Each view is a head's number, and the same document with the links that this head scores.

    Neighbouring pieces share a window while it has no more than `longest` subwords.
    """
    places = [(head, number) for head, view in views for number in range(len(view.links))]
    links = [link for _, view in views for link in view.links]
    document = replace(views[0][1], links=links)
    room = tokenizer.model_max_length - 2  # beside the special tokens
    pieces = list(_pieces(analysis.tokens, tokenizer, min(PIECE, room // 2)))
    piece_of = _pieces_of_mentions(analysis, pieces)
    needs = [_needed_pieces(link, piece_of) for link in links]
    homes = _homes(set(needs), [len(piece.ids) for piece in pieces], min(longest, room))
    traits_of = dict(zip(document.mention_ids, traits(document).tolist(), strict=True))
    layouts, distances = geometry(document, analysis)

    @cache
    def end(name: str, home: tuple[int, ...]) -> End:
        if name not in piece_of:
            return End(range(1), traits_of[name])
        own = piece_of[name]
        shift = 1 + sum(len(pieces[piece].ids) for piece in home if piece < own)
        first, stop = _subwords(document.mentions[name], pieces[own])
        return End(range(shift + first, shift + stop), traits_of[name])

    result: dict[tuple[int, ...], Window] = {}
    described = zip(places, links, needs, layouts.T.tolist(), distances.tolist(), strict=True)
    for place, link, need, its_layouts, distance in described:
        home = homes[need]
        if home not in result:
            ids = [number for piece in home for number in pieces[piece].ids]
            result[home] = Window([tokenizer.cls_token_id, *ids, tokenizer.sep_token_id])
        ends = end(link.source, home), end(link.target, home)
        result[home].pairs.append(Pair(*place, link, *ends, its_layouts, distance))
    return list(result.values())


def batches(some: Sequence[Window], size: int) -> Iterator[list[Window]]:
    """Windows of like length together, up to `size` subwords with their padding."""
    batch: list[Window] = []
    for window in sorted(some, key=lambda window: len(window.ids)):
        if batch and (len(batch) + 1) * len(window.ids) > size:
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch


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
