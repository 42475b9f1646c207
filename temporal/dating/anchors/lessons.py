"""What the dating model learns from: events' dates, and the roles that would have given them."""

from collections.abc import Mapping
from typing import NamedTuple

from temporal.dating.anchors.roles import Options
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.facts import Analysis

_ALIKE = 0.6  # the least share of their days that two stretches have in common


class Truth(NamedTuple):
    """What a corpus knows of one event."""

    stretch: Stretch
    is_narrowest: bool = True  # if not, any part of it may be right
    is_ongoing: bool = False  # at the text's date
    may_be: tuple[str, ...] = ()  # other roles, if the corpus does not tell them from this


class Lesson(NamedTuple):
    analysis: Analysis
    truths: Mapping[str, Truth]  # for some of its events
    corpus: str | None = None  # if its labels have habits that are not to be copied


def right_roles(options: Options, truth: Truth) -> list[str]:
    if truth.is_ongoing and "ONGOING" in options:
        return ["ONGOING"]
    gold = truth.stretch.in_whole_days()
    if truth.is_narrowest:
        giving = _giving(options, gold)
    else:
        giving = [role for role, option in options.items() if gold.holds(option.stretch)]
    return [role for role in options if role in giving or role in truth.may_be]


def _giving(options: Options, gold: Stretch) -> list[str]:
    """The roles that give these days or nearly, or else the narrowest that hold them."""
    days = {role: option.stretch.in_whole_days() for role, option in options.items()}
    days.pop("ONGOING", None)
    if equal := [role for role in days if days[role] == gold]:
        return equal
    if alike := [role for role in days if _are_alike(days[role], gold)]:
        return alike
    holding = (stretch for stretch in days.values() if stretch.holds(gold))
    narrowest = min(holding, key=lambda stretch: stretch.length, default=ALWAYS)
    return [role for role in days if days[role] == narrowest]


def _are_alike(one: Stretch, other: Stretch) -> bool:
    common = min(one.end, other.end) - max(one.start, other.start)
    either = max(one.end, other.end) - min(one.start, other.start)
    return one.is_closed and other.is_closed and common >= _ALIKE * either
