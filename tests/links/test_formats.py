"""Reading and writing annotated documents."""

import re
from dataclasses import replace
from pathlib import Path

import corpora as splits
import pytest
from lxml import etree

import temporal
from temporal.algebra import relations
from temporal.formats import timeml


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new, 1))


def test_both_formats_give_the_same_mentions(here):
    for name in ("harbour", "harbour.tml"):
        (document,) = temporal.read(name).documents
        assert [document.words(event.id) for event in document.events] == [
            "damaged",
            "said",
            "rebuild",
            "stopped",
            "inspected",
        ]
        assert (document.date, document.words("t2"), document.events[2].tense) == (
            "2021-03-10",
            "next month",
            "FUTURE",
        )


def test_tempeval2_reads_the_same_however_it_was_saved(here):
    clean = temporal.read("harbour").documents
    for path in Path("harbour").iterdir():
        text = path.read_text().replace("BEFORE", "before").replace("20210310", "2021-03-10")
        path.write_bytes(("\ufeff" + text.replace("\n", "\r\n\r\n")).encode())
    Path("harbour/dct.txt").rename("dct-en.txt")
    corpus = temporal.read("harbour")
    assert corpus.documents == clean
    corpus.write(corpus.documents, "copy")
    assert all(Path("copy", path.name).read_bytes() == path.read_bytes() for path in corpus.files)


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
    assert (result.status, result.err.count("\n"), Path("out").exists()) == (1, 1, False)
    assert message in result.err


def test_a_missing_file_is_named(run):
    Path("harbour/timex-extents.tab").unlink()
    assert "cannot read harbour/timex-extents.tab" in run("tlink label harbour -o out").err


def test_a_missing_date_gives_a_result_and_one_warning(run):
    Path("harbour.tml").write_text(re.sub("<DCT>.*</DCT>", "", Path("harbour.tml").read_text()))
    result = run("tlink label harbour.tml --relabel -o out.tml")
    assert (result.status, result.err.count("warning")) == (0, 1)


def test_an_external_entity_is_never_read(here):
    Path("secret.txt").write_text("swordfish")
    edit(
        "harbour.tml",
        "<TimeML>",
        f'<!DOCTYPE TimeML [<!ENTITY x SYSTEM "{Path("secret.txt").resolve().as_uri()}">]><TimeML>',
    )
    edit("harbour.tml", "Storms", "&x;")
    with pytest.raises(temporal.Error, match="malformed XML") as caught:
        temporal.read("harbour.tml")
    assert "swordfish" not in str(caught.value)


def test_a_second_instance_is_an_event_of_its_own(here):
    edit(
        "harbour.tml",
        "<TLINK",
        '<MAKEINSTANCE eiid="ei9" eventID="e1" tense="FUTURE" aspect=""/>\n<TLINK',
    )
    (document,) = temporal.read("harbour.tml").documents
    second = document.mentions[document.resolve("ei9")]
    assert (second.tense, second.aspect, document.words(second.id), document.resolve("ei1")) == (
        "FUTURE",
        "NONE",
        "damaged",
        "e1",
    )


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "ISO-8859-1"])
def test_writing_timeml_changes_only_the_labels(here, encoding):
    edit(
        "harbour.tml",
        "<TLINK",
        "<!-- café <TLINK relType='NONE'/> -->\n<TLINK origin='relType=\"x\"'",
    )
    source = Path("harbour.tml").read_text().replace("UTF-8", encoding).replace("\n", "\r\n")
    Path("harbour.tml").write_bytes(source.encode(encoding))
    corpus = temporal.read("harbour.tml")
    (document,) = corpus.documents
    corpus.write(
        [
            replace(
                document, links=[replace(document.links[0], relation="VAGUE"), *document.links[1:]]
            )
        ],
        "out.tml",
    )
    assert Path("out.tml").read_bytes() == source.replace("IS_INCLUDED", "VAGUE", 1).encode(
        encoding
    )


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


def test_a_pair_with_a_missing_id_is_reported(here, caplog):
    Path("dense.txt").write_text("harbour\te1\te2\tb\nharbour\te1\te7\tv\n")
    Path("matres.txt").write_text("harbour\tsaid\trebuild\t2\t3\tBEFORE\n")
    documents = temporal.read("harbour.tml").documents
    assert temporal.read_timebank_dense("dense.txt", documents)[0].links == [
        temporal.Link("e1", "e2", "BEFORE")
    ]
    assert "dense.txt:2: harbour has no e7" in caplog.text
    assert temporal.read_matres("matres.txt", documents)[0].links == [
        temporal.Link("e2", "e3", "STARTS_BEFORE")
    ]


def test_tempeval2_has_its_published_counts(corpora):
    split = splits.tempeval2(corpora)
    for documents, counts in (
        (split.training, [959, 640, 1587, 1721]),
        (split.test, [138, 365, 255, 304]),
    ):
        assert [
            sum(link.task == task for d in documents for link in d.links) for task in "CDEF"
        ] == counts
    assert [
        sum(temporal.is_contradictory(d, dates=False) for d in part)
        for part in (split.training, split.test)
    ] == [7, 2]


def test_timebank_dense_has_its_published_counts(corpora):
    split = splits.timebank_dense(corpora)
    kinds = [d.kind(link) for d in split.test for link in d.links]
    assert [kinds.count(kind) for kind in ("E-E", "E-D", "E-T", "T-T")] == [1427, 311, 423, 70]
    assert not any(temporal.is_contradictory(d, dates=False) for d in split.known + split.test)


def test_every_tempeval3_file_survives_reading_and_writing(corpora):
    corpus = temporal.read(corpora / "tempeval3")
    assert len(corpus.documents) == 2728
    for path, document in zip(corpus.files, corpus.documents, strict=True):
        assert timeml.labelled(path, document) == path.read_bytes()
        for element in etree.parse(path).iterfind("TEXT/EVENT"):
            event = document.mentions[element.get("eid")]
            assert document.text[event.start : event.end] == element.text


def test_a_valid_file_stays_valid(corpora, run):
    assert (
        run(
            "tlink label --relabel -o out.tml",
            corpora / "tempeval3/te3-platinum/bbc_20130322_1150.tml",
        ).status
        == 0
    )
    etree.XMLSchema(file=corpora / "tempeval3/tml.xsd").assertValid(etree.parse("out.tml"))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("declaration", ["", '<?xml version="1.0"?>'])
def test_utf_16_needs_no_declaration(run, encoding, declaration):
    body = Path("harbour.tml").read_text().partition("?>")[2].lstrip()
    Path("wide").mkdir()
    Path("wide/a.xml").write_bytes(f"\ufeff{declaration}{body}".encode(encoding))
    assert run("tlink label wide -o out").status == 0
    assert Path("out/a.xml").read_bytes() == Path("wide/a.xml").read_bytes()


def test_a_long_text_and_deep_markup_are_read(here):
    nested = "<s>" * 1500 + "<!-- c -->Storms<?p i?>" + "</s>" * 1500
    edit("harbour.tml", "Storms", " " * 11_000_000 + nested)
    (document,) = temporal.read("harbour.tml").documents
    assert document.text[: document.events[0].end].split() == ["Storms", "damaged"]


def test_entities_cannot_multiply(here):
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(8))
    edit("harbour.tml", "<TimeML>", f'<!DOCTYPE TimeML [<!ENTITY e0 "x">{entities}]><TimeML>')
    edit("harbour.tml", "Storms", "&e8;")
    with pytest.raises(temporal.Error, match="malformed XML"):
        temporal.read("harbour.tml")


def test_our_reading_of_during_claims_no_more_than_the_scorers():
    """TempEval-3's scorer reads it as SIMULTANEOUS."""
    assert relations.implied("DURING") <= relations.implied("SIMULTANEOUS")
    assert "DURING" not in {relations.converse(label) for label in relations.DENSE}
