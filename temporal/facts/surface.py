"""Facts from the words and their order, which need no parser."""

import bisect
import itertools
from collections.abc import Iterator

from temporal.algebra import dates, relations
from temporal.document import Timex
from temporal.facts.analysis import Analysis, Row, fact
from temporal.languages import lexicon

_EDGE = "<edge>"
_FINITE = ("PAST", "PRESENT", "FUTURE")
_CLOSE = 12  # words: how far back a cue is sought, and how long a gap is still described


def _bucket(number: int, *limits: int) -> str:
    """The first limit that the number does not pass."""
    return next((str(limit) for limit in limits if number <= limit), "More")


@fact("wordEvent")
def word_event(analysis: Analysis) -> Iterator[Row]:
    return ((event.id, analysis.words[analysis.heads[event.id]]) for event in analysis.events)


@fact("stem")
def stem(analysis: Analysis) -> Iterator[Row]:
    return ((event, lexicon.stem(word)) for event, word in word_event(analysis))


@fact("wordTime")
def word_time(analysis: Analysis) -> Iterator[Row]:
    return (
        (time.id, analysis.words[i]) for time in analysis.times for i in analysis.spans[time.id]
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
        yield event.id, verb_group(analysis.before(event.id, 5))


def verb_group(before: list[str]) -> str:
    """The auxiliaries that lead up to a word, past any adverbs, given the words before it."""
    group = itertools.takewhile(
        lambda w: w in lexicon.AUXILIARIES or w in lexicon.ADVERBS or w.endswith("ly"), before
    )
    return " ".join([word for word in group if word in lexicon.AUXILIARIES][::-1])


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
    quotes = [0, *itertools.accumulate(word == '"' for word in analysis.words)]
    for event in analysis.events:
        first = analysis.spans[event.id].start
        if (quotes[first] - quotes[analysis.sentences[analysis.sentence_of[first]].start]) % 2:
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


@fact("nearOrder")
def near_order(analysis: Analysis) -> Iterator[Row]:
    document = analysis.document
    times = {
        **_nearest_times(analysis),
        **{name: m for name, m in document.mentions.items() if isinstance(m, Timex)},
    }
    for a, b in analysis.pairs:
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


@fact("sameSentence")
def same_sentence(analysis: Analysis) -> Iterator[Row]:
    return iter(analysis.close_pairs)


@fact("layout")
def layout(analysis: Analysis) -> Iterator[Row]:
    for a, b in analysis.worded_pairs:
        first, second = analysis.spans[a].start, analysis.spans[b].start
        gap = abs(analysis.sentence_of[first] - analysis.sentence_of[second])
        yield a, b, ("Forward" if first <= second else "Backward") + _bucket(gap, 0, 1)


@fact("tokenDistance")
def token_distance(analysis: Analysis) -> Iterator[Row]:
    return (
        (a, b, _bucket(len(analysis.between(a, b)), 0, 1, 2, 4, 8, 16))
        for a, b in analysis.close_pairs
    )


@fact("entityDistance")
def entity_distance(analysis: Analysis) -> Iterator[Row]:
    number = {name: i for i, name in enumerate(analysis.spans)}
    return (
        (a, b, _bucket(abs(number[a] - number[b]) - 1, 0, 1, 3)) for a, b in analysis.worded_pairs
    )


@fact("wordBetween")
def word_between(analysis: Analysis) -> Iterator[Row]:
    for a, b in analysis.close_pairs:
        if len(gap := analysis.between(a, b)) <= _CLOSE:
            yield from ((a, b, analysis.words[i]) for i in gap)


@fact("bridge")
def bridge(analysis: Analysis) -> Iterator[Row]:
    for a, b in analysis.close_pairs:
        if len(gap := analysis.between(a, b)) <= _CLOSE:
            words = (analysis.words[i] for i in gap)
            yield a, b, " ".join([w for w in words if w in lexicon.CONNECTIVES or w in ',"'][:3])


@fact("sameStem")
def same_stem(analysis: Analysis) -> Iterator[Row]:
    stems = {event: stem for event, stem in stem(analysis)}  # noqa: C416
    return ((a, b) for a, b in analysis.pairs if a in stems and stems[a] == stems.get(b))


@fact("signal")
def signal(analysis: Analysis) -> Iterator[Row]:
    return ((a, b, cluster, position) for a, b, cluster, position, _ in signals(analysis))


def signals(analysis: Analysis) -> Iterator[tuple[str, str, str, str, int]]:
    """For each pair, the signals shortly before either end: their cluster, position and token."""
    starts, words, found = {phrase[0] for phrase in lexicon.SIGNALS}, analysis.words, {}
    for i in (i for i, word in enumerate(words) if word in starts):
        phrases = (tuple(words[i : i + length]) for length in (4, 3, 2, 1))
        if phrase := next((phrase for phrase in phrases if phrase in lexicon.SIGNALS), None):
            found[i + len(phrase) - 1] = lexicon.SIGNALS[phrase], i
    nearest = {}
    for name, span in analysis.spans.items():
        first = analysis.sentences[analysis.sentence_of[span.start]].start
        back = range(span.start - 1, max(first, span.start - _CLOSE) - 1, -1)
        if last := next((found[i] for i in back if i in found), None):
            nearest[name] = *last, last[1] == first
    for a, b in analysis.worded_pairs:
        earlier, later = (a, b) if analysis.spans[a].start <= analysis.spans[b].start else (b, a)
        for end in (earlier, later):
            if end in nearest:
                cluster, token, begins = nearest[end]
                if end == earlier:
                    yield a, b, cluster, "BEGIN" if begins else "BEFORE", token
                elif token > analysis.spans[earlier].start:
                    yield a, b, cluster, "BEGIN-NEXT" if begins else "BETWEEN", token
