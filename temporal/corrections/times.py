"""The values that corrections give to a text's times.

"The attack began on 1 July, and the village fell."

row       correction      "1 July" becomes
1 July    1916            1916-07-01
fell      1916            1916-07-01, since its sentence dates it by that time
fell      5 August 1916   nothing else: those words cannot mean that day
began     5 August 1916   1916-08-05, since it is the verb that the time belongs to
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from temporal.algebra import dates
from temporal.corrections.table import Correction, fault, refuse
from temporal.corrections.wording import LENGTH
from temporal.dating.anchors.stretches import Stretch
from temporal.dating.outline import Outline
from temporal.document import STATED, Document, Event, Span, Timex
from temporal.languages.english import lexicon
from temporal.languages.english.clauses import Form
from temporal.mentions.times import Source
from temporal.mentions.times.revising import Revised, Revision
from temporal.mentions.times.stretches import UNKNOWN_DAY

_DATES = ("DATE", "TIME")


class _Tie(IntEnum):
    """How surely a correction is about a time."""

    OWNS = 1  # its own row, or its verb's, which may overrule its words
    SHARES = 2  # an event of its clause, or of one that "and" joins to it
    BORROWS = 3  # another event of its sentence, which yields to those


class _Claim(NamedTuple):
    """A correction, and the time that it may be about."""

    time: Timex
    correction: Correction
    event: Event | None  # None if its row is the time's own
    tie: _Tie


class CorrectedTimes:
    def __init__(self, outline: Outline, dated: Document, corrections: Mapping[str, Correction]):
        """`dated` is the text as it is dated with no corrections."""
        self._outline = outline
        self._dated = dated
        self._corrections = corrections
        source = Source(outline.analysis.tokens, dated.events, dated.date, dated.name)
        self._revision = Revision(source)
        self._causes: dict[int, Correction] = {}  # by the offset of the time or the event
        self._faults: list[str] = []
        self._fitted: set[str] = set()  # the events whose own time says all that their row does

    def times(self) -> list[Timex]:
        claims = sorted(self._claims(), key=_surest_first)
        for claim in claims:
            self._settle(claim)
        refuse(self._faults)
        revised = self._revision.revised(dict(self._narrative_events()))
        refuse(list(self._miscounts(claims, revised)))
        return list(map(self._with_correction, revised.times()))

    def _claims(self) -> Iterator[_Claim]:
        dated = self._dated
        within = {(one.source, one.target) for one in dated.links if one.relation == "IS_INCLUDED"}
        unplaced = {event: time for event, time in within if not dated.mentions[event].basis}
        partial = _partial_dates(self._outline)
        for name, correction in self._corrections.items():
            mention = dated.mentions[name]
            if isinstance(mention, Timex):
                yield _Claim(mention, correction, None, _Tie.OWNS)
                continue
            clause = self._outline.clause_of[self._outline.analysis.heads[name]]
            anchor = mention.anchor if mention.basis == STATED else unplaced.get(name)
            time = partial.get(clause) or dated.mentions.get(anchor or "")
            if not isinstance(time, Timex) or time.type not in _DATES:
                continue
            tie = _tie(self._outline, mention, time)
            is_plain = clause in partial and _follows_on_or_in(self._outline, time)
            is_within = is_plain or (name, time.id) in within
            if tie is _Tie.OWNS and not is_within:  # as in "before May"
                tie = _Tie.SHARES
            if tie is not None:
                yield _Claim(time, correction, mention, tie)

    def _settle(self, claim: _Claim) -> None:
        for start, value in self._values(claim).items():
            if self._revision.given(start) in (None, value):
                self._revision.give(start, value)
                self._causes.setdefault(start, claim.correction)
            elif _insists(claim):
                cause = f"they give {self._dated.words(claim.time.id)!r} different dates"
                self._faults.append(fault([self._causes[start], claim.correction], cause))

    def _values(self, claim: _Claim) -> dict[int, str]:
        """By the offsets of their times."""
        when = claim.correction.when
        start = claim.time.start
        if when.single and when.kind != LENGTH:
            found = self._revision.fit(
                start, when.single.value, may_overrule=claim.tie is _Tie.OWNS
            )
        else:
            found = self._by_an_end(claim) if claim.event else {}
        says_it_all = start in found and _is_part(found[start], when.stretch())
        if claim.event and says_it_all:
            self._fitted.add(claim.event.id)
        if claim.event or says_it_all:
            return found
        return found | {start: when.single.value if when.single else UNKNOWN_DAY}

    def _by_an_end(self, claim: _Claim) -> dict[int, str]:
        """A range or a bound mends a time that is one of its ends: "by 1 July 1916"."""
        ends = [date.value for date in claim.correction.when.dates]
        orders = {dates.order(claim.time.value, end) for end in ends}
        if not orders <= {"BEFORE", "AFTER", None}:  # it is at one of them already
            return {}
        for value in ends:
            found = self._revision.fit(claim.time.start, value, may_overrule=False)
            if found.get(claim.time.start) == value:
                return found
        return {}

    def _narrative_events(self) -> Iterator[tuple[Span, str]]:
        """The corrected events from which "the next day" may count. An aside is not one."""
        for event, form in zip(self._outline.events, self._outline.forms, strict=True):
            correction = self._corrections.get(event.id)
            date = correction and correction.when.single
            is_narrative = form.role == "Main" and form.setting != "Pluperfect"
            if correction and date and is_narrative and event.id not in self._fitted:
                self._causes[event.start] = correction
                yield (event.start, event.end), date.value

    def _miscounts(self, claims: Sequence[_Claim], revised: Revised) -> Iterator[str]:
        """The corrections that such words as "two days later" do not allow after another."""
        for time, correction, event, tie in claims:
            said = correction.when.stretch()
            origin = revised.ruling_out(time.start, (event or time).start, said)
            if tie is _Tie.OWNS and origin is not None and self._causes[origin] is not correction:
                cause = f"they cannot both hold, since the text says {self._dated.words(time.id)!r}"
                yield fault([self._causes[origin], correction], cause)

    def _with_correction(self, time: Timex) -> Timex:
        correction = self._corrections.get(time.id)
        if correction is None:
            return time
        date = correction.when.single
        if date is None or date.value == time.value:
            time = replace(time, mod=date.mod if date else None)
        return replace(time, correction=correction.said)


def _partial_dates(outline: Outline) -> dict[int, Timex]:
    """By clause, its first date that lacks a year, unless it has a whole one too.

    The dating model cannot place such a date, and may anchor the clause's events anywhere.
    """
    partial: dict[int, Timex] = {}
    with_a_year = set()
    for time in outline.analysis.document.times:
        clause = outline.clause_of[outline.analysis.spans[time.id].start]
        if time.type in _DATES and time.value.startswith("XXXX"):
            partial.setdefault(clause, time)
        elif time.type in _DATES and dates.period(time.value):
            with_a_year.add(clause)
    return {clause: time for clause, time in partial.items() if clause not in with_a_year}


def _follows_on_or_in(outline: Outline, time: Timex) -> bool:
    first = outline.analysis.spans[time.id].start
    return first > 0 and outline.words[first - 1] in ("on", "in")


def _tie(outline: Outline, event: Event, time: Timex) -> _Tie | None:
    """None if the event may well have another date, as in "met on 3 May to plan the voyage"."""
    tokens = outline.analysis.spans[time.id]
    token = outline.analysis.heads[event.id]
    clause = outline.clauses[outline.clause_of[token]]
    times_clause = outline.clauses[outline.clause_of[tokens.start]]
    if clause is times_clause:
        is_sure = clause.verb == token and not _may_be_anothers(outline, tokens, token)
        return _Tie.OWNS if is_sure else _Tie.SHARES
    if clause.form is not Form.FINITE or clause.tells_of_another or times_clause.tells_of_another:
        return None
    is_joined = clause.parent == outline.clause_of[tokens.start]
    return _Tie.SHARES if is_joined and clause.opener in lexicon.COORDINATORS else _Tie.BORROWS


def _may_be_anothers(outline: Outline, time: range, verb: int) -> bool:
    """As in "reported the death on 28 June", and "sent our 8 March letter"."""
    beside = [*range(verb + 1, time.start), time.stop]
    names_a_thing = time.start > 0 and outline.words[time.start - 1] in lexicon.DETERMINERS
    return names_a_thing or any(token in outline.event_at and token != verb for token in beside)


def _insists(claim: _Claim) -> bool:
    """Whether it contradicts a claim that came first. Any day has a "9 a.m.", so that says less."""
    return claim.tie is _Tie.OWNS or (claim.tie is _Tie.SHARES and claim.time.type == "DATE")


def _surest_first(claim: _Claim) -> tuple[int, int, int]:
    """In the text's order. Of two that are as sure, the finer comes first."""
    return claim.time.start, claim.tie, claim.correction.when.stretch().length


def _is_part(value: str, stretch: Stretch) -> bool:
    """Whether a value is no longer than what the user wrote, as 1916-07-01 is for "1916"."""
    period = dates.period(value)
    return period is not None and period.end - period.start <= stretch.length
