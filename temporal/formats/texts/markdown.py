"""Markdown, with its title and date in YAML or TOML front matter."""

import re
import tomllib
from dataclasses import replace

import yaml
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from temporal.formats.texts import elements, plain, threads
from temporal.formats.texts.contents import Contents, check_limit, knowledge, with_date
from temporal.formats.texts.layout import laid_out
from temporal.languages.tokens import MAX_CHARACTERS

MAX_MARKUP = 2 * MAX_CHARACTERS
MAX_FRONT_MATTER = 50_000  # characters
MAX_DEPTH = 40
MAX_BLOCKS = 50_000
MAX_BRACKETS = 50_000

# A rule may open a text too, so a field or a comment has to follow.
_FRONT_MATTER = re.compile(
    r"""\s*+(?P<fence>---|\+\+\+)[ \t]*\n
    (?=(?:[ \t]*+(?:\#.*)?\n)*+[ \t]*+["']?[\w -]{1,40}["']?[ \t]*(?::\s|=))
    (?P<fields>(?s:.*?)\n)(?:(?P=fence)|\.\.\.)[ \t]*(?:\n|\Z)""",
    re.VERBOSE,
)
_FIELD = re.compile(r"""^(?P<name>[\w-]{1,40}) *[:=] *["']?(?P<value>.*?)["']?$""", re.MULTILINE)
_PROSE = re.compile(r"^\w[^:=\n]*$", re.MULTILINE)
_PICTURE = re.compile(r"(?<=;base64,)[A-Za-z0-9+/=]+")
_FOOTNOTE = re.compile(r"\[\^[\w-]{1,40}\]:?")
_EMBEDDED = re.compile(r"!\[\[[^\[\]\n]*+\]\]")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|\n]*+\|)?(?P<words>[^\[\]\n]++)\]\](?!\()")
# The box of a task, or the kind of a callout.
_BOX = re.compile(
    r"^(?P<marks>[ \t>]*+(?:[-*+] +|\d{1,9}[.)] +)?)\[(?:[ xX]|![\w-]+)\][-+]?(?: |$)", re.MULTILINE
)


def read(data: bytes, encoding: str) -> Contents:
    source = re.sub(r"\r\n?", "\n", plain.as_text(data, encoding))
    fields: dict[str, str] = {}
    if front := _FRONT_MATTER.match(source):
        fields, prose = _front_matter(front["fields"], is_toml=front["fence"] == "+++")
        source = prose + source[front.end() :]
    names = knowledge("front_matter")["dates"].split()
    dated = with_date(Contents(""), (fields[name] for name in names if name in fields))
    text = _text(source, dated.date)
    title = " ".join(fields.get("title", "").split())
    if not text.startswith(title):
        text = f"{title}\n\n{text}"
    return replace(dated, text=text)


def _text(source: str, day: str | None) -> str:
    root = elements.parsed(_as_html(source))
    unseen = elements.unseen(root)
    with_marks = laid_out(root, unseen, marks_quotes=True)
    if threads.quotes_a_mail(with_marks):
        return "\n\n".join(filter(None, threads.messages(with_marks, day)))
    return laid_out(root, unseen)


def _as_html(source: str) -> str:
    source = _FOOTNOTE.sub("", _PICTURE.sub("", source))
    check_limit(len(source), MAX_MARKUP, "characters of Markdown")
    check_limit(source.count("["), MAX_BRACKETS, "opening brackets")
    parser = _parser()
    tokens = parser.parse(_without_note_markup(source))
    for token in tokens:
        check_limit(token.level, MAX_DEPTH, "levels of nesting")
        if token.type == "list_item_open" and token.info:  # as in "1998. She left."
            token.attrSet("value", token.info)
        for child in token.children or ():
            child.attrs.clear()  # one long address may be referred to many times
    return parser.renderer.render(tokens, parser.options, {})


def _without_note_markup(source: str) -> str:
    """What programs for notes add to Markdown, such as [[Ann Lee|Ann]] and a task's [x]."""
    source = _WIKI_LINK.sub(r"\g<words>", _EMBEDDED.sub("", source))
    return _BOX.sub(r"\g<marks>", source)


def _parser() -> MarkdownIt:
    """Notes often have an event on each line, and their indented lines are seldom code."""
    parser = MarkdownIt("commonmark", {"breaks": True, "maxNesting": MAX_DEPTH + 2})
    parser.block.ruler.before("table", "limit", _check_blocks)
    return parser.enable(["table", "strikethrough"]).disable("code")


def _check_blocks(state: StateBlock, start: int, end: int, is_silent: bool) -> bool:
    """A rule that matches nothing. A block is three tokens: its start, its text and its end."""
    check_limit(len(state.tokens) // 3, MAX_BLOCKS, "paragraphs and cells")
    return False


def _front_matter(source: str, *, is_toml: bool) -> tuple[dict[str, str], str]:
    """Its fields, and itself if it turns out to be prose between two rules."""
    check_limit(len(source), MAX_FRONT_MATTER, "characters of front matter")
    prose = ""
    try:
        fields = tomllib.loads(source) if is_toml else _yaml_fields(source)
    except (yaml.YAMLError, ValueError, RecursionError):  # as in "title: Fire: what we know"
        fields = {field["name"]: field["value"] for field in _FIELD.finditer(source)}
        prose = f"{source}\n" if _PROSE.search(source) else ""
    return {name.lower(): str(value) for name, value in fields.items()}, prose


def _yaml_fields(source: str) -> dict[str, str]:
    """The plain values of the top level, as they are spelt. No alias is ever expanded."""
    root = yaml.compose(source, yaml.SafeLoader)
    if not isinstance(root, yaml.MappingNode):
        return {}
    return {
        name.value: value.value
        for name, value in root.value
        if isinstance(name, yaml.ScalarNode) and isinstance(value, yaml.ScalarNode)
        if not value.tag.endswith((":null", ":bool"))
    }
