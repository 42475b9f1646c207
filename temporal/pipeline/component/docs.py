"""What the component reads from a spaCy Doc, and what it leaves there."""

from spacy.tokens import Doc, Span

from temporal.dating.timeline import Timeline
from temporal.document import Mention
from temporal.languages.sentences import split_sentences
from temporal.languages.tokens import without_separators
from temporal.pipeline.stages import Sentences, Text
from temporal.reports.data import timeline_from_data, to_data
from temporal.support.gaps import is_missing

_KEY = "tlink"


def register_extensions() -> None:
    if not Doc.has_extension("dct"):
        Doc.set_extension("dct", default=None, force=True)
    if not Doc.has_extension("timeline"):
        Doc.set_extension("timeline", getter=_stored_timeline, force=True)


def text_of(doc: Doc, default_date: str | None) -> Text:
    text = doc.text
    date = default_date if is_missing(doc._.dct) or doc._.dct == "" else doc._.dct
    return Text(text, date, sentences=without_separators(_sentences(doc, text), text))


def store(doc: Doc, timeline: Timeline) -> None:
    document = timeline.document
    events = [_span(doc, event, event.cls) for event in document.events]
    times = [_span(doc, time, time.type, time.value) for time in document.times]
    doc.spans["events"] = [span for span in events if span is not None]
    doc.spans["times"] = [span for span in times if span is not None]
    doc.user_data[_KEY] = to_data(timeline)  # plain data, so that the Doc can be serialised


def _sentences(doc: Doc, text: str) -> Sentences:
    """The Doc's own tokens, in its own sentences if it has been given any."""
    if not doc.has_annotation("SENT_START"):
        return split_sentences(doc, text)
    sentences = (
        [(token.idx, token.idx + len(token)) for token in sentence if not token.is_space]
        for sentence in doc.sents
    )
    return [sentence for sentence in sentences if sentence]


def _span(doc: Doc, mention: Mention, label: str, value: str = "") -> Span | None:
    return doc.char_span(
        mention.start, mention.end, label, kb_id=value, span_id=mention.id, alignment_mode="expand"
    )


def _stored_timeline(doc: Doc) -> Timeline | None:
    """A Doc that was cut from another may have that one's data, whose offsets do not fit it."""
    data = doc.user_data.get(_KEY)
    return timeline_from_data(data) if data and data["text"] == doc.text else None
