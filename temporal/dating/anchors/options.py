"""The ways in which an event could be dated. `formulas/dating.mln` says what each role means.

In May he resigned. He travelled. He died in 1920.

for "travelled":    LAST1    within May
                    BETWEEN  from May to 1920
                    BY_LAST  May or earlier, and so on
"""

import bisect
from collections.abc import Iterator

from temporal.algebra.dates import FAR_FUTURE, FAR_PAST
from temporal.dating.anchors.corrected import corrected_options
from temporal.dating.anchors.roles import LAST, SPANS, Option, Options
from temporal.dating.anchors.setting import Setting
from temporal.dating.anchors.stated import Stated
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.document import CORRECTED


def options_of(setting: Setting, event: int) -> Options:
    token = setting.outline.heads[event]
    if (mention := setting.outline.events[event]).basis == CORRECTED:
        at_its_token = setting.numbers_in(range(token, token + 1))
        return corrected_options(mention.id, setting.phrases, at_its_token)
    own = setting.numbers_in(setting.outline.analysis.tokens.sentence_at(token))
    stated = Stated(setting, event) if own else None
    known = setting.life and setting.life.date_of(setting.outline, event)
    if known and not (stated and stated.is_beside_the_verb()):
        return {"ECHO": Option(*known, phrase=0)}
    guesses = _guesses(setting, event, own)
    if stated is None:
        return guesses
    options = stated.options()
    if not stated.is_binding():
        if stated.is_beside_the_verb():  # so what is denied or supposed has its date too
            guesses.pop("NONE", None)
            guesses.pop("ONGOING", None)
        return guesses | options
    said = options["OWN1"].stretch
    spans = {role: guesses[role] for role in SPANS if role in guesses}
    return {role: one for role, one in (spans | options).items() if said.holds(one.stretch)}


def _guesses(setting: Setting, event: int, own: range) -> Options:
    """The options that its own sentence does not give."""
    token = setting.outline.heads[event]
    message = setting.message_at(token)
    if message and message.header is None:  # the times around it are those of other days
        return {"NONE": Option(*ALWAYS)}
    today = setting.today_at(token)
    guesses = _by_the_date(setting, today) | _elsewhere(setting, event, own)
    guesses |= _around(setting, token)
    heading = setting.heading_over(own.start)
    if heading is not None and setting.days[heading] != today:
        guesses.pop("PAST", None)  # BY_LAST and SINCE_LAST say more
    if today and setting.outline.forms[event].phase == "Future":
        return _still_to_come(guesses, today)
    return guesses


def _still_to_come(guesses: Options, today: Stretch) -> Options:
    """What "will" happen has a place after today, even if it never does."""
    return {role: one for role, one in guesses.items() if today.end < one.end and role != "NONE"}


def _by_the_date(setting: Setting, today: Stretch | None) -> Options:
    options = {"NONE": Option(*ALWAYS)}
    if today is not None:
        options["TODAY"] = Option(*today)
        options["PAST"] = Option(FAR_PAST, today.end)
        options["FUTURE"] = Option(today.start, FAR_FUTURE)
    if today is not None and today == setting.today:
        options["ONGOING"] = Option(*ALWAYS)
    return options


def _elsewhere(setting: Setting, event: int, own: range) -> Options:
    """Within a time of another sentence. Those of its own may be bounds, so they are not here."""
    heading = setting.heading_over(own.start)
    lead = setting.lead if heading is None else heading
    numbers = dict(zip(LAST, _distinct_before(setting, own.start), strict=False))
    if own.stop < len(setting.phrases) and setting.heading_over(own.stop + 1) != own.stop:
        numbers["NEXT"] = own.stop
    for role, number in (("LEAD", lead), ("ECHO", setting.echo(event))):
        if number is not None and number not in own:
            numbers[role] = number
    options = {role: Option(*setting.days[number], number) for role, number in numbers.items()}
    if "LEAD" in numbers:
        options |= _since(setting, setting.outline.heads[event], "SINCE_LEAD", numbers["LEAD"])
    return options


def _distinct_before(setting: Setting, place: int) -> Iterator[int]:
    seen = set()
    for number in setting.before(place):
        if setting.days[number] not in seen and setting.phrases[number].bound != "before":
            seen.add(setting.days[number])
            yield number


def _around(setting: Setting, token: int) -> Options:
    """From the time that the narrative has reached, and the next one that is later."""
    place = bisect.bisect(setting.starts, token)
    reached = next(setting.told_before(place), None)
    if reached is None:
        return {}
    start, end = setting.days[reached]
    options = {
        "BY_LAST": Option(FAR_PAST, end, reached),
        "FROM_LAST": Option(start, FAR_FUTURE, reached),
        **_since(setting, token, "SINCE_LAST", reached),
    }
    later = (setting.days[number].end for number in setting.told_from(place))
    last = next((one for one in later if one > end), None)
    if last is not None:
        options["BETWEEN"] = Option(start, last, reached)
    return options


def _since(setting: Setting, token: int, role: str, number: int) -> Options:
    start = setting.days[number].start
    today = setting.today_at(token)
    if today is None or start >= today.end:
        return {}
    return {role: Option(start, today.end, number)}
