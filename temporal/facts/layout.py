"""Facts about how the two mentions of a pair stand in the text, found for all pairs at once."""

from collections.abc import Sequence

import numpy as np

import mln
from temporal.facts.pairs import AskedPairs, Pairs
from temporal.facts.registry import pair_fact
from temporal.facts.words import CLOSE
from temporal.support.arrays import Ints

_LAYOUTS = [way + gap for way in ("Forward", "Backward") for gap in ("0", "1", "More")]
_BRIDGE_MARKS = {",", '"', ',"', ""}  # given tokens can be any of these
_LONGEST_BRIDGE = 3


class _Buckets:
    """Names a number by the first limit that it does not pass, or else "More"."""

    def __init__(self, limits: Sequence[int]) -> None:
        self._limits = np.array(limits)
        self._names = [*map(str, limits), "More"]

    def of(self, numbers: Ints) -> mln.Coded:
        return mln.Coded(self._limits.searchsorted(numbers), self._names)


_TOKEN_BUCKETS = _Buckets([0, 1, 2, 4, 8, 16])
_MENTION_BUCKETS = _Buckets([0, 1, 3])


@pair_fact("sameSentence")
def same_sentence(asked: AskedPairs) -> mln.Columns:
    return asked.close.facts()


@pair_fact("layout")
def layout(asked: AskedPairs) -> mln.Columns:
    pairs = asked.worded
    places = asked.analysis.places
    is_backward = places.start[pairs.first] > places.start[pairs.second]
    sentences_apart = abs(places.sentence[pairs.first] - places.sentence[pairs.second])
    codes = np.where(is_backward, _LAYOUTS.index("Backward0"), 0) + np.minimum(sentences_apart, 2)
    return pairs.facts(mln.Coded(codes, _LAYOUTS))


@pair_fact("tokenDistance")
def token_distance(asked: AskedPairs) -> mln.Columns:
    start, stop = asked.gaps
    return asked.close.facts(_TOKEN_BUCKETS.of(stop - start))


@pair_fact("entityDistance")
def entity_distance(asked: AskedPairs) -> mln.Columns:
    pairs = asked.worded
    rank = asked.analysis.places.rank
    mentions_between = abs(rank[pairs.first] - rank[pairs.second]) - 1
    return pairs.facts(_MENTION_BUCKETS.of(mentions_between))


@pair_fact("wordBetween")
def word_between(asked: AskedPairs) -> mln.Columns:
    pairs, start, stop = _short_gaps(asked)
    pair, step = (np.arange(CLOSE) < (stop - start)[:, None]).nonzero()
    return pairs[pair].facts(mln.Coded(start[pair] + step, asked.analysis.tokens.words))


@pair_fact("bridge")
def bridge(asked: AskedPairs) -> mln.Columns:
    pairs, start, stop = _short_gaps(asked)
    tokens = asked.analysis.tokens
    places = tokens.find(asked.analysis.language.connectives | _BRIDGE_MARKS)
    words = [tokens.words[place] for place in places]
    firsts, stops = np.searchsorted(places, [start, stop]).tolist()
    in_gaps = (words[first:last] for first, last in zip(firsts, stops, strict=True))
    return pairs.facts([" ".join(some[:_LONGEST_BRIDGE]) for some in in_gaps])


@pair_fact("sameStem")
def same_stem(asked: AskedPairs) -> mln.Columns:
    stem = asked.analysis.language.stem
    stems = {name: stem(word) for name, word in asked.analysis.event_words.items()}
    return asked.pairs[asked.pairs.agreeing(stems)].facts()


def _short_gaps(asked: AskedPairs) -> tuple[Pairs, Ints, Ints]:
    """The pairs with few tokens between their mentions, and where those start and stop."""
    start, stop = asked.gaps
    is_short = stop - start <= CLOSE
    return asked.close[is_short], start[is_short], stop[is_short]
