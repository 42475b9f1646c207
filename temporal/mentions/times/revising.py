"""A text's times, worked out again around the dates that the user gave.

The model reads the text once more, as if it stated those dates. A time takes its new reading if it
leaned on a corrected time. A few may turn to one, as `_turning` says. The others stay.

    It began on 1 July.     corrected to 1916-07-01
    The next day ...        leaned on that, and becomes 1916-07-02
    Yesterday ...           leans on the document's date, and stays
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from temporal.document import CORRECTED, Document, Span, Timex
from temporal.mentions.times import values
from temporal.mentions.times.finding import Source, times_of
from temporal.mentions.times.fitting import Fitter
from temporal.mentions.times.model import Decision, shipped_time_model
from temporal.mentions.times.reading import Reading, Site
from temporal.mentions.times.references import DOCUMENT, REMEMBERED, Choice, Values, chosen_value
from temporal.mentions.times.stretches import LENGTHS, Stretch, stretch_of
from temporal.mentions.times.turns import MOVED, turns_from

_NEAR = 4  # sentences, over which "two days later" surely goes on from the last date
_DRIFT = 2 * LENGTHS["Q"]  # how far the sentences between them may have taken the story


class Revision:
    """Times and events are named by the offsets at which they start."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._reading = Reading.of(source.tokens, source.events, source.date)
        (self._decision,) = shipped_time_model().decide_all([self._reading])
        self._numbers = _numbers(self._reading)
        self._fitter = Fitter(self._reading, self._decision)

    def fit(self, time: int, value: str, *, may_overrule: bool) -> dict[int, str]:
        """The values that would make a time agree with this one, as `fitting` says."""
        wanted = stretch_of(value)
        if wanted is None:
            return {}
        found = self._fitter.fit(self._numbers[time], wanted, may_overrule=may_overrule)
        return {self._start(number): value for number, value in found.items()}

    def given(self, time: int) -> str | None:
        return self._fitter.given.get(self._numbers[time])

    def give(self, time: int, value: str) -> None:
        self._fitter.given[self._numbers[time]] = value

    def revised(self, events: Mapping[Span, str]) -> "Revised":
        """`events` has the dates of some events, on which a time may now lean too."""
        source = self._source
        given = {self._start(number): value for number, value in self._fitter.given.items()}
        given |= {start: value for (start, _), value in events.items()}
        plain = Reading.of(source.tokens, source.events, source.date, events)
        reading = replace(plain, sites=[_as_stated(site, given) for site in plain.sites])
        numbers = _numbers(reading)
        corrected = {numbers[start] for start in given}
        (new,) = shipped_time_model().decide_all([reading])
        decision = _merged(reading, self._renumbered(numbers), new, corrected)
        return Revised(reading, decision, corrected, {start for start, _ in events})

    def _start(self, number: int) -> int:
        return self._reading.sites[number].match.start

    def _renumbered(self, numbers: Mapping[int, int]) -> Decision:
        """The first decision, for a reading with more matches."""
        places = {old: numbers[start] for start, old in self._numbers.items()}
        found: Values = [None] * len(numbers)
        confidences = [1.0] * len(numbers)
        for old, place in places.items():
            found[place] = self._decision.values[old]
            confidences[place] = self._decision.confidences[old]
        choices = {
            places[old]: Choice(places.get(reference, DOCUMENT), turn)
            for old, (reference, turn) in self._decision.choices.items()
        }
        return Decision(choices, confidences, found)


class Revised:
    def __init__(
        self, reading: Reading, decision: Decision, corrected: set[int], events: set[int]
    ) -> None:
        self._reading = reading
        self._decision = decision
        self._corrected = corrected
        self._events = events
        self._numbers = _numbers(reading)

    def times(self) -> list[Timex]:
        """With the ids that they had. One that leans on an event has no anchor."""
        found = times_of(self._reading, self._decision)
        kept = [time for time in found if time.start not in self._events]
        ids = {time.id: f"t{place}" for place, time in enumerate(kept, 1)}
        ids[Document.date_id] = Document.date_id
        return [
            replace(
                time,
                id=ids[time.id],
                anchor=ids.get(time.anchor or ""),
                basis=CORRECTED if self._numbers[time.start] in self._corrected else "",
            )
            for time in kept
        ]

    def ruling_out(self, time: int, own_event: int, said: tuple[int, int]) -> int | None:
        """The corrected date from which a time such as "two days later" does not lead to `said`.

        None if there is none, or if another date of the text may be what it counts from.
        """
        number = self._numbers[time]
        site = self._reading.sites[number]
        is_onward = _is_a_count(site) and site.match.fields["step"] > 0
        if not is_onward or site.tense == "PastPerfect":
            return None
        dates = list(self._dates_before(number, own_event))
        last = self._reading.sites[dates[0][0]] if dates else None
        if last is None or site.sentence - last.sentence > _NEAR:
            return None
        if {site.tense, last.tense} == {"Past", "Present"}:  # they are not of one story
            return None
        for other, stretch in dates:
            is_next_to_it = site.sentence - self._reading.sites[other].sentence <= 1
            drift = _DRIFT if other == dates[0][0] and not is_next_to_it else 0
            if _may_lead(site, stretch, said, drift):
                return None
        return self._origin(dates[0][0])

    def _dates_before(self, number: int, own_event: int) -> Iterator[tuple[int, Stretch]]:
        """Those from which a time could count, the nearest first."""
        sites = self._reading.sites
        grain = values.grain(sites[number].match)
        for other in reversed(range(max(number - REMEMBERED, 0), number)):
            stretch = stretch_of(self._decision.values[other] or "")
            if stretch and stretch.is_within(grain) and sites[other].match.start != own_event:
                yield other, stretch

    def _origin(self, number: int) -> int | None:
        """The corrected date that fixes a time, through any number of counts."""
        while number not in self._corrected:
            choice = self._decision.choices.get(number)
            if not (choice and _is_a_count(self._reading.sites[number])):
                return None
            if (number := choice.reference) == DOCUMENT:
                return None
        return self._reading.sites[number].match.start


def _numbers(reading: Reading) -> dict[int, int]:
    return {site.match.start: number for number, site in enumerate(reading.sites)}


def _is_a_count(site: Site) -> bool:
    match = site.match
    return match.way == "shift" and bool(match.fields.get("step")) and not values.is_vague(match)


def _may_lead(site: Site, reference: Stretch, said: tuple[int, int], drift: int) -> bool:
    """People round, so "two weeks later" is good only to a week."""
    reached = stretch_of(turns_from(site.match, reference).get(MOVED, ""))
    if reached is None:
        return True
    fields = site.match.fields
    unit = fields.get("unit", "D")
    is_rounded = "mod" in fields or (unit != "D" and values.is_counted(fields))
    leeway = LENGTHS[unit] if is_rounded else 0
    start, end = said
    return reached.start - leeway < end and start < reached.end + leeway + drift


def _as_stated(site: Site, given: Mapping[int, str]) -> Site:
    is_confirmed = not site.leans and given.get(site.match.start) == site.alone
    if site.match.start not in given or is_confirmed:
        return site
    sure = replace(site.match, rule="")
    return replace(site, match=sure, alone=given[site.match.start], leans=False, tie=None)


def _merged(reading: Reading, old: Decision, new: Decision, corrected: set[int]) -> Decision:
    """The new choices of the times that the corrections reach, and the old ones of the rest."""
    choices = {number: one for number, one in old.choices.items() if number not in corrected}
    confidences = list(old.confidences)
    found = list(old.values)
    for number in corrected:
        found[number] = reading.sites[number].alone
        confidences[number] = 1.0
    reached = set(corrected)
    turning = set(_turning(reading, old, new))
    for number in reading.order:
        if number in corrected or old.values[number] is None:
            continue
        was = old.choices.get(number)
        now = new.choices.get(number)
        leaned = was is not None and was.reference in reached
        if now and now.reference != DOCUMENT and found[now.reference] is None:
            now = None  # that match was no time at first, and stays none
        if now and (leaned or (now.reference in reached and number in turning)):
            choices[number] = now
            confidences[number] = new.confidences[number]
        elif not leaned:
            continue
        found[number] = chosen_value(reading, number, choices[number], found)
        if choices[number].reference in reached or found[number] != old.values[number]:
            reached.add(number)
    return Decision(choices, confidences, found)


def _turning(reading: Reading, old: Decision, new: Decision) -> Iterator[int]:
    """The times that may turn to a corrected date, though they did not lean on it.

    "In June" keeps a year that it has from elsewhere, unless the whole story was misplaced: the
    first time that leans has moved. "Yesterday" and a plan keep theirs even then.
    """
    first = min(old.choices, default=None)
    is_misplaced = first is not None and new.values[first] != old.values[first]
    for number, site in enumerate(reading.sites):
        if new.values[number] == old.values[number]:
            continue
        was = stretch_of(old.values[number] or "")
        pointer = values.pointer(site.match)
        if pointer == "Narrative" or number not in old.choices or not (was and was.has_year):
            yield number
        elif is_misplaced and pointer != "Speaker":
            is_to_come = reading.today is not None and reading.today.end <= was.start
            if site.tense.startswith("Past") or not is_to_come:
                yield number
