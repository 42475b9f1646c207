"""Many texts: read as a stream, annotated in batches by any workers, and written in turn."""

from temporal.pipeline.collections.run import Summary, annotate_all

__all__ = ["Summary", "annotate_all"]
