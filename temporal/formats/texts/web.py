"""A web page, without what its site puts around it."""

import itertools
import re
from collections.abc import Iterable, Iterator

import tinycss2
from bs4.dammit import EncodingDetector

import mln
from temporal.formats.texts import elements, plain, web_dates
from temporal.formats.texts.contents import Contents, knowledge, with_date
from temporal.formats.texts.elements import Element, names_of
from temporal.formats.texts.layout import laid_out

_WORDS = {kind: set(words.split()) for kind, words in knowledge("html")["furniture"].items()}
_ARTICLES = "//main | //article | //*[@role='main']"
_HEAD = 10_000  # bytes in which a charset is sought
_MAX_STYLES = 500_000  # characters of style sheets that are read
_LONGEST_MENU_ITEM = 3  # words
_NAMED = re.compile(r"[.#][\w-]+")


def read(data: bytes, encoding: str) -> Contents:
    declared = EncodingDetector.find_declared_encoding(
        data[:_HEAD], is_html=True, search_entire_document=True
    )
    if declared and declared.startswith("utf-16"):  # then it could not have been read as ASCII
        declared = None
    root = elements.parsed(plain.as_text(data, encoding, declared))
    hidden = _hidden_by_styles(root)
    furniture = set(_furniture(root))

    def is_unwanted(element: Element) -> bool:
        is_styled_away = not hidden.isdisjoint(_selectors(element))
        return element in furniture or is_styled_away or elements.is_hidden(element)

    text = laid_out(root, elements.unseen(root, is_unwanted))
    if not text:
        raise mln.Error("it has no text; if scripts build the page, print it to PDF in a browser")
    return with_date(Contents(text), web_dates.spellings(root))


def _furniture(root: Element) -> Iterator[Element]:
    in_articles = _with_descendants(root, elements.found(root, _ARTICLES))
    essential = _with_ancestors(root.iter("h1", "main"))
    outside = _WORDS["footers"] | (_WORDS["margins"] if in_articles else set())
    for element in root.iter():
        names = names_of(element)
        is_outside = element not in in_articles and not names.isdisjoint(outside)
        is_named = not names.isdisjoint(_WORDS["names"])
        if element not in essential and (is_outside or is_named or _is_navigation(element)):
            yield element


def _with_descendants(root: Element, tops: Iterable[Element]) -> set[Element]:
    found = set(tops)
    for element in root.iter():
        if element.getparent() in found:
            found.add(element)
    return found


def _with_ancestors(leaves: Iterable[Element]) -> set[Element]:
    found: set[Element] = set()
    for leaf in leaves:
        found.update(
            [leaf, *itertools.takewhile(lambda one: one not in found, leaf.iterancestors())]
        )
    return found


def _is_navigation(element: Element) -> bool:
    if element.tag == "ul" and len(element) > 1 and all(map(_is_menu_item, element)):
        return True
    return element.tag in _WORDS["elements"] or element.get("role") in _WORDS["roles"]


def _is_menu_item(item: Element) -> bool:
    """Nothing but a link of a few words. A headline is longer, and a date has digits."""
    if len(item) != 1 or item[0].tag != "a" or f"{item.text or ''}{item[0].tail or ''}".strip():
        return False
    words = elements.opening_words(item[0])
    return len(words.split()) <= _LONGEST_MENU_ITEM and not any(map(str.isdigit, words))


def _selectors(element: Element) -> list[str]:
    classes = [f".{name}" for name in element.get("class", "").split()]
    selectors = [*classes, f"#{element.get('id', '')}"]
    return [*selectors, *(f"{element.tag}{selector}" for selector in selectors)]


def _hidden_by_styles(root: Element) -> set[str]:
    """The selectors that the page's own style sheets hide, and that no other rule may show again.

    So a tab that is closed, and what only a narrow screen hides, are read.
    """
    sheets = [style.text or "" for style in root.iter("style") if style.get("media") != "print"]
    if sum(map(len, sheets)) > _MAX_STYLES:
        return set()
    hidden: set[str] = set()
    shown = set()
    for rule in tinycss2.parse_stylesheet("\n".join(sheets), True, True):
        if rule.type == "error" or rule.content is None:
            continue
        try:
            selectors = tinycss2.serialize(rule.prelude)
            body = tinycss2.serialize(rule.content)
        except RecursionError:
            continue
        if rule.type == "qualified-rule" and elements.HIDING.search(body):
            hidden.update(map(str.strip, selectors.split(",")))
        elif "display" in body or "visibility" in body:
            shown.update(_NAMED.findall(f"{selectors} {body}"))
    return {selector for selector in hidden if shown.isdisjoint(_NAMED.findall(selector))}
