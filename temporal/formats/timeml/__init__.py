"""TimeML files. An event's first instance is known by its `eid`, and any other by its `eiid`."""

from temporal.formats.timeml.files import is_timeml
from temporal.formats.timeml.reading import read
from temporal.formats.timeml.writing import labelled, markup

__all__ = ["is_timeml", "labelled", "markup", "read"]
