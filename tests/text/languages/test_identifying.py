from pathlib import Path

import labelled
import pytest
import spacy

import temporal
from temporal.languages import identifying

GERMAN = "Die Firma wurde 1998 gegründet. Zwei Jahre später zog sie nach Berlin. "
ENGLISH = "The firm was founded in 1998. Two years later it moved to Berlin. "


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (GERMAN, "German"),
        (GERMAN.upper(), "German"),
        (ENGLISH + GERMAN * 100, "German"),
        ("Le président a démissionné hier.", "French"),
        ("La tormenta llegó el 14 de noviembre de 2012.", "Spanish"),
        ("Президент ушёл в отставку вчера.", "Russian"),
        ("大統領は昨日辞任した。", "Japanese"),
    ],
    ids=lambda value: value[:10],
)
def test_another_language_is_refused_by_name(text, language):
    with pytest.raises(temporal.Error, match=f"seems to be {language}"):
        temporal.annotate(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "12:00 13:00",
        "pt afebrile, normotensive; abd soft nontender; hx afib, copd; apixaban, metoprolol prn",
        "Escherichia coli, Staphylococcus aureus, Klebsiella pneumoniae isolated.",
        "Ludwig van Beethoven, Johann von Goethe, Charles de Gaulle, Leonardo da Vinci",
        "He said: « Nous avons perdu la bataille mais nous n'avons pas perdu la guerre ».",
        "Ordered coq au vin, foie gras, crème brûlée and pâté en croûte.",
        "He moved to 北京市海淀区 in 2019.",
        GERMAN * 30 + ENGLISH * 30,
    ],
    ids=lambda value: value[:10],
)
def test_terse_or_mixed_english_is_read(text):
    identifying.check_english(text)


def test_english_texts_never_wait_for_the_identifier(monkeypatch):
    monkeypatch.delattr(identifying, "_identifier")
    for text in labelled.texts():
        identifying.check_english(text.document.text)


def test_the_rest_of_a_collection_is_done(run):
    Path("de.txt").write_text(GERMAN, "utf-8")
    result = run("tlink annotate de.txt story.txt")
    assert result.status == 1
    assert "de.txt: left out de: this seems to be German" in result.err
    assert "story:" in result.out


def test_the_spacy_component_refuses_it_too():
    nlp = spacy.blank("en")
    nlp.add_pipe("tlink")
    with pytest.raises(temporal.Error, match="German"):
        nlp(GERMAN)
