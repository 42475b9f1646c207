"""One order for all the mentions' starts.

The links and dates come first. Where they leave a choice, a mention is taken to be at the date that
the text had reached, or as near to it as its bounds allow. The order of telling settles the rest.

    "It opened in 2001. Sales rose. It was planned in 1999."
    planned, opened, rose: nothing dates "rose", so it stays in 2001, after "opened".
"""

from collections import defaultdict
from typing import NamedTuple

from temporal.algebra import dates
from temporal.consistency.graph import parts, parts_in_order
from temporal.consistency.order import KnownOrder
from temporal.document import Event, Mention


class _Place(NamedTuple):
    moment: int
    offset: int = -1  # in the text; a point that starts no mention holds none back


def in_order(known: KnownOrder) -> list[Mention]:
    """Points that must coincide are one part, and are placed together."""
    part_of = parts(known.edges)
    part_at = part_of.tolist()
    places = dict.fromkeys(part_at, _Place(dates.FAR_PAST))
    places |= {part_at[point]: _Place(moment) for point, moment in known.not_before.items()}
    starting: dict[int, list[Mention]] = defaultdict(list)
    for mention, moment in _likely_starts(known):
        part = part_at[known.points.start(mention.id)]
        if not starting[part]:
            places[part] = _Place(moment, mention.start)
        starting[part].append(mention)
    ordered = parts_in_order(known.edges, part_of, places.__getitem__)
    return [mention for part in ordered for mention in _times_first(starting[part])]


def _likely_starts(known: KnownOrder) -> list[tuple[Mention, int]]:
    """In the text's order."""
    document = known.document
    reached = None  # the last date that the text has reached
    starts = []
    for mention in sorted(document.mentions.values(), key=lambda mention: mention.start):
        point = known.points.start(mention.id)
        earliest = known.not_before.get(point)
        latest = known.not_after.get(point)
        if earliest is not None and latest is not None and mention.id != document.date_id:
            reached = earliest
        starts.append((mention, _nearest_allowed(reached, earliest, latest)))
    return starts


def _nearest_allowed(reached: int | None, earliest: int | None, latest: int | None) -> int:
    """Before the text has reached any date, a mention with no earliest date is put late."""
    moment = earliest if reached is None else reached
    if moment is None:
        moment = dates.FAR_FUTURE
    if earliest is not None:
        moment = max(moment, earliest)
    if latest is not None:
        moment = min(moment, latest)
    return moment


def _times_first(mentions: list[Mention]) -> list[Mention]:
    return sorted(mentions, key=lambda mention: isinstance(mention, Event))
