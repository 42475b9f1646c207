"""Which pairs of a plain text's mentions get a link."""

from temporal.document import Event, Link
from temporal.facts import Analysis

MAX_DISTANCE = 12  # a mention is paired with this many after it at most


def unlabelled_links(analysis: Analysis) -> list[Link]:
    """As in TimeBank-Dense: within a sentence, with the next sentence, and with the date.

    A link between an event and a time starts at the event.
    """
    document = analysis.document
    names = list(analysis.spans)
    sentences = [analysis.tokens.sentence_of[span.start] for span in analysis.spans.values()]
    is_event = [isinstance(document.mentions[name], Event) for name in names]
    links = []
    for first, name in enumerate(names):
        for second in range(first + 1, min(first + 1 + MAX_DISTANCE, len(names))):
            if sentences[second] > sentences[first] + 1:
                break
            if is_event[second] and not is_event[first]:
                links.append(Link(names[second], name))
            else:
                links.append(Link(name, names[second]))
        links.append(Link(name, document.date_id))
    return links
