"""Where results go. A folder and a JSON Lines file know what they hold, so a run can resume."""

from temporal.pipeline.collections.sinks.base import Sink, TakenError
from temporal.pipeline.collections.sinks.folder import Folder
from temporal.pipeline.collections.sinks.json_lines import JsonLines
from temporal.pipeline.collections.sinks.streams import stream

__all__ = ["Folder", "JsonLines", "Sink", "TakenError", "stream"]
