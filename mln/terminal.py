"""What every command does around its work: messages to standard error, and an exit status."""

import argparse
import importlib
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import NoReturn

from mln.deadline import work_was_left_behind
from mln.errors import Error, escape_controls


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
        status = _interrupted(parser.prog)
    finally:
        for logger in map(logging.getLogger, loggers):
            logger.removeHandler(handler)
    return status


def run_process(name: str, module: str) -> NoReturn:
    """Be the command of this name: import the module, which is slow, and call its `main`."""
    interrupted = False

    def interrupt(_number: int, _frame: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    try:
        if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
            signal.signal(signal.SIGINT, interrupt)
        status = _call_main(name, module)
    except BaseException:
        if not interrupted:  # a library that Ctrl-C hits as it loads may raise anything
            raise
        status = _interrupted(name)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if work_was_left_behind():
        os._exit(status)  # Python would wait for it
    sys.exit(status)


def _interrupted(name: str) -> int:
    print(f"{name}: interrupted", file=sys.stderr)
    return 130


def _call_main(name: str, module: str) -> int:
    """Results are UTF-8 everywhere. They are always buffered, since only a buffered file notices
    when the system takes part of a write."""
    if sys.stdout is None:
        print(f"{name}: error: standard output is closed", file=sys.stderr)
        return 1
    sys.stdout = open(sys.stdout.fileno(), "w", encoding="utf-8", closefd=False)  # noqa: SIM115
    status: int = importlib.import_module(module).main()
    try:
        sys.stdout.flush()
    except OSError:  # that has been reported, and must not be tried again as Python ends
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return status
