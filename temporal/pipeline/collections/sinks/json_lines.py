"""One file with a line for each document."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from temporal.pipeline.collections.items import Item
from temporal.pipeline.collections.job import Result
from temporal.pipeline.collections.sinks.base import Sink
from temporal.pipeline.collections.sinks.journal import Journal, as_string

_DIGEST = '{"digest": "'
RESULT_STARTS = _DIGEST.encode(), b'{"version": '


class JsonLines(Sink):
    """Each record is appended whole, with the digest of what it was made from.

    One that came from standard output has no digest, but gets that of its text and date.
    """

    can_replace = False

    def __init__(self, path: Path, digest_of: Callable[[str, str | None], str]) -> None:
        def name_and_digest(record: Any) -> tuple[str, str]:
            digest = record.get("digest") or digest_of(record["text"], record["date"])
            return as_string(record["id"]), as_string(digest)

        self._journal = Journal(path, RESULT_STARTS)
        self.done = dict(self._journal.records(name_and_digest))

    def write(self, item: Item, digest: str, result: Result) -> None:
        fields = result.text.removeprefix("{")
        self._journal.append(f'{_DIGEST}{digest}", {fields}')
