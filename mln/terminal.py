"""What every command does around its work: messages to standard error, and an exit status."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from mln.errors import Error


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return (
            f"{record.levelname.lower()}: " * (record.levelno > logging.INFO) + record.getMessage()
        )


def run_command(
    parser: argparse.ArgumentParser, argv: Sequence[str] | None, loggers: Sequence[str]
) -> int:
    """Parse the arguments and call their `run`. A user's mistake is one message and status 1."""
    parser.add_argument("--version", action="version", version=version("temporal-mln"))
    arguments, handler = parser.parse_args(argv), logging.StreamHandler()
    if isinstance(sys.stdout, io.TextIOWrapper):  # results are files, and ours are all UTF-8
        sys.stdout.reconfigure(encoding="utf-8")
    handler.setFormatter(_Formatter())
    for logger in map(logging.getLogger, loggers):
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
    try:
        status: int = arguments.run(arguments) or 0
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has had enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 141
    except (Error, OSError, MemoryError) as error:
        cause = "out of memory" if isinstance(error, MemoryError) else error
        print(f"{parser.prog}: error: {cause}", file=sys.stderr)
        status = 1
    except KeyboardInterrupt:
        print(f"{parser.prog}: interrupted", file=sys.stderr)
        status = 130
    finally:
        for logger in map(logging.getLogger, loggers):
            logger.removeHandler(handler)
    return status
