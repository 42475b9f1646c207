"""A text's matches, each with what stands around it. Nothing here depends on a choice."""

import bisect
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from temporal.document import Event, Span
from temporal.facts import Tokens
from temporal.languages.english.times import CUES, HEADERS
from temporal.mentions.times import comparisons, completing, rules, tenses, titles, values
from temporal.mentions.times.narrowing import may_be_afternoon, minute_of_day
from temporal.mentions.times.rules import Match
from temporal.mentions.times.stretches import YEAR, Stretch, stretch_of
from temporal.mentions.times.symbols import Encoded, Neighbour

HEADINGS = ("Sent", "Wrote", "Dateline")

_LONGEST_CLAUSE = 100  # characters
_LONGEST_LINE = 200  # characters that are searched for the ends of a line
_LONGEST_TITLE = 300  # characters
_OPENING = 16  # characters at a sentence's start, within which a time opens it
_FARTHEST_AHEAD = 3  # matches
_SAME_RUN = 8 * 60  # minutes from one clock time to the next
_LONG_AGO = 20 * YEAR
_LONGEST_HEADER = 600  # characters
_OPEN_QUOTE = re.compile(r"(?:“|``|(?<!\S)\")[^\"”]*$")
_QUOTING = re.compile(r"[ \t>]*")
_NEXT_LINE = re.compile(r"(?:wrote|writes|replied):(?:[ \t\r>]*\n)+")
_LINE_END = re.compile(r"[^\w\n]*(?:(?:at )?\d[^\n]{0,16})?(?:\n|\Z)")


@dataclass(frozen=True)
class Site:
    """A match in its place. Other matches are named by their numbers in the text."""

    match: Match
    alone: str  # its value with nothing to lean on
    leans: bool
    sentence: int
    line: int
    depth: int  # of quoting in mail: how many > start its line
    before: Neighbour
    after: Neighbour
    tense: str
    verb: str
    outlook: str | None  # what its grammar settles, as `tenses.outlook` gives it
    is_over: bool  # it says when something happened
    standing: str  # one of HEADINGS, or Opening, Aside, Quoted, Subordinate or Inside
    undated_message: int | None = None  # where it starts, if the match is under "Date: unknown"
    written: int | None = None  # the whole date of its message or dateline, which is its today
    heads: int = 0  # the depth of the lines that it dates, if it is a heading
    is_title: bool = False  # it is the day of the meeting that the text records
    joined: bool = False  # it ends a range or a list that the previous match is in
    tie: int | None = None  # the match that its words make it lean on
    ahead: int | None = None  # a later match that it may lean on

    @property
    def restates(self) -> bool:
        """Whether it gives a time again in another zone, as in "14:15 (07:15 PDT)"."""
        return self.before.word == "(" and self.match.way == "clock" and "zone" in self.match.fields


@dataclass(frozen=True, eq=False)
class Reading:
    text: Encoded
    today: Stretch | None  # the document's date
    sites: Sequence[Site]

    @classmethod
    def of(
        cls, tokens: Tokens, events: Sequence[Event], date: str | None, added: Iterable[Span] = ()
    ) -> "Reading":
        """The `added` words count as dates too, whose values are not known."""
        offsets = tokens.offsets
        sentences = [
            (offsets[some[0]][0], offsets[some[-1]][1]) for some in tokens.sentences if some
        ]
        text = Encoded.of(tokens.text, {start for start, _ in sentences})
        today = stretch_of(date or "")
        matches = titles.outside_titles(rules.matches(text), text.text)
        matches = completing.completed(matches, text, today)
        by_start = {one.start: one for one in comparisons.compared(matches, text.text, events)}
        by_start |= {span[0]: _as_match(span, text) for span in added}
        matches = [by_start[start] for start in sorted(by_start)]
        sites = list(_sites(matches, text, sentences, events))
        sites = _with_quarters(_with_ties(_with_title(sites, text.text), text))
        sites = _with_days_of_writing(sites, text.text, today)
        return cls(text, today, _with_clock_runs(_with_days_ahead(sites)))

    @cached_property
    def order(self) -> list[int]:
        """The text's order, but with each match after the later one that it may lean on."""
        places: dict[int, tuple[int, int]] = {}
        for number in reversed(range(len(self.sites))):
            ahead = self.sites[number].ahead
            target, depth = (number, 0) if ahead is None else places[ahead]
            places[number] = (target, depth + 1)
        return sorted(sorted(places), key=places.__getitem__)

    @cached_property
    def stated(self) -> list[tuple[int, Stretch]]:
        """The matches that are surely times and have their own year."""
        whole = [
            (number, stretch_of(site.alone))
            for number, site in enumerate(self.sites)
            if not site.leans and not site.match.is_doubtful
        ]
        return [(number, stretch) for number, stretch in whole if stretch and stretch.has_year]

    def today_at(self, site: Site) -> Stretch | None:
        """When a match was written."""
        return self.today if site.written is None else stretch_of(self.sites[site.written].alone)

    @cached_property
    def is_history(self) -> bool:
        """Whether it follows a story of decades ago closely, and nothing ties it to its date."""
        stated = [stretch for _, stretch in self.stated]
        if not stated or not all(map(self.is_long_ago, stated)):
            return False
        if any(map(_is_tied_to_now, self.sites)) or CUES["personal"].search(self.text.text):
            return False
        steps = (abs(two.middle - one.middle) for one, two in itertools.pairwise(stated))
        return any(one.is_within("Q") for one in stated) or any(step < 2 * YEAR for step in steps)

    @cached_property
    def speaks_of_now(self) -> bool:
        """Whether it has such a word as "yesterday"."""
        return any("shift" in site.match.fields for site in self.sites)

    def is_long_ago(self, stretch: Stretch) -> bool:
        return self.today is not None and self.today.start - stretch.end > _LONG_AGO

    def stated_around(self, number: int) -> tuple[Stretch | None, Stretch | None]:
        """The nearest of those before a match, and after it."""
        place = bisect.bisect(self.stated, number, key=lambda pair: pair[0])
        before = self.stated[place - 1][1] if place else None
        after = self.stated[place][1] if place < len(self.stated) else None
        return before, after


def _is_tied_to_now(site: Site) -> bool:
    is_spoken = values.pointer(site.match) == "Speaker" or site.match.way == "weekday"
    return is_spoken or site.tense in ("Present", "PresentPerfect", "Future")


def _as_match(span: Span, text: Encoded) -> Match:
    first, stop = (bisect.bisect_left(text.offsets, offset) for offset in span)
    return Match(*span, symbols=(first, stop), rule="", way="unknown", fields={})


def _sites(
    matches: Sequence[Match], encoded: Encoded, sentences: Sequence[Span], events: Sequence[Event]
) -> Iterator[Site]:
    text = encoded.text
    finite = [event for event in events if event.tense in tenses.FINITE]
    undated = [message.span() for message in HEADERS["undated"].finditer(text)]
    line = 0
    depth = _depth_at(0, text)
    done = 0
    for match in matches:
        if line_breaks := text.count("\n", done, match.start):
            line += line_breaks
            depth = _depth_at(text.rindex("\n", done, match.start) + 1, text)
        done = match.start
        line_before = text[max(match.start - _LONGEST_LINE, 0) : match.start].rpartition("\n")[2]
        number = max(bisect.bisect(sentences, match.start, key=lambda span: span[0]) - 1, 0)
        sentence = sentences[number] if sentences else (0, len(text))
        standing = _standing(match, text, sentence, line_before)
        yield Site(
            match,
            alone=values.alone(match),
            leans=values.leans(match),
            sentence=number,
            line=line,
            depth=depth,
            before=encoded.neighbour(match.symbols[0] - 1, -1),
            after=encoded.neighbour(match.symbols[1], 1),
            tense=tenses.tense_at(match, text, sentence, finite),
            verb=tenses.verb_before(match, text, sentence, events),
            outlook=tenses.outlook(match, text, sentence, events) if values.leans(match) else None,
            is_over=values.leans(match) and tenses.is_over(match, text, sentence, events),
            standing=standing,
            heads=_depth_below(match, text, depth) if standing == "Wrote" else depth,
            undated_message=_start_of_span_around(match.start, undated),
        )


def _start_of_span_around(offset: int, spans: Sequence[Span]) -> int | None:
    place = bisect.bisect(spans, offset, key=lambda span: span[0]) - 1
    return spans[place][0] if place >= 0 and offset < spans[place][1] else None


def _depth_at(line_start: int, text: str) -> int:
    quoting = _QUOTING.match(text, line_start)
    return quoting[0].count(">") if quoting else 0


def _depth_below(attribution: Match, text: str, own_depth: int) -> int:
    gap = _NEXT_LINE.search(text, attribution.end, attribution.end + _LONGEST_LINE)
    return _depth_at(gap.end(), text) if gap else own_depth


def _with_title(sites: Sequence[Site], text: str) -> list[Site]:
    """The first date heads the text in "Minutes of the meeting held on 12 March 2024"."""
    result = list(sites)
    first = next((number for number, site in enumerate(sites) if "day" in site.match.fields), None)
    if first is None or (match := sites[first].match).start > _LONGEST_TITLE:
        return result
    opens_as_one = HEADERS["title"].fullmatch(text, 0, match.start)
    if opens_as_one and HEADERS["title_end"].match(text, match.end):
        result[first] = replace(sites[first], standing="Sent", is_title=True)
    return result


def _with_days_of_writing(sites: Sequence[Site], text: str, today: Stretch | None) -> list[Site]:
    """A message's date holds at its depth of quoting, and a dateline up to the next heading."""
    result = []
    by_depth: dict[int, int] = {}
    dateline = None
    for number, site in enumerate(sites):
        if site.standing in HEADINGS:
            dateline = None
        if _heads_message(site, text):
            by_depth = {depth: one for depth, one in by_depth.items() if depth < site.heads}
            if _whole_day(site):
                by_depth[site.heads] = number
        elif _is_dateline(site, text, today):
            dateline = number
        written = by_depth.get(site.depth, dateline)
        is_dated = site.undated_message is None and written != number
        result.append(replace(site, written=written) if is_dated else site)
    return result


def _heads_message(site: Site, text: str) -> bool:
    start = site.match.start
    if site.standing == "Wrote":  # without marks of quoting, nothing says where its words end
        return site.heads > site.depth
    header_start = max(start - _LONGEST_HEADER, 0)
    return site.standing == "Sent" and bool(HEADERS["sender"].search(text, header_start, start))


def _is_dateline(site: Site, text: str, today: Stretch | None) -> bool:
    """As in "Easton Courier, 16 September 2021", unless the document's date already says so."""
    day = _whole_day(site)
    if day is None or site.is_title or site.match.start > _LONGEST_TITLE:
        return False
    if today and today.start < day.end:
        return False
    is_named = HEADERS["dateline"].fullmatch(text, 0, site.match.start)
    return bool(is_named and _LINE_END.match(text, site.match.end, site.match.end + _LONGEST_LINE))


def _whole_day(site: Site) -> Stretch | None:
    day = None if site.leans or site.match.is_doubtful else stretch_of(site.alone)
    return day if day and day.has_year and day.is_within("D") else None


def _standing(match: Match, text: str, sentence: Span, line_before: str) -> str:
    if heading := _heading(match, text, line_before):
        return heading
    if line_before.rfind("(") > line_before.rfind(")"):
        return "Aside"
    if _OPEN_QUOTE.search(line_before):
        return "Quoted"
    if match.start - sentence[0] <= _OPENING:
        return "Opening"
    clause_start = max(sentence[0], match.start - _LONGEST_CLAUSE)
    return (
        "Subordinate" if CUES["subordinate"].search(text, clause_start, match.start) else "Inside"
    )


def _heading(match: Match, text: str, line_before: str) -> str | None:
    """Such as "Sent: ...", "On ..., Ann wrote:", a line's timestamp, or a date on its own."""
    if not {"day", "holiday"} & match.fields.keys():
        return None
    if HEADERS["before"].fullmatch(line_before):
        return "Sent"
    if len(line_before) < _OPENING and HEADERS["after"].match(text, match.end):
        return "Wrote"
    starts_line = not any(map(str.isalnum, line_before))
    if not starts_line:
        return None
    if _LINE_END.match(text, match.end, match.end + _LONGEST_LINE):
        return "Dateline"
    is_stamp = "minute" in match.fields or text.startswith("]", match.end)
    return "Sent" if is_stamp else None


def _with_ties(sites: Sequence[Site], text: Encoded) -> list[Site]:
    tied = list(sites)
    for number, (first, second) in enumerate(itertools.pairwise(sites)):
        is_range = rules.is_gap("range", text, first.match, second.match)
        if is_range:
            tied[number + 1] = replace(second, joined=True)
        if _takes_from_next(first, second, text, is_range):
            tied[number] = replace(tied[number], tie=number + 1, ahead=number + 1)
        elif _takes_from_previous(first, second, text, is_range):
            tied[number + 1] = replace(tied[number + 1], tie=number)
    return tied


def _takes_from_next(first: Site, second: Site, text: Encoded, is_range: bool) -> bool:
    """As in "3 p.m. on May 5", "9 to 11 a.m. today" and "from March to May 2020"."""
    one, other = first.match, second.match
    if one.way == "clock" and _names_day(second):
        if has_clock(other):
            return is_range
        return rules.is_gap("clock_to_day", text, one, other)
    is_partial = first.leans and one.way == "calendar" and values.offset(one.fields) is None
    has_year = not second.leans or values.offset(other.fields) is not None
    is_alike = bool({"month", "season", "fraction"} & one.fields.keys() & other.fields.keys())
    return is_range and is_partial and other.way == "calendar" and has_year and is_alike


def _takes_from_previous(first: Site, second: Site, text: Encoded, is_range: bool) -> bool:
    """As in "May 5 at 3 p.m." and "May 5-7"."""
    one, other = first.match, second.match
    if other.way == "clock" and _names_day(first) and not has_clock(one):
        return rules.is_gap("day_to_clock", text, one, other)
    return is_range and second.leans and "shares_month" in one.fields | other.fields


def _with_quarters(sites: Sequence[Site]) -> list[Site]:
    """The year-ago quarter counts from the last one named, or from the day on which that ended."""
    result = list(sites)
    quarter = None
    for number, site in enumerate(sites):
        fields = site.match.fields
        if "year_back" in fields and fields.get("unit") == "Q" and site.tie is None:
            result[number] = replace(site, tie=quarter)
        is_one = comparisons.names_a_quarter(fields) and site.match.way not in ("duration", "set")
        ends_one = number > 0 and sites[number - 1].alone == "P1Q" and _names_day(site)
        if is_one or ends_one:
            quarter = number
    return result


def _with_days_ahead(sites: Sequence[Site]) -> list[Site]:
    """A clock time may lean on a day that its sentence names only later."""
    result = list(sites)
    day = None
    for number in reversed(range(len(sites))):
        site = sites[number]
        if _names_day(site) and site.tie is None:
            day = number
        if day is None or sites[day].sentence != site.sentence or day - number > _FARTHEST_AHEAD:
            continue
        if site.match.way == "clock" and site.tie is None:
            result[number] = replace(site, ahead=day)
    return result


def _with_clock_runs(sites: Sequence[Site]) -> list[Site]:
    """A clock time leans on one a few hours before it, unless another date stands between them."""
    result = list(sites)
    last = None
    for number, site in enumerate(sites):
        if last is not None and _goes_on_from(sites[last], site):
            result[number] = replace(site, tie=last)
        is_its_day = last is not None and sites[last].tie == number
        if site.restates or is_its_day or site.match.way in ("duration", "set"):
            continue
        last = number if has_clock(site.match) else None
    return result


def _goes_on_from(first: Site, second: Site) -> bool:
    if second.match.way != "clock" or second.tie is not None or not has_clock(second.match):
        return False
    one, other = first.match.fields, second.match.fields
    if may_be_afternoon(other):
        return False
    if second.restates:
        return first.sentence == second.sentence
    if may_be_afternoon(one) or second.ahead is not None or second.tense == "PastPerfect":
        return False
    return (minute_of_day(other) - minute_of_day(one)) % (24 * 60) <= _SAME_RUN


def _names_day(site: Site) -> bool:
    match = site.match
    if match.way == "shift":
        return values.grain(match) == "D" or "weekday" in match.fields
    is_date = match.way in ("calendar", "day_of_month", "weekday")
    return is_date and bool({"day", "weekday", "holiday"} & match.fields.keys())


def has_clock(match: Match) -> bool:
    return "hour" in match.fields or "noon" in match.fields
