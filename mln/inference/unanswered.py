"""What stands in a stream for a world that has no answer."""

from collections.abc import Callable
from typing import Any

from mln.language.evidence import Evidence
from mln.support.errors import Error


class Unanswered:
    """It goes before a result's class. Whatever that would read of an answer raises the error."""

    _ANSWER: tuple[str, ...]  # the attributes that hold an answer

    def __init__(self, evidence: Evidence, why: Error | Callable[[], Error]) -> None:
        self._evidence = evidence
        self._why = why

    @property
    def evidence(self) -> Evidence:
        return self._evidence

    @property
    def error(self) -> Error:
        if not isinstance(self._why, Error):
            self._why = self._why()
        return self._why

    def __getattr__(self, name: str) -> Any:
        if name in self._ANSWER:
            raise self.error.with_traceback(None)
        raise AttributeError(name)
