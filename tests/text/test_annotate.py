"""From plain text to a timeline, in each of its forms."""

import csv
import datetime
import io
import json
import random
import shutil
import textwrap
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from lxml import etree

import temporal
from temporal import Link, Timeline
from temporal.algebra import dates
from temporal.languages import tokens
from temporal.pipeline.annotate import MAX_DISTANCE
from tests.conftest import EXAMPLES, ROOT
from tests.links.test_consistency import graph

STORY = (EXAMPLES / "story.txt").read_text()
HOSTILE = (
    '=1+1 <script>alert("x")</script> exploded\x00 on Monday & =SUM(A1) '
    "collapsed \x1b[2J at 25:61. 🎉 “We won,” she said."
)


def test_a_story_gets_events_times_and_consistent_links(run):
    assert run("tlink annotate story.txt --date 2013-03-22 -o story.json").status == 0
    data = json.loads(Path("story.json").read_text())
    assert (data["version"], data["text"], data["date"]) == (1, STORY, "2013-03-22")
    assert all(STORY[m["start"] : m["end"]] == m["text"] for m in data["events"] + data["times"])
    struck = next(event for event in data["events"] if event["text"] == "struck")
    assert (struck["earliest"], struck["latest"], struck["tense"]) == (
        "2012-11-14",
        "2012-11-14",
        "PAST",
    )
    assert all(0 < link["confidence"] <= 1 for link in data["links"])
    assert not temporal.is_contradictory(temporal.from_data(data).document)
    assert temporal.to_data(temporal.from_data(data)) == data


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\n\n".join("\n".join(textwrap.wrap(part, 60)) for part in text.split("\n\n")),
        lambda text: text.replace("\n\n", "\n"),
    ],
    ids=["BOM", "CRLF", "wrapped", "no blank lines"],
)
def test_a_text_gives_the_same_however_it_was_saved(saved):
    clean, other = (
        temporal.annotate(text, "2013-03-22").document for text in (STORY, saved(STORY))
    )
    assert [other.words(name) for name in other.mentions] == [
        clean.words(name) for name in clean.mentions
    ]
    assert other.links == clean.links


def test_a_headline_and_a_quotation_are_sentences_of_their_own():
    text = (
        "Mayor quits\nThe mayor resigned on Monday after a long and bitter "
        'dispute. "I lost," he said.'
    )
    assert [text[s[0][0] : s[-1][1]][:9] for s in tokens.sentences(text)] == [
        "Mayor qui",
        "The mayor",
        '"I lost,"',
    ]


@pytest.mark.parametrize("form", ["table", "json", "timeml", "html", "csv"])
@pytest.mark.parametrize("text", ["", " \n", HOSTILE])
def test_empty_and_hostile_texts_give_a_result_in_every_format(run, form, text):
    Path("t.txt").write_text(text)
    result = run(f"tlink annotate t.txt --format {form}")
    assert (result.status, "\x1b" in result.out and form == "table") == (0, False)


def test_markup_and_formulas_stay_text():
    timeline = temporal.annotate(HOSTILE, "2013-03-22", name="=1+1")
    root = etree.fromstring(temporal.to_timeml(timeline).encode())
    assert "".join(root.find("TEXT").itertext()) == HOSTILE.replace("\x00", " ").replace(
        "\x1b", " "
    )
    assert "<script>alert" not in temporal.to_html(timeline)
    rows = list(csv.DictReader(io.StringIO(temporal.to_csv(timeline))))
    assert {row["document"] for row in rows} == {"'=1+1"}


def test_timeml_output_reads_back_as_the_same_document(tmp_path):
    timeline = temporal.annotate(STORY.replace("\n", "\r\n"), "2013-03-22")
    (tmp_path / "t.tml").write_bytes(temporal.to_timeml(timeline).encode())
    (read,), written = temporal.read(tmp_path / "t.tml").documents, timeline.document
    definite = [link for link in written.links if link.relation != "VAGUE"]
    assert (
        read.text,
        read.times,
        read.links,
        [replace(e, instance=None) for e in read.events],
    ) == (written.text, written.times, definite, written.events)
    assert 0 < len(definite) < len(written.links)


@pytest.mark.parametrize("date", ["2013-03-22", None])
def test_every_rule_gives_valid_timeml(corpora, date):
    from tests.text.test_times import CASES  # noqa: PLC0415

    words, rng = CASES.replace("|", " ").split(), random.Random(0)
    text = "\n".join(case.split("|")[0] for case in CASES.splitlines()) + " ".join(
        rng.choices(words, k=3000)
    )
    page = temporal.to_timeml(
        Timeline(temporal.find_mentions(text + " 99999 years ago, for 2.25 seconds.", date))
    )
    etree.XMLSchema(file=corpora / "tempeval3/tml.xsd").assertValid(etree.fromstring(page.encode()))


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
    assert (result.status, result.out, result.err.count("\n"), Path("t.txt").read_bytes()) == (
        1,
        "",
        1,
        data,
    )
    assert cause in result.err


def test_an_endless_sentence_has_linearly_many_pairs():
    document = temporal.find_mentions("she arrived and he resigned and " * 300)
    assert len(document.events) >= 500
    assert len(document.links) <= (MAX_DISTANCE + 1) * len(document.events)


def test_bounds_and_relations_follow_through_the_closure():
    links = [
        ("e0", "t1", "AFTER"),
        ("e0", "e1", "BEFORE"),
        ("e1", "t2", "IS_INCLUDED"),
        ("e2", "t0", "INCLUDES"),
        ("e0", "t2", "VAGUE"),
    ]
    timeline = Timeline(graph(4, links, ["2019-06", "2020"], "2021-01-05"))
    assert [timeline.bounds(f"e{i}")[:2] for i in range(4)] == [
        ("2019-07-01", "2020-12-31"),
        ("2020-01-01", "2020-12-31"),
        (None, None),
        (None, None),
    ]
    assert [str(timeline.bounds(f"e{i}")) for i in range(1, 4)] == [
        "2020",
        "ongoing on 2021-01-05",
        "",
    ]
    assert [timeline.relation(*pair) for pair in (("e0", "t0"), ("e1", "t1"), ("e0", "e3"))] == [
        "BEFORE",
        "AFTER",
        "VAGUE",
    ]


def test_the_reduced_graph_says_all_that_the_links_say():
    timeline = temporal.annotate(STORY, "2013-03-22")
    reduced, place = (
        Timeline(replace(timeline.document, links=timeline.reduced)),
        {m.id: i for i, m in enumerate(timeline.order)},
    )
    assert timeline.graph(reduced=True).number_of_edges() < timeline.graph().number_of_edges()
    for source, target, label in timeline.graph().edges(data="relation"):
        assert reduced.relation(source, target) == timeline.relation(source, target)
        assert label != "BEFORE" or place[source] < place[target]


def test_a_chain_is_drawn_without_its_shortcuts():
    chain = graph(5, [(f"e{i}", f"e{j}", "BEFORE") for i in range(5) for j in range(i + 1, 5)])
    assert set(Timeline(chain).reduced) == {Link(f"e{i}", f"e{i + 1}", "BEFORE") for i in range(4)}


def test_threads_can_share_a_model():
    texts = [STORY[: 200 + 30 * i] for i in range(12)]

    def work(text):
        return temporal.to_json(temporal.annotate(text, "2013-03-22"))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, texts)) == list(map(work, texts))


def test_the_spacy_component_fills_spans_and_a_timeline_that_survive_saving():
    nlp = spacy.blank("en")
    nlp.add_pipe("tlink", config={"date": "2013-03-22"})
    doc = nlp.make_doc("She quit yesterday.")
    doc._.dct = "2021-01-01"
    doc = spacy.tokens.Doc(nlp.vocab).from_bytes(nlp(doc).to_bytes())
    assert [(span.text, span.id_) for span in doc.spans["events"]] == [("quit", "e1")]
    assert [(span.label_, span.kb_id_) for span in doc.spans["times"]] == [("DATE", "2020-12-31")]
    assert doc._.timeline.document.date == "2021-01-01"
    other = nlp("It ended today.")
    assert other.spans["times"][0].kb_id_ == "2013-03-22"


@pytest.mark.parametrize(
    ("spelling", "date"),
    [
        ("22 March 0013", "0013-03-22"),
        ("20130322", "2013-03-22"),
        ("20130322T1030", "2013-03-22T10:30"),
        ("Fri, 22 Mar 2013 10:30:00 -0800", "2013-03-22T10:30:00"),
        ("130322", None),
        ("2013-03-22/2013-03-25", None),
        ("22 March 13 1030", None),
    ],
)
def test_a_dates_year_is_the_one_that_is_written(spelling, date):
    assert dates.parse_date(spelling) == date


@pytest.mark.parametrize("text", [float("nan"), None, b"It fell."])
def test_a_text_that_is_no_string_is_refused(text):
    with pytest.raises(temporal.Error, match="a text is a string"):
        temporal.annotate(text)


def test_a_document_reads_its_date_or_refuses_it():
    for date in ("March 10, 2021", "2021/03/10", datetime.date(2021, 3, 10)):
        assert temporal.Document("", date=date).date == "2021-03-10"
    assert temporal.Document("", date="XXXX-03-10").date == "XXXX-03-10"
    for date in ("soon", float("nan"), "03/04/2021"):
        with pytest.raises(temporal.Error, match="is not a date"):
            temporal.Document("", date=date)


def test_a_saved_pipeline_holds_its_own_model(here):
    shutil.copy(ROOT / "tests/stored/1.model", "mine.model")
    nlp = spacy.blank("en")
    nlp.add_pipe("tlink", config={"model": "mine.model", "date": "2013-03-22"})
    expected = nlp(STORY)._.timeline.document.links
    nlp.to_disk("saved")
    data = nlp.to_bytes()
    Path("mine.model").unlink()
    for copy in (
        spacy.load("saved"),
        spacy.util.load_model_from_config(nlp.config).from_bytes(data),
    ):
        assert copy(STORY)._.timeline.document.links == expected
    other = spacy.load("saved", config={"components": {"tlink": {"model": "dense"}}})
    assert other.get_pipe("tlink").model is temporal.load_model("dense")


def test_the_component_keeps_to_the_docs_own_sentences():
    nlp = spacy.blank("en")
    nlp.add_pipe("tlink")
    words = ["she", "resigned", "it", "rained", "he", "returned"]
    doc = nlp(spacy.tokens.Doc(nlp.vocab, words, sent_starts=[True, False] * 3))
    document = doc._.timeline.document
    pairs = {(document.words(link.source), document.words(link.target)) for link in document.links}
    assert ("resigned", "rained") in pairs
    assert ("resigned", "returned") not in pairs
    assert doc[2:].as_doc(copy_user_data=True)._.timeline is None
