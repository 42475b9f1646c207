"""One HTML page that needs nothing else: a chronology beside its texts, with its reasons."""

from temporal.reports.page.writing import to_html

__all__ = ["to_html"]
