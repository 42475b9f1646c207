"""Reading and writing TimeML."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from lxml import etree

import temporal
from temporal.algebra import relations
from temporal.formats import timeml
from tests.text.samples import edit


def test_a_missing_date_gives_a_result_and_one_warning(run):
    Path("harbour.tml").write_text(re.sub("<DCT>.*</DCT>", "", Path("harbour.tml").read_text()))
    result = run("tlink label harbour.tml --relabel -o out.tml")
    assert result.status == 0
    assert result.err.count("warning") == 1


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
    assert second.tense == "FUTURE"
    assert second.aspect == "NONE"
    assert document.words(second.id) == "damaged"
    assert document.resolve("ei1") == "e1"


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
    first, *others = document.links
    changed = replace(document, links=[replace(first, relation="VAGUE"), *others])
    corpus.write([changed], "out.tml")
    expected = source.replace("IS_INCLUDED", "VAGUE", 1)
    assert Path("out.tml").read_bytes() == expected.encode(encoding)


def test_every_tempeval3_file_survives_reading_and_writing(corpora):
    corpus = temporal.read(corpora / "tempeval3")
    assert len(corpus.documents) == 2728
    for path, document in zip(corpus.files, corpus.documents, strict=True):
        assert timeml.labelled(path, document) == path.read_bytes()
        for element in etree.parse(path).iterfind("TEXT/EVENT"):
            event = document.mentions[element.get("eid")]
            assert document.text[event.start : event.end] == element.text


def test_a_valid_file_stays_valid(corpora, run):
    source = corpora / "tempeval3/te3-platinum/bbc_20130322_1150.tml"
    assert run("tlink label --relabel -o out.tml", source).status == 0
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
