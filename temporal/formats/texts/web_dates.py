"""When a web page says that it was published."""

import itertools
import json
import re
from collections.abc import Iterator

from temporal.formats.texts.contents import knowledge
from temporal.formats.texts.elements import Element, names_of, opening_words

_NAMES = knowledge("html")["dates"]["names"].split()
_BYLINES = set(knowledge("html")["dates"]["bylines"].split())
_CHANGE = re.compile(knowledge("html")["dates"]["change"], re.IGNORECASE)
_MOST_TIMES = 100
_NEAR = 3  # ancestors of a <time> among which its byline is sought


def spellings(root: Element) -> Iterator[str]:
    """The most trusted come first."""
    by_name: dict[str, list[str]] = {}
    for name, spelling in itertools.chain(_linked_data(root), _metadata(root)):
        by_name.setdefault(name.lower(), []).append(spelling)
    for name in _NAMES:
        yield from by_name.get(name, [])[:1]
    # Several of these are a list of articles or comments, or a chronology: none dates the page.
    times = itertools.islice(root.iter("time"), _MOST_TIMES)
    in_bylines = {time.get("datetime", "") for time in times if _is_in_byline(time)}
    if len(in_bylines) == 1:
        yield from in_bylines


def _metadata(root: Element) -> Iterator[tuple[str, str]]:
    for element in root.iter():
        if element.tag == "meta":
            for attribute in ("property", "name", "itemprop"):
                yield element.get(attribute, ""), element.get("content", "")
        elif element.get("itemprop") == "datePublished" or element.get("pubdate") is not None:
            spelling = element.get("datetime") or element.get("content") or opening_words(element)
            yield "datePublished", spelling


def _linked_data(root: Element) -> Iterator[tuple[str, str]]:
    """The fields of what the JSON-LD describes, but not of the things that those refer to."""
    for script in root.iter("script"):
        if script.get("type", "").lower() != "application/ld+json":
            continue
        try:
            data = json.loads(script.text or "", strict=False)
        except (ValueError, RecursionError):
            continue
        if isinstance(data, dict):
            graph = data.get("@graph")
            data = [data, *graph] if isinstance(graph, list) else [data]
        if not isinstance(data, list):
            continue
        for thing in data:
            if isinstance(thing, dict):
                yield from ((key, value) for key, value in thing.items() if isinstance(value, str))


def _is_in_byline(time: Element) -> bool:
    near = [time, *itertools.islice(time.iterancestors(), _NEAR)]
    names = set().union(*map(names_of, near))
    own_names = names_of(time)
    if own_names & {"published", "dt-published"}:
        return True
    previous = time.getprevious()
    words_before = near[1].text if previous is None else previous.tail
    tells_of_change = _CHANGE.search(" ".join([words_before or "", *names]))
    return not tells_of_change and not names.isdisjoint(_BYLINES)
