"""A timeline in each format."""

import csv
import io
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from lxml import etree

import temporal
from temporal import Timeline
from temporal.formats import timeml
from temporal.reports.terminal import table
from tests.text.mentions.times.test_values import CASES
from tests.text.samples import HOSTILE, STORY


@pytest.mark.parametrize("form", ["table", "json", "timeml", "html", "csv"])
@pytest.mark.parametrize("text", ["", " \n", HOSTILE])
def test_empty_and_hostile_texts_give_a_result_in_every_format(run, form, text):
    Path("t.txt").write_text(text)
    result = run(f"tlink annotate t.txt --format {form}")
    assert result.status == 0
    assert "\x1b" not in result.out


def test_markup_and_formulas_stay_text():
    timeline = temporal.annotate(HOSTILE, "2013-03-22", name="=1+1")
    root = etree.fromstring(temporal.to_timeml(timeline).encode())
    assert "".join(root.find("TEXT").itertext()) == re.sub("[\x00\x1b]", " ", HOSTILE)
    assert "<script>alert" not in temporal.to_html(timeline)
    rows = list(csv.DictReader(io.StringIO(temporal.to_csv(timeline))))
    assert {row["document"] for row in rows} == {"'=1+1"}


def test_timeml_output_reads_back_as_the_same_document(tmp_path):
    timeline = temporal.annotate(STORY.replace("\n", "\r\n"), "2013-03-22")
    (tmp_path / "t.tml").write_bytes(temporal.to_timeml(timeline).encode())
    (read,) = temporal.read(tmp_path / "t.tml").documents
    written = timeline.document
    definite = [link for link in written.links if link.relation != "VAGUE"]
    assert 0 < len(definite) < len(written.links)
    assert read.text == written.text
    assert read.times == written.times
    assert [replace(event, instance=None) for event in read.events] == written.events
    assert read.links == definite


@pytest.mark.parametrize("date", ["2013-03-22", None])
def test_every_rule_gives_valid_timeml(corpora, date):
    sentences = [case.split("|")[0] for case in CASES.splitlines()]
    jumble = random.Random(0).choices(CASES.replace("|", " ").split(), k=3000)
    text = "\n".join([*sentences, " ".join(jumble), "99999 years ago, for 2.25 seconds."])
    markup = temporal.to_timeml(Timeline(temporal.find_mentions(text, date)))
    schema = etree.XMLSchema(file=corpora / "tempeval3/tml.xsd")
    schema.assertValid(etree.fromstring(markup.encode()))


def test_timeml_gives_a_time_with_an_offset_in_utc():
    timeline = temporal.annotate("It failed at 11 p.m. EST on 4 March 2011.")
    assert 'value="2011-03-05T04:00Z"' in temporal.to_timeml(timeline)


def test_timeml_gives_the_date_in_utc_and_reads_back_its_zone(tmp_path):
    date = "2011-03-04T23:00-08:00"
    markup = temporal.to_timeml(temporal.annotate("It failed.", date))
    assert 'value="2011-03-05T07:00Z"' in markup
    path = tmp_path / "note.tml"
    path.write_text(markup, encoding="utf-8")
    assert timeml.read(path).date == date


def test_wide_characters_keep_a_tables_columns_aligned():
    assert table([("東京", 1), ("Paris", 22)]) == "東京    1\nParis  22\n"


def test_a_tables_cells_stay_as_they_were_written():
    assert table([("007", "1e3", "[bold]x[/bold]")], left=3) == "007  1e3  [bold]x[/bold]\n"
