"""What a time's value may depend on, beside its own words."""

from dataclasses import dataclass
from datetime import date

PAST, PRESENT, FUTURE = -1, 0, 1  # a tense is also a direction in time
UNKNOWN = "XXXX-XX-XX"
UNKNOWN_YEAR = "XXXX"


class AmbiguousError(Exception):
    """A date such as 03/04/2013."""

    def __init__(self, certain: str) -> None:
        self.certain = certain  # the value, with X for what is not certain


@dataclass
class Context:
    today: date | None  # the document's date
    day_first: bool | None = None  # in this text's dates of digits, if some of them show it
    tense: int = PAST
    earlier: tuple[str, ...] = ()  # the values of the last few dates in the text, the nearest first
    missed_today: bool = False

    def need_today(self) -> date | None:
        """The document's date. If there is none, the user is to be told that it was needed."""
        if self.today is None:
            self.missed_today = True
        return self.today
