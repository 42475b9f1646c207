"""A tiny encoder from end to end, and the shipped one once."""

import os
import string
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import corpora as splits
import pytest

import temporal
from temporal import Document, Event, Link
from temporal.algebra import relations
from temporal.links import storage


def test_nothing_but_an_encoder_imports_torch(here):
    code = (
        "import sys\n"
        "class NoTorch:\n"
        "    def find_spec(self, name, *_):\n"
        "        if name in ('torch', 'peft', 'transformers'):\n"
        "            raise ModuleNotFoundError(name=name)\n"
        "sys.meta_path.insert(0, NoTorch()); from temporal.cli import main;"
        "assert main(['annotate', 'story.txt']) == 0;"
        "sys.exit(main(['train', 'harbour', '--formulas', 'local', '--encoder', 'any', '-o', 'm']))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert "pip install 'temporal-mln[neural]'" in done.stderr


def test_tuning_on_matres_never_sees_a_document_that_another_corpus_scores(corpora):
    dense = splits.timebank_dense(corpora)
    matres = splits.matres(corpora)
    scored = {
        document.name
        for document in dense.test + dense.development + splits.tempeval2(corpora).test
    }
    assert not scored & {document.name for document in matres.training}
    assert len(scored & {document.name for document in matres.development}) > 25  # they do overlap


def tiny_encoder(folder, width=16, positions=512):
    transformers = pytest.importorskip("transformers", reason="the neural extra is not installed")
    letters = string.ascii_lowercase + string.digits + "."
    vocabulary = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *letters,
        *(f"##{letter}" for letter in letters),
    ]
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=width,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=positions,
    )
    transformers.BertModel(config).save_pretrained(folder)
    transformers.BertTokenizer(
        vocab={token: i for i, token in enumerate(vocabulary)}
    ).save_pretrained(folder)
    return str(Path(folder).resolve())


@pytest.fixture
def documents(here):
    for i in range(4):
        Path("corpus").mkdir(exist_ok=True)
        Path(f"corpus/{i}.tml").write_text(
            Path("harbour.tml").read_text().replace("<DOCID>harbour", f"<DOCID>{i}")
        )
    return temporal.read("corpus").documents


def test_a_tiny_encoder_is_trained_stored_and_used(run, documents):
    tiny_encoder("tiny")
    result = run("tlink train corpus --formulas dense --encoder tiny --epochs 40 -o m")
    assert result.status == 0
    assert "encoder, epoch 40 of 40" in result.err
    assert not Path("m.checkpoint").exists()
    scores = temporal.load_model("m").encoder.scores(documents[0])
    labelled = temporal.label_by_scores(documents[0], scores)
    assert temporal.score(documents[:1], [labelled]).accuracy > 0.8
    assert run("tlink annotate story.txt --model m").status == 0

    tiny_encoder("tiny")  # of the same shape, with other weights
    assert (
        "the adapters do not fit the encoder"
        in run("tlink label harbour.tml --model m -o out.tml").err
    )
    Path("tiny/model.safetensors").unlink()
    assert "cannot load the encoder" in run("tlink label harbour.tml --model m -o out.tml").err


@pytest.mark.parametrize("formulas", ["document", "matres"])
def test_a_killed_run_goes_on_to_the_same_adapters(documents, formulas, monkeypatch):
    base = tiny_encoder("tiny")
    from temporal.neural import tuning  # noqa: PLC0415

    def train(**options):
        return temporal.train_with_encoder(
            documents, formulas, base, epochs=3, **options
        ).encoder.adapters

    whole = train()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(tuning, "_accuracy", lambda *_: 1 / 0)
        train(checkpoint="c")
    with pytest.raises(temporal.Error, match="not a checkpoint of this run"):
        train(checkpoint="c", seed=1)
    assert train(checkpoint="c") == whole


@pytest.mark.parametrize("positions", [512, 130, 40])
def test_no_pair_of_an_endless_sentence_is_lost(here, positions):
    base = tiny_encoder("tiny", positions=positions)
    from temporal.neural.encoder import Encoder  # noqa: PLC0415
    from temporal.neural.windows import windows  # noqa: PLC0415

    words = [f"w{i}" for i in range(900)]
    text = " ".join(words) + " \ud83d"
    events = [
        Event(word, text.index(f"{word} "), text.index(f"{word} ") + len(word))
        for word in words[:-1:50]
    ]
    document = Document(
        text, events, links=[Link(a.id, b.id) for a in events for b in events if a != b]
    )
    encoder = Encoder(base, relations.DENSE)
    assert (
        len(encoder.scores(replace(document, links=[*document.links, Link("w0", "t0")])))
        == len(document.links) + 1
    )
    for window in windows(document, encoder.tokenizer):
        assert len(window.ids) <= min(242, positions)
        for pair in window.pairs:
            assert pair.link.target.startswith(
                encoder.tokenizer.decode([window.ids[i] for i in pair.target.subwords])
            )


@pytest.mark.skipif(
    not os.environ.get("TEMPORAL_MLN_HUB"), reason="set TEMPORAL_MLN_HUB=1 to fetch roberta-base"
)
def test_the_shipped_encoder_labels_a_document(here):
    (gold,) = temporal.read("harbour.tml").documents
    score = temporal.score([gold], [temporal.load_model("accurate").label(gold, relabel=True)])
    assert score.accuracy > 0.7
    assert score.contradictory == 0
    assert storage.shipped("accurate").stat().st_size < 10_000_000
