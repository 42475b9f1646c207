"""Many texts: read one at a time, annotated by any number of workers, and written in turn."""

from temporal.batch.run import Summary, annotate_all

__all__ = ["Summary", "annotate_all"]
