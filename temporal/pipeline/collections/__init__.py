"""Many texts: read one at a time, annotated by any number of workers, and written in turn."""

from temporal.pipeline.collections.run import Summary, annotate_all

__all__ = ["Summary", "annotate_all"]
