"""`--merge` and `--all-events`, and the files that they write."""

import hashlib
import json
from pathlib import Path

import pandas as pd
import pytest

import temporal
from tests.text.samples import edit

TEXTS = {
    "a": "Zoë Reed resigned on 3 May 2021, according to the board.",
    "b": "The mill closed on 1 May 2020. Zoë Reed resigned on 3 May 2021.",
    "c": "The bridge collapsed on 9 June 2022.",
}


@pytest.fixture(autouse=True)
def texts(here):
    Path("texts").mkdir()
    for name, text in TEXTS.items():
        Path(f"texts/{name}.txt").write_text(text, encoding="utf-8")


@pytest.mark.parametrize("form", ["table", "csv", "json", "html"])
def test_the_command_gives_what_python_does(run, form):
    timelines = temporal.annotate_many(TEXTS.values(), names=TEXTS, reasons=form == "html")
    expected = getattr(temporal, f"to_{form}")(temporal.merge(timelines))
    assert run(f"tlink annotate texts --merge --format {form}").out == expected


def test_workers_give_the_same_chronology(run):
    assert (
        run("tlink annotate texts --merge --jobs 2").out == run("tlink annotate texts --merge").out
    )


def test_a_bad_file_is_reported_and_the_rest_are_merged(run):
    Path("texts/bad.txt").write_bytes(b"\xff\xfe\xfa")
    result = run("tlink annotate texts --merge -o all.csv")
    assert result.status == 1
    assert "left out bad" in result.err
    assert list(pd.read_csv("all.csv")["text"]) == ["closed", "resigned", "collapsed"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o all.tml", "TimeML"),
        ("--format timeml", "TimeML"),
        ("-o out/", "is a folder"),
        ("-o all.jsonl", "use all.json"),
        ("-o all", "cannot tell the format"),
    ],
)
def test_an_output_that_cannot_hold_a_chronology_is_refused(run, options, cause):
    before = set(Path().iterdir())
    result = run(f"tlink annotate texts --merge {options}")
    assert result.status == 1
    assert cause in result.err
    assert set(Path().iterdir()) == before


@pytest.mark.parametrize("output", ["all.txt", "all.csv", "all.json", "all.html"])
def test_a_chronology_is_replaced_with_more_but_never_with_less(run, output):
    assert run(f"tlink annotate texts/a.txt texts/b.txt --merge -o {output}").status == 0
    assert run(f"tlink annotate texts --merge -o {output}").status == 0
    before = Path(output).read_bytes()
    for fewer in (
        "texts/a.txt texts/c.txt --merge",
        "texts/b.txt texts/c.txt --merge",
        "story.txt",
    ):
        assert "documents that this run lacks" in run(f"tlink annotate {fewer} -o {output}").err
    assert Path(output).read_bytes() == before


def test_an_earlier_releases_table_is_not_replaced_with_less(run):
    Path("all.txt").write_text("a: 1 events, 0 times\n\nold: 2 events, 1 times\n")
    assert "such as old" in run("tlink annotate texts --format table -o all.txt").err


@pytest.mark.parametrize("delimiter", [",", ";"])
def test_a_csv_with_corrections_is_not_overwritten(run, delimiter):
    run("tlink annotate texts --merge -o all.csv")
    table = pd.read_csv("all.csv", dtype=str)
    table.loc[0, "correction"] = "2 May 2020"
    table.to_csv("all.csv", sep=delimiter, index=False)
    before = Path("all.csv").read_bytes()
    assert "give it with --corrections" in run("tlink annotate texts --merge -o all.csv").err
    assert Path("all.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("options", "file"), [("-o all.csv", "all.csv"), ("--format csv -o out", "out/a.csv")]
)
def test_a_csv_file_tells_excel_its_encoding_once(run, options, file):
    run(f"tlink annotate texts {options}")
    text = Path(file).read_text(encoding="utf-8")
    assert text.startswith("\ufeffdocument,")
    assert text.count("\ufeff") == 1
    assert pd.read_csv(file)["sentence"][0] == TEXTS["a"]


def test_all_events_redoes_a_folder_of_rows_but_not_json(run):
    for output, again in ("out --format csv", "3 documents done"), ("all.jsonl", "3 already there"):
        run(f"tlink annotate texts -o {output}")
        assert again in run(f"tlink annotate texts --all-events -o {output}").err


def test_all_events_gives_a_row_for_each_event_of_the_json(run):
    run("tlink annotate story.txt -o story.json")
    run("tlink annotate story.txt --all-events -o story.csv")
    events = json.loads(Path("story.json").read_text())["events"]
    assert sorted(pd.read_csv("story.csv")["id"]) == sorted(event["id"] for event in events)


def test_results_of_release_0_3_count_as_done(run):
    run("tlink annotate texts/c.txt -o all.jsonl")
    digest = hashlib.sha256(json.dumps(["0.3.0", "", TEXTS["c"], None]).encode()).hexdigest()[:20]
    edit("all.jsonl", json.loads(Path("all.jsonl").read_text())["digest"], digest)
    result = run("tlink annotate texts -o all.jsonl")
    assert "2 documents done, 1 already there" in result.err
    assert "1 results are an earlier release's" in result.err


def test_results_of_release_0_3_count_as_done_though_it_read_the_markup(run):
    source = "---\ndate: 2021-05-05\n---\nThe *board* met on 4 May 2021.\n"
    Path("texts/d.md").write_bytes(source.encode())
    run("tlink annotate texts/d.md -o all.jsonl")
    decisive = ["0.3.0", "", source, "2022-01-01"]
    digest = hashlib.sha256(json.dumps(decisive).encode()).hexdigest()[:20]
    edit("all.jsonl", json.loads(Path("all.jsonl").read_text())["digest"], digest)
    result = run("tlink annotate texts --date 2022-01-01 -o all.jsonl")
    assert "3 documents done, 1 already there, 0 failed" in result.err
    assert "1 results are an earlier release's" in result.err
