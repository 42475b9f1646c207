"""The names of TimeML's attributes that both reading and writing use."""

from typing import NamedTuple


class LinkEnd(NamedTuple):
    """A TLINK names each of its ends by one of two attributes."""

    event: str
    time: str


SOURCE = LinkEnd("eventInstanceID", "timeID")
TARGET = LinkEnd("relatedToEventInstance", "relatedToTime")
INSTANCE_ATTRIBUTES = ("tense", "aspect", "polarity", "pos")
TIME_ATTRIBUTES = ("type", "value", "mod", "freq")
