"""What every command does around its work: messages to standard error, and an exit status."""

import argparse
import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from mln.support.errors import Error, escape_controls
from mln.support.process import report_interruption

_BROKEN_PIPE = 141  # the status of a process that SIGPIPE ends


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        level = f"{record.levelname.lower()}: " if record.levelno > logging.INFO else ""
        return level + escape_controls(record.getMessage(), keep="\n")


class _Version(argparse.Action):
    """Unlike argparse's own, it looks the version up only when asked, since that is slow."""

    def __call__(self, parser: argparse.ArgumentParser, *_others: Any, **_options: Any) -> None:
        from importlib.metadata import version  # noqa: PLC0415

        print(version("temporal-mln"))
        parser.exit()


def run_command(
    parser: argparse.ArgumentParser, argv: Sequence[str] | None, loggers: Sequence[str]
) -> int:
    """Parse the arguments and call their `run`. A user's mistake is one message and status 1."""
    parser.add_argument(
        "--version", action=_Version, nargs=0, help="show program's version number and exit"
    )
    arguments, strays = parser.parse_known_args(argv)
    if strays:
        parser.error(escape_controls(f"unrecognized arguments: {' '.join(strays)}"))
    try:
        with _logging_to_stderr(loggers):
            status: int = arguments.run(arguments) or 0
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has had enough, as `head` does
        return _BROKEN_PIPE
    except (Error, OSError, MemoryError) as error:
        cause = "out of memory" if isinstance(error, MemoryError) else str(error)
        print(f"{parser.prog}: error:", escape_controls(cause, keep="\n"), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return report_interruption(parser.prog)
    return status


@contextmanager
def _logging_to_stderr(names: Sequence[str]) -> Iterator[None]:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    loggers = [logging.getLogger(name) for name in names]
    for logger in loggers:
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeHandler(handler)
