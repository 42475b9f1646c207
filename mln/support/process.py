"""A command as a process. This imports almost nothing, so that it takes over Ctrl-C at once."""

import atexit
import gc
import importlib
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

_OBJECTS_BETWEEN_COLLECTIONS = 300_000  # more than a start makes; Python's own is 700, or 2,000


def run_process(name: str, module: str) -> NoReturn:
    """Be the command of this name: import the module, which is slow, and call its `main`."""
    statuses: list[int] = []
    atexit.register(_end_at_once, statuses)  # the first to be registered is the last to run
    collect_seldom()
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
        status = report_interruption(name)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    from mln.support.deadline import work_was_left_behind  # noqa: PLC0415

    if work_was_left_behind():
        os._exit(status)  # Python would wait for it
    statuses.append(status)
    sys.exit(status)


def collect_seldom() -> None:
    """Set the collector of cycles for a process that is ours alone.

    Modules and models are a million objects that never die, and each full run visits them.
    """
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # nor need they be visited as the process ends


def report_interruption(name: str) -> int:
    print(f"{name}: interrupted", file=sys.stderr)
    return 130


def _end_at_once(statuses: list[int]) -> None:
    """If the command has returned, spare the time that taking all its modules apart would take."""
    for status in statuses:
        for stream in (sys.stdout, sys.stderr, sys.__stdout__):
            with suppress(AttributeError, OSError, ValueError):  # it may be missing or closed
                stream.flush()  # type: ignore[union-attr]
        os._exit(status)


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
