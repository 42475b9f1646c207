"""Results as text: each function returns what a command prints or writes."""

import pkgutil
from typing import NamedTuple

from temporal.dating.timeline import Timeline


class Format(NamedTuple):
    suffix: str  # of its files
    writer: str  # by name, so that a run imports only the libraries of its own format

    def write(self, timeline: Timeline) -> str:
        return pkgutil.resolve_name(self.writer)(timeline)


FORMATS = {
    "table": Format(".txt", "temporal.reports.table:to_table"),
    "json": Format(".json", "temporal.reports.data:to_json"),
    "timeml": Format(".tml", "temporal.reports.markup:to_timeml"),
    "html": Format(".html", "temporal.reports.page:to_html"),
    "csv": Format(".csv", "temporal.reports.spreadsheet:to_csv"),
}
