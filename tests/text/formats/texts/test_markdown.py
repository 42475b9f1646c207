import pytest

import temporal
from tests.text.formats.texts.made import read


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("# Fall\nIt **fell** on [3 May](https://x.example/2019/).", "Fall\n\nIt fell on 3 May."),
        ("- [x] Met [[Ann Lee|Ann]]\n- [ ] Call [[Ben]]![[a.png]]", "Met Ann\n\nCall Ben"),
        ("> [!note]\n> It fell.", "It fell."),
        ("- It fell\n- it rose", "It fell\n\nit rose"),
        ("1998. She left.\n2003. She came back.", "1998. She left.\n\n2003. She came back."),
        ("It fell.\n\n```\nrun(2020)\n```\n\n<!-- It rose. -->", "It fell."),
        ("Monday\n\n    It fell.", "Monday\n\nIt fell."),
        ("It fell on ~~3 May~~ 4 May.[^1]", "It fell on 4 May."),
        ("| What | When |\n|--|--|\n| It fell. | 3 May |", "What | When\n\nIt fell | 3 May"),
        ("---\nIt fell.\n\n---\nIt rose.", "It fell.\n\nIt rose."),
        ("---\ntitle: Fall\ntags: [a]\n---\n# Fall\nIt fell.", "Fall\n\nIt fell."),
        ("---\ntitle: Roof falls\n---\nIt fell.", "Roof falls\n\nIt fell."),
        (f"![a](data:image/png;base64,{'A' * 3_000_000})It fell.", "It fell."),
    ],
    ids=lambda value: value[:20],
)
def test_the_text_is_what_a_reader_sees(source, text):
    assert read("a.md", source).text == text


@pytest.mark.parametrize(
    "front",
    [
        "---\ndate: 2021-03-05\n---",
        "\ufeff---\r\nDate: '5 March 2021'  # a Friday\r\n---\r",
        "---\nupdated: 2023-01-01\ncreated: 2021-03-05T23:30:00-08:00\n...",
        "---\npublished: true\ndate: March 5, 2021\n---",
        "---\nday: &day 2021-03-05\ndate: *day\n---",
        "+++\ndate = 2021-03-05T23:30:00-08:00\n+++",
    ],
)
def test_front_matter_dates_the_text(front):
    assert read("a.md", f"{front}\nIt fell.", "1999-01-01") == ("It fell.", "2021-03-05")


@pytest.mark.parametrize("date", ["03/04/2021", "2021-02-30"])
def test_a_date_that_would_be_a_guess_is_refused(date):
    with pytest.raises(temporal.Error, match=f"a.md: its date '{date}'"):
        read("a.md", f"---\ndate: {date}\n---\nIt fell.", "1999-01-01")


def test_part_of_a_date_gets_a_warning(run):
    assert read("a.md", "---\ndate: Spring 2021\n---\nIt fell.", "1999-01-01").date == "1999-01-01"
    assert "a.md: its date 'Spring 2021' is not a whole date" in run("tlink annotate a.md").err


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: Roof: a fall\ntags:\n  - a\ndate: '2021-03-05'\n---",
        '+++\ntitle = "Roof: a fall"\ndate = 5 March 2021\n+++',
    ],
)
def test_front_matter_that_is_not_valid_is_read_line_by_line(front):
    assert read("a.md", f"{front}\nIt fell.") == ("Roof: a fall\n\nIt fell.", "2021-03-05")


def test_prose_between_rules_is_kept():
    text = read("a.md", "---\nNote: it fell.\n\nIt rose.\n---\nIt stood.").text
    assert text == "Note: it fell.\n\nIt rose.\n\nIt stood."


def test_aliases_are_not_expanded():
    levels = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))
    assert read("a.md", f"---\na0: &a0 x\n{levels}title: *a30\n---\nIt fell.").text == "It fell."


def test_a_quoted_mail_gets_its_own_heading():
    source = "On 3 March 2024, Ann wrote:\n> It fell yesterday.\n\nI called today."
    expected = "I called today.\n\nFrom: Ann\nDate: 3 March 2024\n\nIt fell yesterday."
    assert read("a.md", source).text == expected


@pytest.mark.parametrize(
    ("source", "limit"),
    [
        (">" * 500 + " It fell.", "40 levels"),
        ("[" * 50_001, "50,000 opening brackets"),
        (("|a" * 3000 + "\n" + "|-" * 3000 + "\n" + "a\n" * 30 + "\n") * 50, "and cells"),
    ],
    ids=["nesting", "brackets", "cells"],
)
def test_what_is_past_a_limit_is_refused_and_not_cut_off(source, limit):
    with pytest.raises(temporal.Error, match=limit):
        read("a.md", source)
