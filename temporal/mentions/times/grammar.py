"""The turns that English allows a time. The model chooses only among these.

Written on 20 October 2023, "The Board will meet on 9 November" has no option in 2022.
"""

from temporal.algebra import dates
from temporal.languages.english.times import CUES
from temporal.mentions.times import tenses, values
from temporal.mentions.times.reading import HEADINGS, Reading, Site
from temporal.mentions.times.stretches import LENGTHS, Stretch, stretch_of
from temporal.mentions.times.turns import AFTER, BEFORE, DURING, Turns

_LATELY = 31 * dates.DAY  # before a document's date; minutes look ahead from their meeting
_ONWARD = 2 / 3  # of the cycle in which a time comes round again
_JUST_PAST = 1 / 4  # of that cycle, within which a promise may have been made and kept
_SOON_AFTER = 2 * LENGTHS["M"]  # from one coming date to another of the same plan
_SEQUENCE = 80  # characters before a time, where "then" may stand
_BIRTHPLACE = 40  # characters from "born" to its date
_DATES = ("calendar", "day_of_month", "weekday")
_MAIN_CLAUSE = ("Opening", "Inside")


def allowed(turns: Turns, site: Site, role: str, reference: Stretch) -> Turns:
    if not reference.is_within(values.grain(site.match)):
        return turns if role == "Previous" else {}
    if role == "TiedBack" and site.match.way == "clock" and reference.is_within("TH"):
        return _closest(turns, reference)
    if role in ("TiedAhead", "TiedBack", "Ahead"):
        return _beside(turns, AFTER if role == "TiedAhead" else BEFORE)
    if site.match.way == "clock":
        return _beside(turns, BEFORE) if role == "Document" else turns
    if values.pointer(site.match) != "Open":
        return turns
    if "distance" in site.match.fields:  # "a week ago Friday" may count from either Friday
        is_coming = site.match.fields["distance"][1] > 0 and site.tense != "Past"
        return _without(turns, BEFORE, DURING) if is_coming else {}
    if site.outlook == tenses.UNDERTAKEN and _may_be_just_past(turns, site, role, reference):
        return turns
    if site.outlook:
        return _without(turns, BEFORE)
    if role == "Document" and _was_over(site):
        return _without(turns, DURING, AFTER)
    return turns


def is_stale(reading: Reading, site: Site, other: Site, reference: Stretch) -> bool:
    """What is to come is counted from when the words were said, and from no older time.

    That may be long ago in a quotation, under a heading, or in a history told in the present tense.
    """
    is_free = site.tie is None and site.match.way != "clock" and site.standing != "Quoted"
    if not (site.outlook == tenses.TO_COME and is_free and values.pointer(site.match) == "Open"):
        return False
    today = reading.today_at(site)
    if today is None or other.standing in HEADINGS or other.tense in ("Present", "Future"):
        return False
    return today.start - reference.end > _LATELY


def is_background(reading: Reading, site: Site, other: Site, reference: Stretch) -> bool:
    """In a report, "a lawyer said on Thursday" is not in the week of what happened last month."""
    today = reading.today_at(site)
    is_statement = site.match.way == "weekday" and CUES["reporting"].fullmatch(site.verb)
    if not (today and is_statement) or site.tie is not None or site.tense != "Past":
        return False
    if other.sentence == site.sentence or other.standing in HEADINGS:
        return False
    is_news = reading.speaks_of_now and not reading.is_long_ago(reference)
    return is_news and today.start - reference.end > LENGTHS["W"]


def is_birth_for_death(reading: Reading, site: Site, other: Site) -> bool:
    """The first year in "Born in 1931, she died on 3 May" says nothing of the second."""
    if not (_is_bare_date(site) and CUES["death"].fullmatch(site.verb)) or other.leans:
        return False
    start = other.match.start
    return bool(CUES["birth"].search(reading.text.text, max(start - _BIRTHPLACE, 0), start))


def stays_in_story(reading: Reading, site: Site, previous: Site | None) -> bool:
    """Whether a partial date cannot have the document's year.

    That is so all through a history, and in "They landed in January 1945 and took it in March".
    """
    if not _is_bare_date(site) or site.written is not None or site.tie is not None:
        return False
    if reading.is_history:
        return True
    if previous is None or previous.leans or previous.sentence != site.sentence:
        return False
    stated = stretch_of(previous.alone)
    if not (stated and stated.is_within("M") and reading.is_long_ago(stated)):
        return False
    is_story = is_story_time(previous) and is_story_time(site)
    return is_story and not is_birth_for_death(reading, site, previous)


def is_story_time(site: Site) -> bool:
    """Whether it dates a main clause in the simple past."""
    is_main = site.tense == "Past" and site.standing in _MAIN_CLAUSE
    return is_main and site.before.word in ("in", "on")


def skips_a_year(reading: Reading, site: Site, other: Site, reference: Stretch, value: str) -> bool:
    """In January, "will close in June. It reports on Feb. 9" is not about the February after."""
    today = reading.today_at(site)
    stretch = stretch_of(value)
    if not (today and stretch and is_coming_date(site) and _is_bare_date(other)):
        return False
    if is_in_sequence(reading, site, other) or site.sentence == other.sentence:
        return False
    is_other_next = today.start < reference.end and reference.start < today.end + LENGTHS["Y"]
    is_far = stretch.start - reference.end > _SOON_AFTER
    return is_other_next and is_far and stretch.end - today.end > LENGTHS["Y"]


def is_in_sequence(reading: Reading, site: Site, other: Site) -> bool:
    """As in "It will close in June. It will then be pulled down in February"."""
    if not (is_coming_date(site) and is_coming_date(other)) or site.sentence > other.sentence + 1:
        return False
    since = max(site.match.start - _SEQUENCE, other.match.end)
    return bool(CUES["sequence"].search(reading.text.text, since, site.match.start))


def is_coming_date(site: Site) -> bool:
    looks_ahead = site.outlook is not None or site.tense in ("Future", "Modal")
    return looks_ahead and _is_bare_date(site)


def _is_bare_date(site: Site) -> bool:
    return site.leans and site.match.way == "calendar" and values.pointer(site.match) == "Open"


def _may_be_just_past(turns: Turns, site: Site, role: str, reference: Stretch) -> bool:
    """In "agreed to resign on Tuesday", the day may be that of the agreement."""
    if site.match.way == "weekday":
        return site.before.word == "on"
    before = stretch_of(turns.get(BEFORE, ""))
    recently = _JUST_PAST * LENGTHS[values.grain(site.match)]
    return role == "Document" and before is not None and reference.start - before.end < recently


def is_too_late(reading: Reading, site: Site, value: str) -> bool:
    """What "fell on 9 March", or has lasted "since August", is not after the text was written."""
    is_open = values.pointer(site.match) == "Open" and site.match.way in _DATES
    has_happened = site.is_over and site.tense in ("Past", "PastPerfect") and not site.outlook
    if not (site.before.word == "since" or (is_open and has_happened and site.tie is None)):
        return False
    stretch = stretch_of(value)
    today = reading.today_at(site)
    return bool(today and stretch and stretch.has_year and stretch.start >= today.end)


def counts_from(site: Site, previous: Site) -> bool:
    """As in "On June 10 Italy invaded; twelve days later France gave in".

    So too in "In March he promised to pay in January".
    """
    fields = site.match.fields
    is_later = fields.get("step") == 1 and values.is_counted(fields)
    is_promised = site.outlook == tenses.UNDERTAKEN and _is_bare_date(site)
    is_onward = is_later or (is_promised and "year" not in previous.match.fields)
    return is_onward and previous.sentence == site.sentence and previous.standing == "Opening"


def step_back(site: Site, previous: Site, turns: Turns, reference: Stretch) -> str | None:
    """The value that a story in the simple past cannot have, since its next one is near enough.

    After "in March 1813", "in October" is not 1812-10. `turns` are those from the previous time.
    """
    is_story = all(one.tense == "Past" and one.standing in _MAIN_CLAUSE for one in (previous, site))
    is_open = values.pointer(site.match) == "Open" and site.before.word in ("in", "on")
    onward = stretch_of(turns.get(AFTER, ""))
    if not (is_story and is_open and onward) or DURING in turns:
        return None
    cycle = LENGTHS[values.grain(site.match)]
    is_near = onward.middle - reference.middle < _ONWARD * cycle
    is_in_same_cycle = onward.value[:4] == reference.value[:4] or site.match.way == "day_of_month"
    is_date = site.match.way in ("calendar", "day_of_month")
    return turns.get(BEFORE) if is_date and is_near and is_in_same_cycle else None


def _without(turns: Turns, *wrong: str) -> Turns:
    return {turn: value for turn, value in turns.items() if turn not in wrong}


def _beside(turns: Turns, wrong: str) -> Turns:
    """The start of a range is not after its end, and a clock time is on the day beside it."""
    return _without(turns, BEFORE, AFTER) if DURING in turns else _without(turns, wrong)


def _closest(turns: Turns, reference: Stretch) -> Turns:
    """From 23:50, 00:20 is on the next day."""

    def moment(value: str) -> int:
        period = dates.period(value, zone=0) or stretch_of(value) or reference
        return period.start

    origin = moment(reference.value)
    by_distance = sorted(turns.items(), key=lambda turn: abs(moment(turn[1]) - origin))
    return dict(by_distance[:1])


def _was_over(site: Site) -> bool:
    """On a Thursday, "had resolved by Thursday" is not about that day."""
    is_bare_weekday = site.match.fields.keys() == {"weekday"}
    return is_bare_weekday and site.tense == "PastPerfect" and site.before.word == "by"
