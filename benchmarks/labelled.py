"""Read the labelled texts of `data/texts`. As a command, check them and count their labels."""

import argparse
import re
import sys
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import mln
from temporal import Document, Event, Timex
from temporal.algebra import dates

FOLDER = Path(__file__).parent.parent / "data" / "texts"
FOLDS = 5
UNKNOWN, UNREAL = "?", "-"

_HEADING = re.compile(r"^@ (\S+) (\S+)\n", re.MULTILINE)
_MARK = re.compile(
    r"\{(?:(?P<name>[a-z]{1,2}):)?(?P<words>[^{}|]+)\|(?P<value>[^{}|]+)(?:\|(?P<mod>\w+))?\}"
    r"|\[(?P<word>[^\s\[\]|]+)\|(?P<when>[^\s\[\]|]+)(?:\|(?P<rank>-?\d+(?:\.\d+)?))?\]"
)
_BROKEN_MARK = re.compile(r"[\[{][^\n\[\]{}]*\w\|\S.{0,20}")


class Side(NamedTuple):
    """One bound of an event."""

    value: str  # TIMEX3's
    time: str | None  # the id of the time that has this value, if the label names one
    outside: bool  # the event is wholly after an earliest time, or wholly before a latest one


class Label(NamedTuple):
    earliest: Side | None
    latest: Side | None
    rank: float | None
    is_real: bool


@dataclass(frozen=True)
class Labelled:
    genre: str
    document: Document  # its events have no attributes
    labels: Mapping[str, Label]  # by event


def fold(source: str) -> int:
    """The fold of cross-validation that holds a text, by its own name or its source's."""
    return zlib.crc32(source.encode()) % FOLDS


def texts() -> list[Labelled]:
    return [text for path in sorted(FOLDER.glob("*.txt")) for text in read(path)]


def read(path: Path) -> Iterator[Labelled]:
    _, *parts = _HEADING.split(path.read_text(encoding="utf-8"))
    for name, date, marked in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        yield _labelled(path.stem, name, None if date == "none" else date, marked.strip())


def _labelled(genre: str, name: str, date: str | None, marked: str) -> Labelled:
    text = ""
    events: dict[Event, re.Match[str]] = {}
    times: list[Timex] = []
    named = {"D": Timex("t0", 0, 0, value=date)} if date else {}
    done = 0
    for mark in _MARK.finditer(marked):
        text += marked[done : mark.start()]
        start = len(text)
        text += mark["word"] or mark["words"]
        done = mark.end()
        if mark["word"]:
            events[Event(f"e{len(events) + 1}", start, len(text))] = mark
            continue
        value = mark["value"]
        time = Timex(f"t{len(times) + 1}", start, len(text), _type(value), value, mark["mod"])
        times.append(time)
        if mark["name"] in named:
            raise mln.Error(f"{name}: two times are named {mark['name']}")
        if mark["name"]:
            named[mark["name"]] = time
    text += marked[done:]
    if broken := _BROKEN_MARK.search(text):
        raise mln.Error(f"{name}: {broken[0]!r} is not a whole mark")
    try:
        labels = {event.id: _label(mark, named) for event, mark in events.items()}
    except ValueError as error:
        raise mln.Error(f"{name}: {error}") from None
    return Labelled(genre, Document(text, list(events), times, (), date, name), labels)


def _type(value: str) -> str:
    if value.endswith("_REF"):
        return "DATE"
    if value.startswith("P"):
        return "DURATION"
    return "TIME" if "T" in value else "DATE"


def _label(mark: re.Match[str], named: Mapping[str, Timex]) -> Label:
    rank = float(mark["rank"]) if mark["rank"] else None
    if mark["when"] in (UNKNOWN, UNREAL):
        return Label(None, None, rank, is_real=mark["when"] == UNKNOWN)
    first, dots, last = mark["when"].partition("..")
    if not dots and first[0] in "<>":
        raise ValueError(f"{mark[0]} needs two dots, as in ..<a")
    earliest = _side(first, ">", named, mark[0])
    latest = _side(last if dots else first, "<", named, mark[0])
    if earliest and latest and dates.order(latest.value, earliest.value) == "BEFORE":
        raise ValueError(f"{mark[0]} ends before it starts")
    return Label(earliest, latest, rank, is_real=True)


def _side(written: str, sign: str, named: Mapping[str, Timex], mark: str) -> Side | None:
    if not written:
        return None
    name = written.removeprefix(sign)
    time = named.get(name)
    value = time.value if time else name
    if not re.match(r"BC\d|[\dX]{2}", value):
        raise ValueError(f"in {mark}, {name} is no time with a date")
    return Side(value, time.id if time else None, outside=name != written)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(FOLDER.glob("*.txt")))
    for path in parser.parse_args().files:
        try:
            documents = [text.document for text in read(path)]
        except mln.Error as error:
            sys.exit(f"{path}: {error}")
        words = sum(len(document.text.split()) for document in documents)
        events = sum(len(document.events) for document in documents)
        times = sum(len(document.times) for document in documents)
        print(f"{path.stem}: {len(documents)} texts, {words} words, {events} events, {times} times")


if __name__ == "__main__":
    main()
