"""An HTML tree, and which of its elements a reader does not see."""

import itertools
import re
from collections import Counter
from collections.abc import Callable
from typing import cast

from lxml import etree

from temporal.formats.texts.contents import check_limit, knowledge

Element = etree._Element
Test = Callable[[Element], bool]

MAX_TAGS = 500_000
MAX_DEPTH = 1_000

_UNREAD = frozenset(knowledge("html")["unread"].split())
_END_OF_PAGE = re.compile(r"(?i)</(?:body|html)\s*>")
HIDING = re.compile(r"(?i)(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)")
_NOTE_MARK = re.compile(r"[\[\]\d\s,–-]*|\[[^\[\]]{1,20}\]")
_NEARLY_ALL = 0.9
_FEW_PIECES = 10
_FEW_CHARACTERS = 200


def parsed(markup: str) -> Element:
    check_limit(markup.count("<"), MAX_TAGS, "tags")
    # A browser shows what follows a page's end, and the parser would drop it.
    whole = _END_OF_PAGE.sub("", markup).replace("\0", "")
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, no_network=True
    )
    root = etree.fromstring(whole.encode(errors="replace"), parser)
    if root is None:
        return etree.Element("html")
    depth = 0
    for event, _ in etree.iterwalk(root, events=("start", "end")):
        depth += 1 if event == "start" else -1
        check_limit(depth, MAX_DEPTH, "levels of nesting")
    return root


def is_hidden(element: Element) -> bool:
    has_attribute = element.get("hidden") not in (None, "until-found")
    return has_attribute or bool(HIDING.search(element.get("style", "")))


def unseen(root: Element, is_unwanted: Test = is_hidden) -> set[Element]:
    """The elements to leave out.

    An unwanted one stays if it has nearly all of the prose: then its end tag is missing, or a
    script was to show it.
    """
    elements = list(root.iter())
    never_read = set(filter(_is_never_read, elements))
    prose: Counter[Element | None] = Counter()
    for element in reversed(elements):
        if element not in never_read and element.tag != "a":
            prose[element] += len((element.text or "").strip())
            prose[element.getparent()] += prose[element]
        prose[element.getparent()] += len((element.tail or "").strip())
    most = _NEARLY_ALL * prose[root]
    return never_read | {one for one in elements if prose[one] <= most and is_unwanted(one)}


def _is_never_read(element: Element) -> bool:
    if element.tag == "sup":  # a note's number would run into the year before it
        return bool(_NOTE_MARK.fullmatch(opening_words(element)))
    if element.tag == "code":
        parent = element.getparent()
        return parent is not None and parent.tag == "pre"
    return element.tag in _UNREAD


def opening_words(element: Element) -> str:
    """Its text, if it is short. Elements nest, so reading each one whole would take long."""
    pieces = map(str, itertools.islice(element.itertext(), _FEW_PIECES))
    return "".join(pieces)[:_FEW_CHARACTERS].strip()


def found(root: Element, path: str) -> list[Element]:
    """What an XPath finds."""
    return cast("list[Element]", root.xpath(path))


def names_of(element: Element) -> set[str]:
    """All that says what it is: its tag, role, id and classes."""
    names = " ".join(element.get(attribute, "") for attribute in ("role", "id", "class"))
    return {element.tag, *names.lower().split()}
