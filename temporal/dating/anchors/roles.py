"""The roles of `formulas/dating.mln`, and what each gives an event."""

from typing import NamedTuple

from temporal.dating.anchors.stretches import Stretch

OWN = ("OWN1", "OWN2", "OWN3")
LAST = ("LAST1", "LAST2", "LAST3")
STATING = (*OWN, "AT_OWN")
SPANS = ("BETWEEN", "SINCE_LAST", "SINCE_LEAD")
NO_PHRASE = -1


class Option(NamedTuple):
    start: int
    end: int
    phrase: int = NO_PHRASE  # the number of the one that it rests on

    @property
    def stretch(self) -> Stretch:
        return Stretch(self.start, self.end)


Options = dict[str, Option]  # by role
