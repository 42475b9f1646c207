"""Temporal signals, such as "prior to", that stand shortly before either mention of a pair.

In "After it rained, we left before noon", the pair (rained, left) has AFTER at BEGIN, since that
signal opens the sentence. The pair (left, noon) has that one too, and BEFORE at BETWEEN.
"""

import bisect
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

import mln
from temporal.facts.analysis import NOWHERE, Analysis
from temporal.facts.pairs import AskedPairs, Pairs
from temporal.facts.registry import pair_fact
from temporal.facts.text import Tokens
from temporal.facts.words import CLOSE
from temporal.languages.english import lexicon
from temporal.support.arrays import Ints

_CLUSTERS = list(dict.fromkeys(lexicon.SIGNALS.values()))
_LONGEST_PHRASE = 4
# For the earlier mention and then the later: a signal within a sentence, and one that opens it.
_SIDES = ("BEFORE", "BEGIN", "BETWEEN", "BEGIN-NEXT")


class Phrase(NamedTuple):
    first: int  # its first token
    last: int
    cluster: str


class PairSignals(NamedTuple):
    """Arrays with an entry for each signal of each pair."""

    pairs: Pairs
    cluster: Ints
    side: Ints
    token: Ints  # its first


@pair_fact("signal")
def signal(asked: AskedPairs) -> mln.Columns:
    found = pair_signals(asked)
    return found.pairs.facts(mln.Coded(found.cluster, _CLUSTERS), mln.Coded(found.side, _SIDES))


def pair_signals(asked: AskedPairs) -> PairSignals:
    pairs = asked.worded
    start = asked.analysis.places.start
    token, cluster, opens_sentence = _nearest_signals(asked.analysis).T
    is_forward = start[pairs.first] <= start[pairs.second]
    ends = np.where(is_forward, [pairs.first, pairs.second], [pairs.second, pairs.first])
    earlier, later = ends
    # The later mention's signal counts only if it stands between the two.
    is_later, pair = np.nonzero([token[earlier] != NOWHERE, token[later] > start[earlier]])
    mention = ends[is_later, pair]
    side = 2 * is_later + opens_sentence[mention]
    return PairSignals(pairs[pair], cluster[mention], side, token[mention])


def _nearest_signals(analysis: Analysis) -> Ints:
    """A row for each mention: the first token of the last signal shortly before it, or NOWHERE;
    that signal's cluster; and whether it opens the sentence."""
    phrases = find_phrases(analysis.tokens, analysis.language.signals)
    signals = {phrase.last: phrase for phrase in phrases}
    last_tokens = sorted(signals)
    numbers = analysis.document.numbers
    rows = [(NOWHERE, 0, False)] * len(numbers)
    for name, span in analysis.spans.items():
        earlier = bisect.bisect_left(last_tokens, span.start)
        sentence = analysis.tokens.sentence_at(span.start)
        if earlier and last_tokens[earlier - 1] >= max(sentence.start, span.start - CLOSE):
            first, _, cluster = signals[last_tokens[earlier - 1]]
            rows[numbers[name]] = (first, _CLUSTERS.index(cluster), first == sentence.start)
    return np.array(rows, np.int64)


def find_phrases(tokens: Tokens, clusters: Mapping[tuple[str, ...], str]) -> Iterator[Phrase]:
    """The longest of these phrases that starts at each token, in the text's order."""
    for first in tokens.find({phrase[0] for phrase in clusters}):
        phrase = tuple(tokens.words[first : first + _LONGEST_PHRASE])
        while phrase and phrase not in clusters:
            phrase = phrase[:-1]
        if phrase:
            yield Phrase(first, first + len(phrase) - 1, clusters[phrase])
