"""What the facts share of one text, under the values that its options assume."""

import bisect
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from temporal.algebra import dates
from temporal.languages.english.times import CUES
from temporal.mentions.times.reading import Reading
from temporal.mentions.times.references import REMEMBERED, Offers
from temporal.mentions.times.stretches import YEAR, Stretch, stretch_of, year_at

# Facts about one match: a predicate, and its arguments after the match.
Facts = Iterator[tuple[str | int, ...]]

OLD = 2 * YEAR
_AGES = (-YEAR, -YEAR // 2, -YEAR // 6, 0, 3 * dates.DAY, 31 * dates.DAY, YEAR, 3 * YEAR)
_REPORTING = 800  # characters for each "said"


class Passage:
    def __init__(self, reading: Reading, offers: Offers) -> None:
        self.reading = reading
        self.sites = reading.sites
        self.today = reading.today
        self.offers = offers
        self._stretches = [stretch_of(value or "") for value in offers.values]

    @cached_property
    def rule_counts(self) -> Counter[str]:
        return Counter(site.match.rule for site in self.sites)

    @cached_property
    def year_counts(self) -> Counter[int]:
        """How often the text states each year."""
        stated = (stretch for _, stretch in self.reading.stated if stretch.is_within("Y"))
        return Counter(year_at(stretch.middle) for stretch in stated)

    @cached_property
    def first_mentions(self) -> dict[str | None, int]:
        """The first match that has each value."""
        return {value: number for number, value in reversed(list(enumerate(self.offers.values)))}

    def today_at(self, number: int) -> Stretch | None:
        return self.reading.today_at(self.sites[number])

    @cached_property
    def is_reporting(self) -> bool:
        """News says "said" every few sentences."""
        text = self.reading.text.text
        return len(CUES["reporting"].findall(text)) * _REPORTING > len(text)

    def recent(self, number: int) -> list[Stretch]:
        """The last few times before a match that have a year, in the text's order."""
        earlier = self._stretches[max(number - REMEMBERED, 0) : number]
        return [stretch for stretch in earlier if stretch and stretch.has_year]


def age(stretch: Stretch, today: Stretch) -> str:
    return f"Age{bisect.bisect(_AGES, today.start - stretch.start)}"
