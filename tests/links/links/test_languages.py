"""A model's language."""

import pickle

import numpy as np
import pytest

import mln
import temporal
from temporal import Document, Event, Link
from temporal.facts import Analysis, AskedPairs, Pairs, rows_of
from temporal.languages.language import all_languages, language_named

TEXTS = {
    "en": "The mayor said that the town would rebuild the pier, but the boats are still waiting.",
    "es": "El alcalde dijo que la ciudad reconstruirá el muelle, pero los barcos siguen esperando.",
    "it": "Il sindaco ha detto che la città ricostruirà il molo, ma le barche aspettano ancora.",
    "zh": "市长表示将重建码头，但是船只仍然在等待。",
}


def document(text):
    return Document(text, [Event("e1", 0, 2)], links=[Link("e1", "t0", "BEFORE")], date="2021")


@pytest.fixture(scope="module")
def models():
    return {
        code: temporal.train([document(text)], "local", language=code, epochs=1)
        for code, text in TEXTS.items()
    }


def facts(name, text, events, language):
    given = Document(text, events)
    analysis = Analysis.of(given, language=language_named(language))
    nothing = np.zeros(0, int)
    return rows_of(name, AskedPairs(analysis, Pairs(given, nothing, nothing)))


def event(name, text, word, **fields):
    start = text.index(word)
    return Event(name, start, start + len(word), **fields)


@pytest.mark.parametrize("spelling", ["es", "ES", "Spanish", "es-MX", "es_ES"])
def test_a_model_records_its_language_however_that_was_typed(run, spelling):
    assert run(f"tlink train puerto --formulas local --language {spelling} -o m").status == 0
    assert temporal.load_model("m").language == "es"


def test_an_unknown_language_is_refused_with_the_choices(run):
    error = run("tlink train puerto --formulas local --language sp -o m").err
    assert "unknown language 'sp'" in error
    assert "es (Spanish)" in error


@pytest.mark.parametrize("command", ["train puerto --formulas local", "label puerto"])
def test_english_is_not_assumed_of_spanish_documents(run, here, command):
    result = run(f"tlink {command} -o out")
    assert result.status == 1
    assert "--language es" in result.err
    assert not (here / "out").exists()


@pytest.mark.parametrize("own", TEXTS)
def test_a_model_refuses_every_other_language(models, own):
    for other in TEXTS.keys() - {own}:
        with pytest.raises(mln.Error, match=f"seems to be {language_named(other).name}"):
            models[own].label(document(TEXTS[other]))


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("es", "Ganó."),
        ("es", "Real Madrid 2 - Manchester United 1 (Champions League, Old Trafford)"),
        ("es", 'Cantó "I will always love you, and you will be with me all the way" ayer.'),
        ("it", "Borsa: Wall Street in rally, boom per il private equity"),
        ("zh", "IBM 与 Microsoft 签约"),
        ("zh", "12 34"),
    ],
)
def test_a_short_or_odd_document_of_its_own_language_is_labelled(models, language, text):
    assert models[language].label(document(text), relabel=True).links[0].relation == "BEFORE"


def test_plain_text_takes_only_an_english_model(run, models):
    temporal.save_model(models["es"], "m")
    result = run("tlink annotate story.txt letter.txt --model m -o out")
    assert result.err == "tlink: error: the model is for Spanish, but plain text must be English\n"
    with pytest.raises(mln.Error, match="is for Spanish"):
        temporal.annotate("It rained.", model=models["es"])


def test_a_pipeline_of_another_language_is_refused(run):
    error = run("tlink train puerto --formulas local --language es --spacy blank:en -o m").err
    assert "is for the language en, not for Spanish" in error


def test_words_are_split_and_stemmed_by_their_own_language():
    text = "Non è stata ancora ricostruita dopo l'inondazione."
    events = [event("e1", text, "ricostruita"), event("e2", text, "inondazione")]
    assert facts("stem", text, events, "it") == [("e1", "ricostru"), ("e2", "inond")]
    assert ("e1", "non è stata") in facts("auxiliaries", text, events, "it")
    assert ("e2", "dopo") in facts("cue", text, events, "it")


@pytest.mark.parametrize(
    "text", ["会议已经举行。码头即将重建。", "会议 已经 举行 。 码头 即将 重建 。"]
)
def test_chinese_keeps_its_events_and_markers_whole_with_spaces_or_without(text):
    events = [event("e1", text, "举行"), event("e2", text, "重建")]
    assert facts("wordEvent", text, events, "zh") == [("e1", "举行"), ("e2", "重建")]
    assert facts("frame", text, events, "zh") == [("e1", "PAST"), ("e2", "FUTURE")]
    assert facts("follows", text, events, "zh") == []


def test_an_event_with_no_tense_leans_on_the_finite_one_before_it():
    text = "Anunció que firmaría el acuerdo"
    events = [
        event("e1", text, "Anunció", tense="PAST"),
        event("e2", text, "firmaría", attributes={"mood": "CONDITIONAL"}),
        event("e3", text, "acuerdo", pos="NOUN"),
    ]
    assert facts("leansOn", text, events, "es") == [("e3", "e2", "Earlier")]
    assert ("e2", "VERB CONDITIONAL") in facts("form", text, events, "es")
    assert ("e3", "More") in facts("finiteBefore", text, events, "es")
    assert facts("form", text, events, "en") == []


def test_every_language_has_only_the_signals_that_the_formulas_know():
    english, *others = all_languages()
    for language in others:
        assert set(language.signals.values()) <= set(english.signals.values())


def test_a_model_for_another_language_can_go_to_another_process(here):
    documents = temporal.read("puerto").documents
    model = temporal.train(documents, "document", language="es")
    expected = model.label(documents[0], relabel=True)
    assert pickle.loads(pickle.dumps(model)).label(documents[0], relabel=True) == expected
