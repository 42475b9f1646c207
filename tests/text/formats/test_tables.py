"""TempEval-2's folders, and the lists of pairs."""

from pathlib import Path

import corpora as splits

import temporal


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


def test_a_missing_file_is_named(run):
    Path("harbour/timex-extents.tab").unlink()
    assert "cannot read harbour/timex-extents.tab" in run("tlink label harbour -o out").err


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
    def counts(documents):
        tasks = [link.task for document in documents for link in document.links]
        return [tasks.count(task) for task in "CDEF"]

    def contradictory(documents):
        return sum(temporal.is_contradictory(document, dates=False) for document in documents)

    split = splits.tempeval2(corpora)
    assert counts(split.training) == [959, 640, 1587, 1721]
    assert counts(split.test) == [138, 365, 255, 304]
    assert contradictory(split.training) == 7
    assert contradictory(split.test) == 2


def test_timebank_dense_has_its_published_counts(corpora):
    split = splits.timebank_dense(corpora)
    kinds = [d.kind(link) for d in split.test for link in d.links]
    assert [kinds.count(kind) for kind in ("E-E", "E-D", "E-T", "T-T")] == [1427, 311, 423, 70]
    assert not any(temporal.is_contradictory(d, dates=False) for d in split.known + split.test)
