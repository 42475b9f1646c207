"""Facts from the words and their order, which need no parser."""

import bisect
import itertools
from collections.abc import Iterator

from temporal.algebra import dates, relations
from temporal.document import Timex
from temporal.facts.analysis import Analysis, AskedPairs, Row, fact, pair_fact
from temporal.languages.english import lexicon, stemmer

_EDGE = "<edge>"
_FINITE = ("PAST", "PRESENT", "FUTURE")
_CLOSE = 12  # words: how far back a cue is sought, and how long a gap is still described


def _bucket(number: int, *limits: int) -> str:
    """The first limit that the number does not pass."""
    return next((str(limit) for limit in limits if number <= limit), "More")


@fact("wordEvent")
def word_event(analysis: Analysis) -> Iterator[Row]:
    return (
        (event.id, analysis.tokens.words[analysis.heads[event.id]]) for event in analysis.events
    )


@fact("stem")
def stem(analysis: Analysis) -> Iterator[Row]:
    return ((event, stemmer.stem(word)) for event, word in word_event(analysis))


@fact("wordTime")
def word_time(analysis: Analysis) -> Iterator[Row]:
    return (
        (time.id, analysis.tokens.words[i])
        for time in analysis.times
        for i in analysis.spans[time.id]
    )


@fact("previousWord")
def previous_word(analysis: Analysis) -> Iterator[Row]:
    return ((name, [*analysis.before(name, 1), _EDGE][0]) for name in analysis.spans)


@fact("nextWord")
def next_word(analysis: Analysis) -> Iterator[Row]:
    return ((name, [*analysis.after(name, 1), _EDGE][0]) for name in analysis.spans)


@fact("wordBefore")
def word_before(analysis: Analysis) -> Iterator[Row]:
    return ((name, word) for name in analysis.spans for word in analysis.before(name, 4))


@fact("wordAfter")
def word_after(analysis: Analysis) -> Iterator[Row]:
    return ((name, word) for name in analysis.spans for word in analysis.after(name, 3))


@fact("auxiliaries")
def auxiliaries(analysis: Analysis) -> Iterator[Row]:
    for event in analysis.events:
        yield event.id, lexicon.verb_group(analysis.before(event.id, 5))


@fact("cue")
def cue(analysis: Analysis) -> Iterator[Row]:
    for name in analysis.spans:
        yield (
            name,
            next(
                (w for w in analysis.before(name, _CLOSE) if w in lexicon.CONNECTIVES or w == ","),
                _EDGE,
            ),
        )


@fact("hedge")
def hedge(analysis: Analysis) -> Iterator[Row]:
    for event in analysis.events:
        found = lexicon.HEDGES.union(lexicon.MODALS).intersection(
            analysis.before(event.id, 2 * _CLOSE)
        )
        yield from ((event.id, word) for word in sorted(found) or [_EDGE])


@fact("quoted")
def quoted(analysis: Analysis) -> Iterator[Row]:
    quotes = [0, *itertools.accumulate(word == '"' for word in analysis.tokens.words)]
    for event in analysis.events:
        first = analysis.spans[event.id].start
        if (
            quotes[first]
            - quotes[analysis.tokens.sentences[analysis.tokens.sentence_of[first]].start]
        ) % 2:
            yield (event.id,)


@fact("place")
def place(analysis: Analysis) -> Iterator[Row]:
    for events in analysis.by_sentence(analysis.events).values():
        for event in events:
            yield (
                event.id,
                "First" * (event is events[0]) + "Last" * (event is events[-1]) or "Middle",
            )


@fact("previousEvent")
def previous_event(analysis: Analysis) -> Iterator[Row]:
    for events in analysis.by_sentence(analysis.events).values():
        yield from ((event.id, previous.id) for previous, event in itertools.pairwise(events))


@fact("clauseTense")
def clause_tense(analysis: Analysis) -> Iterator[Row]:
    for events in analysis.by_sentence(analysis.events).values():
        tense = next((event.tense for event in events if event.tense in _FINITE), "NONE")
        for event in events:
            tense = event.tense if event.tense in _FINITE else tense
            yield event.id, tense if event.tense == tense else f"{event.tense} under {tense}"


@fact("nearTime")
def near_time(analysis: Analysis) -> Iterator[Row]:
    return ((event, time.id) for event, time in _nearest_times(analysis).items())


@pair_fact("nearOrder")
def near_order(asked: AskedPairs) -> Iterator[Row]:
    document = asked.analysis.document
    times = {
        **_nearest_times(asked.analysis),
        **{name: m for name, m in document.mentions.items() if isinstance(m, Timex)},
    }
    for a, b in asked.pairs:
        if a in times and b in times:
            order = (
                "Same"
                if times[a] is times[b]
                else dates.order(times[a].value, times[b].value, document.date)
            )
            yield a, b, order or relations.VAGUE


def _nearest_times(analysis: Analysis) -> dict[str, Timex]:
    nearest, times = {}, analysis.by_sentence(analysis.times)
    for event in analysis.events:
        if found := times.get(analysis.sentence(event.id)):
            after = bisect.bisect(found, event.start, key=lambda time: time.start)
            neighbours = found[max(after - 1, 0) : after + 1]
            nearest[event.id] = min(
                (len(analysis.between(event.id, t.id)), i, t) for i, t in enumerate(neighbours)
            )[2]
    return nearest


@pair_fact("sameSentence")
def same_sentence(asked: AskedPairs) -> Iterator[Row]:
    return iter(asked.close_pairs)


@pair_fact("layout")
def layout(asked: AskedPairs) -> Iterator[Row]:
    for a, b in asked.worded_pairs:
        first, second = asked.analysis.spans[a].start, asked.analysis.spans[b].start
        gap = abs(
            asked.analysis.tokens.sentence_of[first] - asked.analysis.tokens.sentence_of[second]
        )
        yield a, b, ("Forward" if first <= second else "Backward") + _bucket(gap, 0, 1)


@pair_fact("tokenDistance")
def token_distance(asked: AskedPairs) -> Iterator[Row]:
    return (
        (a, b, _bucket(len(asked.analysis.between(a, b)), 0, 1, 2, 4, 8, 16))
        for a, b in asked.close_pairs
    )


@pair_fact("entityDistance")
def entity_distance(asked: AskedPairs) -> Iterator[Row]:
    number = {name: i for i, name in enumerate(asked.analysis.spans)}
    return ((a, b, _bucket(abs(number[a] - number[b]) - 1, 0, 1, 3)) for a, b in asked.worded_pairs)


@pair_fact("wordBetween")
def word_between(asked: AskedPairs) -> Iterator[Row]:
    for a, b in asked.close_pairs:
        if len(gap := asked.analysis.between(a, b)) <= _CLOSE:
            yield from ((a, b, asked.analysis.tokens.words[i]) for i in gap)


@pair_fact("bridge")
def bridge(asked: AskedPairs) -> Iterator[Row]:
    for a, b in asked.close_pairs:
        if len(gap := asked.analysis.between(a, b)) <= _CLOSE:
            words = (asked.analysis.tokens.words[i] for i in gap)
            yield a, b, " ".join([w for w in words if w in lexicon.CONNECTIVES or w in ',"'][:3])


@pair_fact("sameStem")
def same_stem(asked: AskedPairs) -> Iterator[Row]:
    stems = {event: stem for event, stem in stem(asked.analysis)}  # noqa: C416
    return ((a, b) for a, b in asked.pairs if a in stems and stems[a] == stems.get(b))


@pair_fact("signal")
def signal(asked: AskedPairs) -> Iterator[Row]:
    return ((a, b, cluster, position) for a, b, cluster, position, _ in signals(asked))


def signals(asked: AskedPairs) -> Iterator[tuple[str, str, str, str, int]]:
    """For each pair, the signals shortly before either end: their cluster, position and token."""
    starts, words, found = (
        {phrase[0] for phrase in lexicon.SIGNALS},
        asked.analysis.tokens.words,
        {},
    )
    for i in (i for i, word in enumerate(words) if word in starts):
        phrases = (tuple(words[i : i + length]) for length in (4, 3, 2, 1))
        if phrase := next((phrase for phrase in phrases if phrase in lexicon.SIGNALS), None):
            found[i + len(phrase) - 1] = lexicon.SIGNALS[phrase], i
    nearest = {}
    for name, span in asked.analysis.spans.items():
        first = asked.analysis.tokens.sentences[asked.analysis.tokens.sentence_of[span.start]].start
        back = range(span.start - 1, max(first, span.start - _CLOSE) - 1, -1)
        if last := next((found[i] for i in back if i in found), None):
            nearest[name] = *last, last[1] == first
    for a, b in asked.worded_pairs:
        earlier, later = (
            (a, b) if asked.analysis.spans[a].start <= asked.analysis.spans[b].start else (b, a)
        )
        for end in (earlier, later):
            if end in nearest:
                cluster, token, begins = nearest[end]
                if end == earlier:
                    yield a, b, cluster, "BEGIN" if begins else "BEFORE", token
                elif token > asked.analysis.spans[earlier].start:
                    yield a, b, cluster, "BEGIN-NEXT" if begins else "BETWEEN", token
