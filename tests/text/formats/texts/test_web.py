import pytest

import temporal
from tests.text.formats.texts.made import read

STORY = "<p>The roof fell in the night.</p>"
TEXT = "The roof fell in the night."


@pytest.mark.parametrize(
    "page",
    [
        f"<title>Site</title><script>var opened = 1</script><style>p {{}}</style>{STORY}",
        f"<nav><a>Home</a> Sign in</nav>{STORY}<footer>Founded 1999</footer>",
        f"<ul><li><a>Home</a><li> <a>Contact us</a></ul>{STORY}",
        f"<header>Today is 3 May</header><article>{STORY}</article><aside>Most read</aside>",
        f"<div class='cookie-banner'>We updated our terms</div>{STORY}",
        f"{STORY}<p hidden>It rose</p><p style='DISPLAY: none'>It rose</p>",
        f"<style>.x, #y {{ display: none }}</style>{STORY}<p class=x>It rose<p id=y>It rose",
        f"{STORY}<pre><code>run()</code></pre><!-- It rose -->",
        "<p>The <a href='/2019/'>roof</a>\n fell<sup>[1]</sup> in&nbsp;the ni&shy;ght.",
    ],
)
def test_what_is_not_prose_is_left_out(page):
    assert read("a.html", page).text == TEXT


@pytest.mark.parametrize(
    "page",
    [
        f"<nav><a>Home</a>{STORY}",
        f"<body style='display:none'>{STORY}",
        f"<html><body><p>First</p></body></html>{STORY}",
        f"First<ul><li><a>Home</a><li><a>{TEXT}</a></ul>",
        f"<form><table><tr><td><font>{TEXT}",
        f"<article><p>First</p><aside>{STORY}</aside></article>",
        f"<style>.t {{display:none}} .t.on {{display:block}}</style>First<p class=t>{TEXT}",
        f"<style>@media print {{ .t {{display:none}} }}</style>First<p class=t>{TEXT}",
        f"<?xml version='1.0' encoding='utf-8'?><html><pre>{TEXT}</pre>",
        "<font>" * 600 + TEXT,
        f"<p>First\0\1</p>{STORY}",
    ],
    ids=lambda page: page[:30],
)
def test_an_oddly_built_page_keeps_its_prose(page):
    assert TEXT in read("a.html", page).text


@pytest.mark.parametrize(
    ("page", "text"),
    [
        (
            "<h1>Fall</h1>It fell<br>It rose<ul><li>a<li>b</ul>",
            "Fall\n\nIt fell\nIt rose\n\na\n\nb",
        ),
        ("<table><tr><td><p>It fell.</p><td><td><p>3 May</table>", "It fell | 3 May"),
        ("<table><tr><td rowspan=2>May<td>a<tr><td>b<tr><td>c</table>", "May | a\n\nMay | b\n\nc"),
        ("<time>3 May 2020</time><span>It fell</span>", "3 May 2020 It fell"),
        ("On the 3<sup>rd</sup>, in 2020<sup>12</sup>", "On the 3rd, in 2020"),
        ("<pre>It fell\n\nIt rose</pre>", "It fell\n\nIt rose"),
    ],
)
def test_the_layout_is_kept(page, text):
    assert read("a.html", page).text == text


@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ("", "utf-8"),
        ("", "utf-16"),
        ("<meta charset=utf-16>", "utf-8"),
        ("<meta charset=ISO-8859-1>", "cp1252"),
        ("<meta http-equiv=Content-Type content='text/html; charset=macintosh'>", "mac-roman"),
    ],
)
def test_a_page_has_its_own_charset(head, encoding):
    assert read("a.html", f"{head}<p>“Café”".encode(encoding)).text == "“Café”"


@pytest.mark.parametrize(
    "head",
    [
        "<meta property='article:published_time' content='2021-03-05T23:30:00-08:00'>",
        "<meta name=date content=2023-01-01><meta name=DC.date.issued content='5 March 2021'>",
        '<script type=application/ld+json>{"@graph": [{"datePublished": "2021-03-05"}]}</script>',
        "<time itemprop=datePublished datetime=2021-03-05>Friday</time>",
        "<header><time datetime=2021-03-05></time> Updated <time datetime=2023-01-01></header>",
    ],
)
def test_a_page_is_dated_by_its_publication(head):
    changed = "<meta property='article:modified_time' content='2023-01-01'>"
    assert read("a.html", changed + head + STORY, "1999-01-01").date == "2021-03-05"


def test_a_date_in_the_story_is_not_the_pages():
    assert read("a.html", "<p>It fell on <time datetime=2021-03-05>Friday</time>.").date is None


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("<div>" * 5000 + TEXT, "1,000 levels"),
        ("<br>" * 500_001, "500,000 tags"),
        (f"<p {' '.join(f'a{n}' for n in range(1001))}>", "1,000 attributes"),
        ("<script>show()</script>", "no text"),
        ("", "no text"),
    ],
    ids=lambda value: value[:20],
)
def test_a_page_that_cannot_be_read_is_refused(page, cause):
    with pytest.raises(temporal.Error, match=cause):
        read("a.html", page)
