"""One order for all the mentions' starts.

The links and dates come first. Where they leave a choice, an event is taken to be at the same
moment as the last one told before it that its own dates allow, and so follows that one.

    "It opened in May 2001. It was planned in 1999. Sales rose in 2001. Staff were hired."

    opened    May 2001
    planned   1999
    rose      May 2001, like "opened", since 1999 does not fit
    hired     May 2001, like "rose"

An event that a link puts earlier than its telling moves up, and the others keep their places.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from temporal.algebra.dates import FAR_FUTURE, FAR_PAST
from temporal.consistency.graph import CAUSE, FIRST, SECOND, STRICT, parts, parts_in_order
from temporal.consistency.order import KnownOrder
from temporal.document import Event, Mention

_MEMORY = 30  # events: how far off the one may be whose moment another takes


class _Place(NamedTuple):
    moment: int
    offset: int = -1  # in the text, for an event


class _Window(NamedTuple):
    """The moments at which an event can start."""

    earliest: int
    latest: int


_ANYWHERE = _Place(FAR_FUTURE + 1)  # so that it keeps nothing else from its place


def in_order(known: KnownOrder) -> list[Mention]:
    """Points that must coincide are one part. Parts are placed from the last to the first."""
    part_of = parts(known.edges)
    part_at = part_of.tolist()
    starting: dict[int, list[Mention]] = defaultdict(list)
    for mention in sorted(known.document.mentions.values(), key=_times_first):
        starting[part_at[known.points.start(mention.id)]].append(mention)
    places: dict[int, _Place] = {}
    for point, place in _likely_places(known):
        places.setdefault(part_at[point], place)

    def latest_first(part: int) -> tuple[int, int]:
        place = places.get(part, _ANYWHERE)
        return -place.moment, -place.offset

    backwards = known.edges[:, [SECOND, FIRST, STRICT, CAUSE]]
    from_the_last = parts_in_order(backwards, part_of, latest_first)
    return [mention for part in reversed(from_the_last) for mention in starting[part]]


def _times_first(mention: Mention) -> tuple[bool, int]:
    return isinstance(mention, Event), mention.start


def _likely_places(known: KnownOrder) -> Iterator[tuple[int, _Place]]:
    """Of the events' starts in the order of telling, and then of the calendar's points."""
    events = sorted(known.document.events, key=lambda event: event.start)
    points = [known.points.start(event.id) for event in events]
    windows = [_window(known, point) for point in points]
    for point, event, moment in zip(points, events, _likely_moments(windows), strict=True):
        yield point, _Place(moment, event.start)
    for moment, point in known.points.calendar.items():
        yield point, _Place(moment)


def _window(known: KnownOrder, point: int) -> _Window:
    earliest = known.not_before.get(point, FAR_PAST)
    too_late = known.not_after.get(point, FAR_FUTURE)
    return _Window(earliest, max(earliest, too_late - 1))


def _likely_moments(windows: Sequence[_Window]) -> list[int]:
    """An event that no earlier one fits is at its earliest. If it has none, later ones place it."""
    numbers = range(len(windows))
    earliest = {n: windows[n].earliest for n in numbers if windows[n].earliest != FAR_PAST}
    forwards = _carried(windows, numbers, {}, earliest)
    latest = {n: windows[n].latest for n in numbers}
    moments = _carried(windows, numbers[::-1], forwards, latest)
    return [moments[number] for number in numbers]


def _carried(
    windows: Sequence[_Window],
    numbers: range,
    settled: Mapping[int, int],
    otherwise: Mapping[int, int],
) -> dict[int, int]:
    """Each event in turn that is not yet settled takes the most recent moment that fits it."""
    moments = {}
    recent: deque[int] = deque(maxlen=_MEMORY)
    for number in numbers:
        earliest, latest = windows[number]
        fitting = (moment for moment in recent if earliest <= moment <= latest)
        moment = settled[number] if number in settled else next(fitting, otherwise.get(number))
        if moment is not None:
            moments[number] = moment
            recent.appendleft(moment)
    return moments
