"""Many texts: read one at a time, annotated by any number of workers, and written in turn."""

from temporal.batch.run import Summary, annotate_all
from temporal.batch.sources import Item, is_collection, read_items

__all__ = ["Item", "Summary", "annotate_all", "is_collection", "read_items"]
