"""Inputs and outputs of any format."""

from pathlib import Path

import pytest

import temporal
from tests.text.samples import edit


def test_both_formats_give_the_same_mentions(here):
    for name in ("harbour", "harbour.tml"):
        (document,) = temporal.read(name).documents
        words = [document.words(event.id) for event in document.events]
        assert words == ["damaged", "said", "rebuild", "stopped", "inspected"]
        assert document.date == "2021-03-10"
        assert document.words("t2") == "next month"
        assert document.events[2].tense == "FUTURE"


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "harbour/tlinks-main-events.tab",
            "e4",
            "e9",
            "main-events.tab:2: a link of harbour names the unknown id e9",
        ),
        (
            "harbour/tlinks-main-events.tab",
            "AFTER",
            "AFTR",
            "main-events.tab:2: unknown relation 'AFTR'; did you mean AFTER?",
        ),
        (
            "harbour/event-extents.tab",
            "\t1\tevent",
            "\t99\tevent",
            "event-extents.tab:1: harbour has no token 99",
        ),
        (
            "harbour/base-segmentation.tab",
            "\tStorms",
            " Storms",
            "segmentation.tab:1: expected 4 columns",
        ),
        ("harbour/dct.txt", "20210310", "03/10/2021", "dct.txt:1: '03/10/2021' is not a date"),
        ("harbour.tml", "</TEXT>", "</TXT>", "harbour.tml:9: malformed XML"),
        (
            "harbour.tml",
            'relatedToTime="t1"',
            'relatedToTime="t9"',
            "harbour.tml:15: a link of harbour names the unknown id t9",
        ),
        ("harbour.tml", '"IS_INCLUDED"', '"INSIDE"', "harbour.tml:15: unknown relation 'INSIDE'"),
        (
            "harbour.tml",
            'eventID="e2"',
            'eventID="e9"',
            "harbour.tml:11: this instance names the unknown event e9",
        ),
        ("harbour.tml", 'eid="e2"', 'eid="e1"', "harbour.tml:7: the id e1 is used twice"),
    ],
)
def test_a_mistake_is_located_and_nothing_is_written(run, file, old, new, message):
    edit(file, old, new)
    result = run(f"tlink label {file.split('/')[0]} -o out")
    assert result.status == 1
    assert result.err.count("\n") == 1
    assert message in result.err
    assert not Path("out").exists()


def test_a_folder_may_hold_other_files(run):
    Path("build.xml").write_text("<project/>")
    assert run("tlink label . --relabel -o harbour/out").status == 0
    assert [path.name for path in Path("harbour/out").iterdir()] == ["harbour.tml"]


@pytest.mark.parametrize(
    "arguments",
    [
        "harbour -o harbour",
        "harbour.tml -o harbour.tml",
        "harbour.tml -o .",
        "harbour -o story.txt",
    ],
)
def test_an_input_is_never_overwritten(run, here, arguments):
    before = {path: path.read_bytes() for path in here.rglob("*.*")}
    assert run(f"tlink label --relabel {arguments}").status == 1
    assert {path: path.read_bytes() for path in here.rglob("*.*")} == before
