"""Which events get a row, what it says, and where it stands."""

import json

import pytest

import temporal
from temporal import Chronology, Document, Event, Link, Timeline, Timex
from tests.text.chronology.samples import timeline
from tests.text.reports.made import dated, event
from tests.text.samples import STORY

MAY3 = "{3 May|2021-05-03}"
MAY5 = "{5 May|2021-05-05}"


def tellings(text, **options):
    return [row.lead for row in Chronology.of(timeline(text), **options).rows]


def mains(text, **options):
    return [telling.parts[1] for telling in tellings(text, **options)]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (f"The firm [began] to [sell|to] it on {MAY3}.", ["sell"]),
        (f"The firm [agreed] on {MAY3} to [sell|to] it.", ["agreed"]),
        (f"The [storm|n] [struck] on {MAY3}, [killing|ing] two.", ["struck"]),
        (f"It [fell] on {MAY3}, [according|ing] to police.", ["fell"]),
        (f"It [fell|<], [according|ing] to a note of {MAY3}.", ["fell"]),
        (f"Police [said|<] that it [fell] on {MAY3}.", ["fell"]),
        (f"It [fell] on {MAY3}. He [said] it was old.", ["fell", "said"]),
        (f'It [fell] on {MAY3}. "It was old," he [said].', ["fell"]),
        (f"It [fell] on {MAY3}. He [wrote] a report, and she [left].", ["fell", "wrote", "left"]),
        (f"It [fell] on {MAY3}. We [knew] the owner. Rust [weakens|s|?] iron.", ["fell"]),
        (f"She [had] [surgery|n] on {MAY3}.", ["surgery"]),
        (f"It was {MAY3}. There was a [fire|n].", ["fire"]),
        (f"Tower [falls|s|t1]\n\nIt [fell] on {MAY3}.", ["fell"]),
        (f"He [paid] on {MAY3}, the prosecution [claimed].", ["paid"]),
        (f"[Sent]: {MAY3}\n\nIt [fell] on {MAY5}.", ["fell"]),
        (f"By Ann Lee | [Published] {MAY3}\n\nIt [fell] on {MAY5}.", ["fell"]),
        (f"It [fell] on {MAY3}.\n\nLast [updated] on {MAY5}", ["fell"]),
        (f"Report [published] {MAY3}\n\nIt [fell] on {MAY5}.", ["published", "fell"]),
        (f"It [fell] on {MAY3}.\n\n[Sent] the bill on {MAY5}", ["fell", "Sent"]),
        (f"Tower [falls|s] on {MAY3}\n\nIt [fell] on {MAY3}.", ["fell"]),
        (f"Tower [falls|s] on {MAY5}\n\nIt [fell] on {MAY3}.", ["fell", "falls"]),
        (f"She [fell] on {MAY3}.\n\n[BP|s] 128/76", ["fell"]),
        (f"She did not [return] to [work|to] until {MAY3}.", ["return"]),
        (f"From: Al [Mendes] <al@x.org>\nTo: [sales|n]\n\nIt [fell] on {MAY3}.", ["fell"]),
        (f"On 5 May 2021, Al [Mendes] wrote:\n> It [fell] on {MAY3}.", ["fell"]),
        (f"After she [resigned] on {MAY3}, Al wrote:\n> Oh.", ["resigned"]),
        (f"It [fell] on {MAY3}.\n\nTo [do|to]\n\nLessons [learned]:\n\nOh.", ["fell"]),
        (f"It [fell] on {MAY3}.\n\nAnn to [resign|to]", ["fell", "resign"]),
        ("He [walks|s|?] in. She [leaves|s|?].", ["walks", "leaves"]),
    ],
)
def test_a_row_is_for_what_a_reader_calls_an_event(text, shown):
    assert mains(text) == shown


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (f"He [said] on {MAY5} that it [fell] on {MAY3}.", ["fell", "said"]),
        (f"She [left] on {MAY5} after a [vote|n] on {MAY3}.", ["vote", "left"]),
        (f"We [knew] it on {MAY3}.", ["knew"]),
    ],
)
def test_a_stated_date_is_never_hidden(text, shown):
    assert mains(text) == shown


def test_the_events_of_one_clause_and_date_are_one_row():
    (telling,) = tellings(f"The [storm|n] [began] to [ease|to] on {MAY3}.")
    assert telling.marked == "The storm began to [ease] on 3 May."
    assert [event.id for event in telling.others] == ["e1", "e2"]


def test_all_events_gives_each_a_row():
    text = f"It [began] to [fall|to] on {MAY3}, [according|ing] to police."
    assert mains(text, all_events=True) == ["began", "fall", "according"]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("She [signed].", ""),
        ("She did not [sign].", "did not happen"),
        ("She never [signed].", "did not happen"),
        ("Nobody [signed].", "did not happen"),
        ("She [signed] no contract.", "did not happen"),
        ("She [refused] to [sign|to].", "did not happen"),
        ("She [left] without [signing|ing].", "did not happen"),
        ("There was no [fire|n].", "did not happen"),
        ("She did not [attend] the [meeting|n].", ""),
        ("She did not [speak] after a [crash|n].", ""),
        (f"She did not [sign] until {MAY3}.", ""),
        ("She will not [sign].", "will not happen"),
        ("She [denied] [signing|ing] it.", "denied"),
        ("She [denied] that she [signed].", "denied"),
        ("She did not [deny] that she [signed].", ""),
        ("She will [sign].", "planned"),
        ("She [said] that she would [sign].", "planned"),
        ("She [hoped] to [sign|to].", "planned"),
        ("Please [sign|s] it.", "planned"),
        ("She [signs|s] on {1 July|2024-07-01}.", "planned"),
        ("She [managed] to [sign|to].", ""),
        ("She would later [sign].", ""),
        ("She may [sign].", "supposed"),
        (f"The vote of {MAY3} also [failed].", ""),
        ("We [lose] if she does not [sign].", "supposed"),
        ("She would have [signed].", "supposed"),
        ("They [alleged] that she [signed].", "supposed"),
        ("There is no evidence that she [signed].", "supposed"),
        ("Has she [signed]?", "supposed"),
    ],
)
def test_what_did_not_plainly_happen_is_marked(text, status):
    last = max(tellings(text, all_events=True), key=lambda telling: telling.event.start)
    assert last.status == status


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("He [paid] her, the prosecution [claimed].", "supposed"),
        ("He [paid] her and [fled], they [allege].", "supposed"),
        ('"He [paid] her," [alleged] Ann Lee.', "supposed"),
        ("He [paid] her, prosecutors [said].", "supposed"),
        ("Prosecutors [said] that he [paid] her.", "supposed"),
        ("They [alleged] on {3 May 2021|2021-05-03} that he [paid] her.", "supposed"),
        ("According to prosecutors, he [fled].", "supposed"),
        ("He [fled], according to the federal indictment.", "supposed"),
        ("According to the minutes, prosecutors [left].", ""),
        ("He [paid] her, the clerk [said].", ""),
        ("He [came], [claimed] the prize and left.", ""),
        ("It is not true that he [visited] it.", "denied"),
        ("It is false that he [visited] it.", "denied"),
        ("They [said] we never [visited] it.", "denied"),
        ("He [said] that she did not [visit] it.", "denied"),
        ("He [said] that she [visited] it.", ""),
        ("It is true that he [visited] it.", ""),
        ("She [recommended] that the floors be [closed].", "planned"),
        ("The court [ordered] that he [pay|s] the fine.", "planned"),
        ("She [insisted] that he [paid] the fine.", ""),
        (f"The [meeting|n] on {MAY3} never [took] place.", "did not happen"),
        (f"The [meeting|n] on {MAY3} was [cancelled].", "did not happen"),
        (f"The [meeting|n] on {MAY3} was not [cancelled].", ""),
        (f"The [meeting|n] on {MAY3} did not [go] well.", ""),
        (f"The [sale|n] of {MAY3} was [cancelled].", ""),
        (f"She did not [return] to [work|to] until {MAY3}.", ""),
        (f"She did not [agree] to [stay|to] until {MAY3}.", "did not happen"),
    ],
)
def test_the_rest_of_a_sentence_can_mark_an_event(text, status):
    speech = ("said", "alleged", "recommended", "ordered", "insisted")
    told = (one for one in tellings(text, all_events=True) if one.parts[1] not in speech)
    first = min(told, key=lambda telling: telling.event.start)
    assert first.status == status


def test_the_date_of_what_was_cancelled_is_not_given_to_the_cancelling():
    assert mains(f"The [meeting|n] on {MAY3} was [cancelled].") == ["meeting"]
    assert mains(f"The [meeting|n] was [cancelled] on {MAY3}.") == ["cancelled"]


@pytest.mark.parametrize(
    ("text", "writers"),
    [
        (
            "From: Jo Wu <jo@example.org>\n\nI [left]. He [wept]. Please [go|s].",
            ["Jo Wu", "", "Jo Wu"],
        ),
        (
            "From: Jo\n\nI [left].\n\nFrom: len@example.org\n\nYou [paid].",
            ["Jo", "len@example.org"],
        ),
        ("From: Jo\n\nOn 5 May 2021, Len wrote:\n> I [paid].\n\nI [wept].", ["Len", "Jo"]),
        ("Len wrote:\r\n> I [paid].\r\n\r\nI [wept].", ["Len", ""]),
        ("From: Jo\n\nSee below.\n\n> I [paid].", [""]),
        ("From: Jo\n\nSee below.\n\nDate: 5 May 2021\n\nI [paid].", [""]),
        ('From: Jo\n\nLen said, "I [paid]." The US [agreed].', ["", ""]),
        ("From: 5 May 2021\n\nI [paid].", [""]),
    ],
)
def test_words_in_the_first_or_second_person_have_their_writer(text, writers):
    found = sorted(tellings(text, all_events=True), key=lambda telling: telling.event.start)
    assert [telling.writer for telling in found] == writers


@pytest.mark.parametrize(
    ("when", "basis", "has_a_place"),
    [
        ("1920..2024-01-10", "inferred", False),
        ("1951..2024-01-10", "inferred", False),
        ("1909..1967", "inferred", False),
        ("1920..1930", "inferred", True),
        ("2023..2024-01-10", "inferred", True),
        ("1920..2024-01-10", "stated", True),
    ],
)
def test_a_wide_guess_is_not_filed_at_its_earliest_date(when, basis, has_a_place):
    made = dated(
        "She wed in 1920, moved in 1930, and retired in 1951. She wrote a book.",
        event("wed", "1920", "stated"),
        event("moved", "1930", "stated"),
        event("retired", "1951", "stated"),
        event("wrote", when, basis),
        date="2024-01-10",
    )
    (row,) = (row for row in Chronology.of(made).rows if row.lead.event.id == "wrote")
    assert row.lead.has_a_place == has_a_place
    assert row.bounds.earliest.startswith(when[:4])


def test_a_long_sentence_is_cut_between_statements_that_stand_alone():
    first, second = tellings(
        f"On {MAY3} heavy waves [flooded] the cellar of the old lighthouse, "
        "and the keeper of the light [escaped] in a boat."
    )
    assert first.marked == "On 3 May heavy waves [flooded] the cellar of the old lighthouse …"
    assert second.marked == "… the keeper of the light [escaped] in a boat."


def test_a_verb_is_not_cut_off_from_its_subject():
    text = (
        f"On {MAY3} the keeper of the old lighthouse [climbed] down the long wet stairs, "
        "and then [escaped] in a boat."
    )
    assert tellings(text)[1].marked.startswith("On 3 May the keeper")


def test_an_endless_sentence_gives_short_rows():
    rows = tellings(f"On {MAY3} he " + 100 * "[ran] and [jumped] and " + "[fell].")
    assert len(rows) == 201
    assert max(len(telling.marked) for telling in rows) < 350


@pytest.mark.parametrize(
    ("text", "when", "words"),
    [
        ("He served in the army from 1914 to 1918.", "1914 to 1918", "1914 to 1918"),
        ("He died between 1914 and 1918.", "between 1914 and 1918", "1914 and 1918"),
        ("She resigned before 2022.", "by the end of 2021", "before 2022"),
    ],
)
def test_a_row_has_its_date_in_words_and_the_words_that_give_it(text, when, words):
    (row,) = Chronology.of(temporal.annotate(text, "2024-06-01")).rows
    assert row.when == when
    assert row.lead.dated_by == words


def test_rows_are_in_the_order_of_their_dates_and_the_rest_are_apart():
    text = (
        f"Ann [wept|?]. Bob [sang|<]. It [fell] on {MAY5}. It [rose] in {{44 BC|BC0044}}. "
        "It [shook] on {1 May|XXXX-05-01}."
    )
    chronology = Chronology.of(timeline(text))
    assert [row.when for row in chronology.dated] == ["44 BC", "5 May 2021"]
    undated = {row.lead.parts[1]: (row.when, row.lead.dated_by) for row in chronology.undated}
    assert undated == {
        "wept": ("", ""),
        "sang": ("by 1 June 2024", "the document's date"),
        "shook": ("", "1 May"),
    }


def test_times_of_day_in_two_zones_are_put_in_their_true_order():
    west = timeline("Ann [called] at {10:00|2024-03-12T10:00-08:00}.", "west")
    east = timeline("Bob [left] at {15:00|2024-03-12T15:00Z}.", "east")
    assert [row.sources for row in temporal.merge([west, east]).dated] == [["east"], ["west"]]


def test_a_labelled_document_has_rows_too():
    events = [Event("e1", 3, 7), Event("e2", 20, 24)]
    links = [Link("e1", "t1", "IS_INCLUDED"), Link("e2", "t0", "BEFORE")]
    times = [Timex("t1", 11, 15, value="2001")]
    document = Document("It fell in 2001. It rose.", events, times, links, "2020-01-01")
    chronology = Chronology.of(Timeline(document))
    assert [(row.when, row.lead.dated_by) for row in chronology.dated] == [("2001", "2001")]
    assert [row.lead.marked for row in chronology.undated] == ["It [rose]."]


@pytest.mark.parametrize("merged", [False, True])
def test_rows_are_the_same_when_read_back_from_json(merged):
    first, second = temporal.annotate_many([STORY, STORY[:200]], "2013-03-22")
    source = temporal.merge([first, second]) if merged else first
    again = temporal.from_data(json.loads(temporal.to_json(source)))
    assert temporal.to_csv(again) == temporal.to_csv(source)
    assert temporal.to_json(again) == temporal.to_json(source)


def test_texts_of_one_name_are_numbered():
    merged = temporal.merge(timeline("It [fell].", name) for name in ("a", "a", "a-1", "b"))
    assert [one.document.name for one in merged.timelines] == ["a-2", "a-3", "a-1", "b"]


def test_what_is_no_timeline_is_refused():
    with pytest.raises(temporal.Error, match="merge takes timelines"):
        temporal.merge(["It fell."])
    with pytest.raises(temporal.Error, match="merge several first"):
        temporal.to_csv([timeline("It [fell].")])
