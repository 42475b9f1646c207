"""An HTML tree, and which of its elements a reader does not see."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Sized
from typing import Any, cast

from lxml import etree

from temporal.formats.texts.contents import check_limit, knowledge

Element = etree._Element
Test = Callable[[Element], bool]

MAX_TAGS = 500_000
MAX_DEPTH = 1_000
MAX_ATTRIBUTES = 1_000

_UNREAD = frozenset(knowledge("html")["unread"].split())
_END_OF_PAGE = re.compile(r"(?i)</(?:body|html)\s*>")
HIDING = re.compile(r"(?i)(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)")
_NOTE_MARK = re.compile(r"[\[\]\d\s,–-]*|\[[^\[\]]{1,20}\]")
_NEARLY_ALL = 0.9
_LONGEST_NAMES = 1_000  # characters
_FEW_TAGS = 20
_FEW_CHARACTERS = 200


class _Limits:
    """A parser's target. It builds no tree, which takes quadratic time over a tag's attributes."""

    depth = 0

    def start(self, tag: str, attributes: Sized) -> None:
        self.depth += 1
        check_limit(self.depth, MAX_DEPTH, "levels of nesting")
        check_limit(len(attributes), MAX_ATTRIBUTES, "attributes in a tag")

    def end(self, tag: str) -> None:
        self.depth -= 1

    def close(self) -> None:
        pass


def parsed(markup: str) -> Element:
    check_limit(markup.count("<"), MAX_TAGS, "tags")
    # A browser shows what follows a page's end, and the parser would drop it.
    data = _END_OF_PAGE.sub("", markup).replace("\0", "").encode(errors="replace")
    etree.fromstring(data, _parser(target=_Limits()))
    root = etree.fromstring(data, _parser(remove_comments=True, remove_pis=True))
    return etree.Element("html") if root is None else root


def _parser(**options: Any) -> etree.HTMLParser:
    return etree.HTMLParser(encoding="utf-8", huge_tree=True, no_network=True, **options)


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
    steps = itertools.islice(etree.iterwalk(element, events=("start", "end")), _FEW_TAGS)
    pieces = (
        one.text if event == "start" else one.tail
        for event, one in steps
        if event == "start" or one is not element
    )
    return "".join(piece[:_FEW_CHARACTERS] for piece in pieces if piece).strip()


def found(root: Element, path: str) -> list[Element]:
    """What an XPath finds."""
    return cast("list[Element]", root.xpath(path))


def names_of(element: Element) -> set[str]:
    """All that says what it is: its tag, role, id and classes."""
    names = " ".join(element.get(attribute, "") for attribute in ("role", "id", "class"))
    return {element.tag, *names[:_LONGEST_NAMES].lower().split()}
