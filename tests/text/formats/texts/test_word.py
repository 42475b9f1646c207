import io
import zipfile

import pytest
from docx.oxml.ns import nsdecls

import temporal
from tests.text.formats.texts.made import read, word


def run_of(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t xml:space='preserve'>{text}</w:t></w:r>"


def cell(text, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr><w:p>{run_of(text)}</w:p></w:tc>"


def with_member(data, name, contents):
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(saved, "w", 8) as new:
        for other in set(old.namelist()) - {name}:
            new.writestr(other, old.read(other))
        new.writestr(name, contents)
    return saved.getvalue()


def test_paragraphs_are_apart_and_stay_text():
    assert read("a.docx", word("Fall", "It <b>fell</b>.")).text == "Fall\n\nIt <b>fell</b>."


def test_the_templates_date_is_not_used():
    assert read("a.docx", word("It fell.")).date is None
    assert read("a.docx", word("It fell."), "2021-03-05").date == "2021-03-05"


def test_changes_are_accepted_and_hidden_text_is_left_out():
    runs = [
        run_of("It fell in ", "<w:vanish w:val='0'/>"),
        "<w:del><w:r><w:delText>2019</w:delText></w:r></w:del>",
        f"<w:moveFrom>{run_of('May ')}</w:moveFrom>",
        f"<w:ins>{run_of('2020')}</w:ins>",
        run_of("3", "<w:vertAlign w:val='superscript'/>"),
        run_of(" or so", "<w:vanish/>"),
        "<w:r><w:instrText>HYPERLINK x</w:instrText></w:r>",
    ]
    assert read("a.docx", word(f"<w:p>{''.join(runs)}</w:p>")).text == "It fell in 2020"


def test_a_merged_date_stays_with_each_of_its_rows():
    first = cell("3 May", "<w:vMerge w:val='restart'/>") + cell("It fell.")
    second = cell("", "<w:vMerge/>") + cell("It rose.")
    data = word("Before", f"<w:tbl><w:tr>{first}</w:tr><w:tr>{second}</w:tr></w:tbl>", "After")
    assert read("a.docx", data).text == "Before\n\n3 May | It fell.\n\n3 May | It rose.\n\nAfter"


def test_notes_follow_the_body():
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/footnotes"
    link = f"<Relationship Id='notes' Type='{kind}' Target='notes.xml'/></Relationships>"
    note = f"<w:footnotes {nsdecls('w')}><w:p>{run_of('It rose.')}</w:p></w:footnotes>"
    data = with_member(word("It fell."), "word/notes.xml", note)
    links = zipfile.ZipFile(io.BytesIO(data)).read("word/_rels/document.xml.rels").decode()
    data = with_member(
        data, "word/_rels/document.xml.rels", links.replace("</Relationships>", link)
    )
    assert read("a.docx", data).text == "It fell.\n\nIt rose."


def test_an_entity_reads_no_other_file(tmp_path):
    (tmp_path / "other.txt").write_text("secret")
    data = word("It fell. HERE")
    body = zipfile.ZipFile(io.BytesIO(data)).read("word/document.xml").decode().partition("?>")[2]
    entity = f"<!DOCTYPE d [<!ENTITY e SYSTEM '{(tmp_path / 'other.txt').as_uri()}'>]>"
    changed = with_member(data, "word/document.xml", entity + body.replace("HERE", "&e;"))
    assert read("a.docx", changed).text == "It fell."


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data[:5000], "damaged"),
        (lambda data: with_member(data, "word/document.xml", "<a"), "damaged"),
        (lambda data: b"\xd0\xcf\x11\xe0" + data, "encrypted"),
        (lambda data: with_member(data, "word/document.xml", " " * 50_000_001), "bytes of XML"),
        (lambda data: with_member(data, "word/document.xml", "<a/>" * 1_500_001), "tags"),
        (lambda data: word(), "no text"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused(change, cause):
    with pytest.raises(temporal.Error, match=cause):
        read("a.docx", change(word("It fell.")))
