"""From plain text to timelines: one text, and many."""

import datetime
import json
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import temporal
from temporal.algebra import dates
from temporal.support import batches
from tests.text.samples import HOSTILE, STORY


def test_a_story_gets_events_times_and_consistent_links(run):
    assert run("tlink annotate story.txt --date 2013-03-22 -o story.json").status == 0
    data = json.loads(Path("story.json").read_text())
    assert data["version"] == 1
    assert data["text"] == STORY
    assert data["date"] == "2013-03-22"
    assert all(STORY[m["start"] : m["end"]] == m["text"] for m in data["events"] + data["times"])
    struck = next(event for event in data["events"] if event["text"] == "struck")
    assert struck["earliest"] == struck["latest"] == "2012-11-14"
    assert struck["tense"] == "PAST"
    assert all(0 < link["confidence"] <= 1 for link in data["links"])
    assert not temporal.is_contradictory(temporal.from_data(data).document)
    assert temporal.to_data(temporal.from_data(data)) == data


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n\n".join("\n".join(textwrap.wrap(part, 60)) for part in text.split("\n\n")),
        lambda text: text.replace("\n\n", "\n"),
    ],
    ids=["BOM", "CRLF", "CR", "wrapped", "no blank lines"],
)
def test_a_text_gives_the_same_however_it_was_saved(saved):
    clean = temporal.annotate(STORY, "2013-03-22").document
    other = temporal.annotate(saved(STORY), "2013-03-22").document
    assert list(map(other.words, other.mentions)) == list(map(clean.words, clean.mentions))
    assert other.links == clean.links
    assert other.limits == clean.limits


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ("café".encode("cp1252"), "", "--encoding"),
        (b"x " * 600_000, "", "the limit is 1,000,000"),
        (b"It ended.", "--date 03/04/2013", "write it like 2013-03-22"),
        (b"It ended.", "--date 2013-02-30", "write it like 2013-03-22"),
        (b"It ended.", "--encoding klingon", "unknown encoding"),
        (b"It ended.", "-o t.txt", "is also an input"),
        (b"It ended.", "-o t.pdf", "cannot tell the format"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_one_message(run, data, options, cause):
    Path("t.txt").write_bytes(data)
    result = run(f"tlink annotate t.txt {options}")
    assert result.status == 1
    assert result.out == ""
    assert result.err.count("\n") == 1
    assert cause in result.err
    assert Path("t.txt").read_bytes() == data


def test_threads_can_share_a_model():
    texts = [STORY[: 200 + 30 * i] for i in range(12)]

    def work(text):
        return temporal.to_json(temporal.annotate(text, "2013-03-22"))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, texts)) == list(map(work, texts))


@pytest.mark.parametrize("text", [float("nan"), None, b"It fell."])
def test_a_text_that_is_no_string_is_refused(text):
    with pytest.raises(temporal.Error, match="a text is a string"):
        temporal.annotate(text)


@pytest.mark.parametrize(
    ("spelling", "date"),
    [
        ("22 March 0013", "0013-03-22"),
        ("20130322", "2013-03-22"),
        ("20130322T1030", "2013-03-22T10:30"),
        ("Fri, 22 Mar 2013 10:30:00 -0800", "2013-03-22T10:30:00-08:00"),
        ("130322", None),
        ("2013-03-22/2013-03-25", None),
        ("22 March 13 1030", None),
    ],
)
def test_a_dates_year_is_the_one_that_is_written(spelling, date):
    assert dates.parse_date(spelling) == date


def test_a_document_reads_its_date_or_refuses_it():
    for date in ("March 10, 2021", "2021/03/10", datetime.date(2021, 3, 10)):
        assert temporal.Document("", date=date).date == "2021-03-10"
    assert temporal.Document("", date="XXXX-03-10").date == "XXXX-03-10"
    for date in ("soon", float("nan"), "03/04/2021"):
        with pytest.raises(temporal.Error, match="is not a date"):
            temporal.Document("", date=date)


@pytest.mark.parametrize("most", [3, 250])
def test_a_batch_gives_what_single_calls_give(monkeypatch, most):
    monkeypatch.setattr(batches, "MAX_TEXTS", most)
    texts = [STORY, "", "It will have", "ended", HOSTILE, *STORY.splitlines()]
    days = [None, *(f"2013-03-{day:02}" for day in range(1, len(texts)))]
    many = temporal.annotate_many(iter(texts), iter(days), reasons=True)
    for text, day, timeline in zip(texts, days, many, strict=True):
        single = temporal.annotate(text, day, reasons=True)
        assert temporal.to_json(timeline) == temporal.to_json(single)
        assert temporal.to_html(timeline) == temporal.to_html(single)


@pytest.mark.parametrize("date", ["2013-03-22", datetime.date(2013, 3, 22)])
def test_one_date_serves_all_the_texts(date):
    timelines = temporal.annotate_many(["It fell.", "It rose."], date)
    assert [timeline.document.date for timeline in timelines] == ["2013-03-22"] * 2


def test_texts_may_have_names_and_no_dates():
    first, second = temporal.annotate_many(["It fell.", "It rose."], names=["a", "b"])
    assert first.document.date is None
    assert second.document.name == "b"


def test_lists_of_different_lengths_are_refused_at_once():
    with pytest.raises(temporal.Error, match="there are 2 texts, but 1 dates"):
        temporal.annotate_many(["It fell.", "It rose."], ["2013-03-22"])


@pytest.mark.parametrize(("texts", "days", "cause"), [(2, 1, "more texts"), (1, 2, "more dates")])
def test_streams_of_different_lengths_are_refused_where_one_ends(texts, days, cause):
    timelines = temporal.annotate_many(iter(["It fell."] * texts), iter(["2013-03-22"] * days))
    assert next(timelines).document.text == "It fell."
    with pytest.raises(temporal.Error, match=cause):
        next(timelines)


def test_one_string_is_not_taken_for_many_texts():
    with pytest.raises(temporal.Error, match="give the texts in a list"):
        temporal.annotate_many("It fell.")


def test_a_bad_text_raises_in_its_turn_and_spoils_no_other():
    timelines = temporal.annotate_many(["It fell.", None, "It rose."])
    assert next(timelines).document.text == "It fell."
    with pytest.raises(temporal.Error, match="a text is a string"):
        next(timelines)
    assert next(timelines).document.text == "It rose."


def test_texts_are_read_a_batch_at_a_time():
    texts = iter(["It fell."] * 10_000)
    next(temporal.annotate_many(texts))
    assert len(list(texts)) == 10_000 - batches.MAX_TEXTS
