"""Results as text: each function returns what a command prints or writes."""

import pkgutil
from typing import NamedTuple

from temporal.chronology import Chronology
from temporal.dating.timeline import Timeline


class Format(NamedTuple):
    suffix: str  # of its files
    writer: str  # by name, so that a run imports only the libraries of its own format
    shows_rows: bool = True  # or else it always has every event
    file_start: str = ""

    def write(self, source: Timeline | Chronology, *, all_events: bool = False) -> str:
        if self.shows_rows or isinstance(source, Chronology):
            source = Chronology.of(source, all_events=all_events)
        return pkgutil.resolve_name(self.writer)(source)


FORMATS = {
    "table": Format(".txt", "temporal.reports.table:to_table"),
    "json": Format(".json", "temporal.reports.data:to_json", shows_rows=False),
    "timeml": Format(".tml", "temporal.reports.markup:to_timeml", shows_rows=False),
    "html": Format(".html", "temporal.reports.page:to_html"),
    # Without a byte order mark, Excel does not read a file as UTF-8.
    "csv": Format(".csv", "temporal.reports.spreadsheet:to_csv", file_start="\ufeff"),
}
