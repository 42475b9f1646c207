"""Results as text: each function returns what a command prints or writes."""

from collections.abc import Callable

from temporal.dating.timeline import Timeline
from temporal.reports.data import to_csv, to_json
from temporal.reports.markup import to_timeml
from temporal.reports.page import to_html
from temporal.reports.terminal import to_table

# By format: its files' suffix, and its writer.
FORMATS: dict[str, tuple[str, Callable[[Timeline], str]]] = {
    "table": (".txt", to_table),
    "json": (".json", to_json),
    "timeml": (".tml", to_timeml),
    "html": (".html", to_html),
    "csv": (".csv", to_csv),
}

__all__ = ["FORMATS", "to_csv", "to_html", "to_json", "to_table", "to_timeml"]
