"""What every command does around its work: messages to standard error, and an exit status."""

import argparse
import logging
import sys
from collections.abc import Sequence
from importlib.metadata import version

from mln.support.errors import Error, escape_controls
from mln.support.process import report_interruption


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        level = f"{record.levelname.lower()}: " if record.levelno > logging.INFO else ""
        return level + escape_controls(record.getMessage(), keep="\n")


def run_command(
    parser: argparse.ArgumentParser, argv: Sequence[str] | None, loggers: Sequence[str]
) -> int:
    """Parse the arguments and call their `run`. A user's mistake is one message and status 1."""
    parser.add_argument("--version", action="version", version=version("temporal-mln"))
    arguments, strays = parser.parse_known_args(argv)
    if strays:
        parser.error(escape_controls(f"unrecognized arguments: {' '.join(strays)}"))
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    for logger in map(logging.getLogger, loggers):
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
    try:
        status: int = arguments.run(arguments) or 0
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has had enough, as `head` does
        status = 141
    except (Error, OSError, MemoryError) as error:
        cause = "out of memory" if isinstance(error, MemoryError) else str(error)
        print(f"{parser.prog}: error:", escape_controls(cause, keep="\n"), file=sys.stderr)
        status = 1
    except KeyboardInterrupt:
        status = report_interruption(parser.prog)
    finally:
        for logger in map(logging.getLogger, loggers):
            logger.removeHandler(handler)
    return status
