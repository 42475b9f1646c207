"""What the benchmarks share: options, tables, timing and a significance test."""

import argparse
import json
import logging
import statistics
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from scipy.stats import binomtest

import mln
from temporal import Document, Event, Link, Score, Timex
from temporal.reports.terminal import table


class Report:
    """Tables are printed as they are ready, or all together as JSON at the end."""

    def __init__(self, as_json: bool) -> None:
        self.as_json, self.data = as_json, dict[str, Any]()

    def table(self, title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        listed = list(rows)
        self.data[title] = [dict(zip(header, row, strict=True)) for row in listed]
        if not self.as_json:
            print(f"{title}\n{table([header, *listed])}", flush=True)

    def figures(self, **figures: object) -> None:
        self.data |= figures
        if not self.as_json:
            print(
                table([(name.replace("_", " "), figure) for name, figure in figures.items()]),
                flush=True,
            )


def main(
    run: Callable[[argparse.Namespace, Report], None],
    description: str | None,
    options: Callable[[argparse.ArgumentParser], object] = id,
    *,
    needs_data: bool = True,
) -> None:
    def command(arguments: argparse.Namespace) -> None:
        for name in ("mln", "temporal"):  # the corpora's own contradictions would fill the screen
            logging.getLogger(name).setLevel(logging.ERROR)
        report = Report(arguments.json)
        run(arguments, report)
        if arguments.json:
            print(json.dumps(report.data))

    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--data", type=Path, metavar="DIR", required=needs_data, help="see docs/benchmarks.md"
    )
    parser.add_argument("--json", action="store_true")
    parser.set_defaults(run=command)
    options(parser)
    sys.exit(mln.support.run_command(parser, None, ["mln", "temporal"]))


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The median wall-clock seconds, and the last result."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), result


def cpu_timed(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    """The CPU seconds of one call, in all of this process's threads, and its result."""
    start = time.process_time()
    result = work(*arguments)
    return time.process_time() - start, result


def allocated(work: Callable[[], Any]) -> float:
    """The most megabytes that Python and NumPy held at once for some work."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def process(*arguments: object) -> tuple[float, float, str]:
    """Run Python with these arguments: its seconds, its peak megabytes, and what it printed."""
    # A child inherits its parent's peak, so a small process in between does the measuring.
    measure = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    done = subprocess.run(
        [sys.executable, "-c", measure, sys.executable, "-P", *map(str, arguments)],
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        raise mln.Error(f"{' '.join(map(str, arguments))} failed:\n{done.stderr}")
    output, _, last = done.stdout.rstrip("\n").rpartition("\n")
    seconds, peak = map(float, last.split())
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3), output


def p_value(one: Score, other: Score) -> float:
    """McNemar's exact test, two-sided, on the same links in the same order."""
    wins = [
        a.gold == a.predicted
        for a, b in zip(one.answers, other.answers, strict=True)
        if (a.gold == a.predicted) != (b.gold == b.predicted)
    ]
    return float(binomtest(sum(wins), len(wins)).pvalue) if wins else 1.0


def spread(figures: Sequence[float]) -> str:
    """The mean, and the standard deviation if there are several."""
    return f"{statistics.mean(figures):.3f}" + (
        f" ± {statistics.stdev(figures):.3f}" if len(figures) > 1 else ""
    )


def concatenated(documents: Sequence[Document]) -> Document:
    """One long document, with the first one's date, that holds all of these in turn."""
    text, events, times, links, sentences = "", list[Event](), list[Timex](), list[Link](), []
    for number, document in enumerate(documents):
        names = {name: f"{name}.{number}" for name in document.mentions} | {document.date_id: "t0"}
        for mentions, mine in ((events, document.events), (times, document.times)):
            mentions += [
                replace(m, id=names[m.id], start=m.start + len(text), end=m.end + len(text))
                for m in mine
            ]
        links += [
            replace(link, source=names[link.source], target=names[link.target])
            for link in document.links
        ]
        sentences += [
            [(a + len(text), b + len(text)) for a, b in sentence]
            for sentence in document.sentences or ()
        ]
        text += document.text + "\n\n"
    return Document(text, events, times, links, documents[0].date, "long", sentences or None)


def scaling(report: Report, title: str, small: Callable[[], Any], large: Callable[[], Any]) -> None:
    """Time and memory for a job, and for one ten times its size."""
    small()
    (first, _), (second, _) = timed(small, 5), timed(large, 3)
    memory = allocated(small), allocated(large)
    rows = [
        ("seconds", first, second, second / first),
        ("megabytes allocated", *memory, memory[1] / memory[0]),
    ]
    report.table(title, ("", "once", "ten times", "ratio"), rows)
