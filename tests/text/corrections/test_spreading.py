"""A text's dates around its corrections."""

import datetime

import pandas as pd
import pytest

import temporal

DATE = "2023-12-01"
BATTLE = (
    "The attack began on 1 July. The next day the village fell. That autumn the rain came. "
    "A memorial opened in 1932."
)
VISIT = "On 3 May 1999 he arrived and unpacked. Two days later he left."


def corrected(text, corrections, date=DATE):
    timeline = temporal.annotate(text, date, corrections=corrections)
    assert not temporal.is_contradictory(timeline.document)
    return timeline


def event(timeline, word):
    return next(one for one in timeline.events if timeline.document.words(one.id) == word)


def when(timeline, word):
    return str(timeline.bounds(event(timeline, word).id))


def values(timeline):
    return [time.value for time in timeline.document.times]


@pytest.mark.parametrize("date", [DATE, None])
@pytest.mark.parametrize(
    "corrections",
    [
        {"began": "1916"},
        {"began": "July 1916"},
        {"began": datetime.date(1916, 7, 1)},
        {"1 July": 1916},
        {"t1": "1916-07-01"},
        {"fell": "2 July 1916"},
        {"began": "1916", "fell": "1916", "came": "1916"},
    ],
)
def test_one_corrected_year_mends_all_that_leans_on_it(corrections, date):
    timeline = corrected(BATTLE, corrections, date)
    assert values(timeline) == ["1916-07-01", "1916-07-02", "1916-FA", "1932"]
    assert when(timeline, "began") == "1916-07-01"
    assert when(timeline, "fell") == "1916-07-02"
    assert when(timeline, "opened") == "1932"
    assert timeline.relation(event(timeline, "came").id, event(timeline, "opened").id) == "BEFORE"
    assert timeline.events[-1] == event(timeline, "opened")


def test_only_the_corrected_event_has_that_basis():
    timeline = corrected(BATTLE, {"began": "1916"})
    assert event(timeline, "began").basis == "corrected"
    assert event(timeline, "began").confidence == 1
    assert event(timeline, "began").correction == "1916"
    assert event(timeline, "fell").basis == "stated"


def test_a_year_gives_a_holiday_its_day():
    timeline = corrected("The rising began on Easter Monday.", {"began": "1916"})
    assert when(timeline, "began") == "1916-04-24"


def test_a_year_mends_both_ends_of_a_range():
    timeline = corrected("She worked there from 1 July to 18 November.", {"worked": "1916"})
    assert when(timeline, "worked") == "1916-07-01 to 1916-11-18"


def test_a_corrected_verb_overrules_its_time():
    timeline = corrected(VISIT, {"arrived": "4 May 1998"})
    assert when(timeline, "unpacked") == "1998-05-04"
    assert when(timeline, "left") == "1998-05-06"


def test_a_date_given_in_full_stays_when_what_counts_from_it_is_corrected():
    timeline = corrected(VISIT, {"left": "9 May 2001"})
    assert when(timeline, "arrived") == "1999-05-03"
    assert when(timeline, "left") == "2001-05-09"


def test_a_verb_does_not_overrule_a_time_that_may_be_another_events():
    text = "She reported the explosion on 28 June 2018."
    timeline = corrected(text, {"reported": "10 July 2018", "explosion": "28 June 2018"})
    assert values(timeline) == ["2018-06-28"]
    assert when(timeline, "reported") == "2018-07-10"


def test_a_count_may_be_from_an_earlier_date_than_the_corrected_one():
    text = "He enrolled in 1984. She found his diary in 2005. He graduated the next year."
    timeline = corrected(text, {"found": "2005", "graduated": "1985"})
    assert when(timeline, "graduated") == "1985"


def test_a_corrected_aside_moves_no_other_time():
    text = "He died on 3 March. He had fought in France. His son spoke yesterday."
    timeline = corrected(text, {"fought": "1916"})
    assert when(timeline, "fought") == "1916"
    assert values(timeline) == ["2023-03-03", "2023-11-30"]
    assert when(timeline, "died") == "2023-03-03"


@pytest.mark.parametrize(
    ("said", "bounds"),
    [
        ("5 June 1999", "1999-06-05"),
        ("2023", "2023"),
        ("1914 to 1918", "1914-01-01 to 1918-12-31"),
        ("before 1990", "1989-12-31 or earlier"),
        ("2030", "2030"),
        ("no date", ""),
    ],
)
def test_a_correction_is_kept_exactly_and_json_keeps_it(said, bounds):
    timeline = corrected("She resigned in 1999. He resigned too. They married.", {"married": said})
    read_back = temporal.from_data(temporal.to_data(timeline))
    assert when(timeline, "married") == bounds
    assert when(read_back, "married") == bounds
    assert event(read_back, "married").correction == said
    assert event(read_back, "married").basis == "corrected"


def test_the_other_events_of_a_row_go_with_it():
    timeline = corrected("The explosion occurred in 1999.", {"occurred": "2001 to 2003"})
    assert when(timeline, "explosion") == "2001-01-01 to 2003-12-31"


def test_no_warning_says_that_a_corrected_text_stays_unresolved(caplog):
    corrected(BATTLE, {"began": "1916"}, date=None)
    assert not caplog.records


def test_a_vague_time_becomes_exact():
    text = "He arrived on 3 May 1999. A few days later he left."
    timeline = corrected(text, {"A few days later": "9 May 1999"})
    assert when(timeline, "left") == "1999-05-09"


def test_a_range_mends_the_time_that_is_one_of_its_ends():
    text = "She worked there from 1 July to 18 November. The next day she left."
    timeline = corrected(text, {"worked": "1 July to 18 November 1916"})
    assert when(timeline, "left") == "1916-11-19"


def test_a_corrected_verb_may_look_like_a_time():
    timeline = corrected("Prices fall sharply. The next day they recover.", {"fall": "1 July 1916"})
    assert when(timeline, "fall") == "1916-07-01"


def test_a_year_for_a_plan_leaves_the_day_on_which_it_was_made():
    timeline = corrected("She had surgery on 3 June and hopes to return.", {"return": "2025"})
    assert values(timeline) == ["2023-06-03"]
    assert when(timeline, "return") == "2025"


def test_a_finer_date_leaves_its_time_as_it_is():
    timeline = corrected("They married in 1999.", {"married": "5 June 1999"})
    assert when(timeline, "married") == "1999-06-05"
    assert values(timeline) == ["1999"]


def test_the_next_day_counts_from_a_corrected_event():
    timeline = corrected("He escaped. The next day he died.", {"escaped": "1 July 1916"})
    assert when(timeline, "died") == "1916-07-02"


def test_an_offset_counts_from_a_corrected_event():
    timeline = corrected("He left two days after she arrived.", {"arrived": "1 May 2020"})
    assert when(timeline, "left") == "2020-05-03"


def test_an_inferred_neighbour_follows_a_corrected_event():
    timeline = corrected("The van crashed. The driver climbed out.", {"crashed": "2 May 2010"})
    climbed = event(timeline, "climbed")
    assert timeline.bounds(climbed.id).earliest == "2010-05-02"
    assert climbed.basis == "inferred"
    assert climbed.anchor is None


def test_a_time_can_become_a_length_or_lose_its_date():
    text = "He left two days after she arrived on 1 May 2020. It rained in 1999."
    timeline = corrected(text, {"two days": "three days", "1999": "no date"})
    assert values(timeline) == ["P3D", "2020-05-01", "XXXX-XX-XX"]
    assert when(timeline, "left") == "2020-05-04"


@pytest.mark.parametrize(
    ("text", "corrections", "cause"),
    [
        (BATTLE, {"began": "1916", "1 July": "1917"}, "give '1 July' different dates"),
        (BATTLE, {"began": "1916", "fell": "2 July 1917"}, "says 'The next day'"),
        ("On 1 July he arrived and unpacked.", {"arrived": 1916, "unpacked": 1917}, "'1 July'"),
        (VISIT, {"arrived": "3 May 1999", "left": "9 May 1999"}, "says 'Two days later'"),
        ("She left before he arrived.", {"left": "2021", "arrived": "2020"}, "says 'before'"),
        (
            "He left two days after she arrived.",
            {"left": "9 May 2020", "arrived": "1 May 2020"},
            "says 'two days after'",
        ),
    ],
)
def test_corrections_that_cannot_both_hold_are_refused_with_their_rows(text, corrections, cause):
    with pytest.raises(temporal.Error, match=f"rows 1 and 2: .*{cause}"):
        corrected(text, corrections)


def test_corrections_may_reverse_the_order_of_telling():
    timeline = corrected("She resigned. He arrived.", {"resigned": "2021", "arrived": "2020"})
    assert timeline.relation("e1", "e2") == "AFTER"
    assert [one.id for one in timeline.events] == ["e2", "e1"]


def test_a_rounded_count_is_no_contradiction():
    text = "He arrived on 3 May 1999. Two weeks later he left."
    timeline = corrected(text, {"arrived": "3 May 1999", "left": "19 May 1999"})
    assert when(timeline, "left") == "1999-05-19"


def test_a_data_frame_with_gaps_is_taken():
    rows = pd.DataFrame(
        {"text": ["began", "fell"], "start": [11, None], "correction": [1916, None]}
    )
    assert when(corrected(BATTLE, rows), "fell") == "1916-07-02"


def test_each_of_many_texts_gets_its_own_corrections():
    corrections = {"b": {"began": "1916"}, "c": {"vanished": "1916"}, "z": {"began": "1916"}}
    timelines = temporal.annotate_many(
        [BATTLE] * 4, DATE, names=list("abcd"), corrections=corrections
    )
    assert when(next(timelines), "fell") == "2023-07-02"
    assert when(next(timelines), "fell") == "1916-07-02"
    with pytest.raises(temporal.Error, match="row 2: it no longer matches"):
        next(timelines)
    assert next(timelines).document.name == "d"
    with pytest.raises(temporal.Error, match="row 3: no input is named 'z'"):
        next(timelines)


@pytest.mark.parametrize("said", ["9 March 2021", "10 March 2021", "2019 to 2020"])
def test_a_correction_adds_no_row(said):
    text = "The car park collapsed on 9 March 2021, killing Anne Bell."
    (row,) = temporal.merge([corrected(text, {"collapsed": said})]).rows
    assert row.lead.event.correction == said


def test_a_time_that_leans_on_the_documents_date_stays():
    text = (
        "He was jailed on Friday. The roof fell on 8 March 2021. The trial opened on 3 October. "
        "The site was cleared on 22 April. His lawyers will appeal in January."
    )
    timeline = corrected(text, {"cleared": "April 2021"}, "2022-12-17")
    assert values(timeline)[-2:] == ["2021-04-22", "2023-01"]


def test_confirming_a_stated_date_moves_no_other():
    text = (
        "Easton Courier, 16 September 2021\n\n"
        "Police arrested him on Tuesday. He was released the next day.\n\n"
        "The roof collapsed on 9 March. He bought the site in June 2016. "
        "She inspected it on 14 January.\n\nDetectives raided the offices in July. "
        "They allege that he deleted emails on 10 March. A hearing on 3 September was cancelled."
    )
    first = {"collapsed": "9 March 2021"}
    both = first | {"bought": "June 2016"}
    assert values(corrected(text, both, None)) == values(corrected(text, first, None))


def test_a_story_moves_whole_with_its_first_date():
    text = "We sailed on 20 December. On Tuesday a storm hit us. We landed on 3 January."
    assert values(corrected(text, {"sailed": "1916"}))[-1] == "1917-01-03"


@pytest.mark.parametrize(("name", "document"), [("Battle", "battle"), ("001", 1), ("001", 1.0)])
def test_a_name_may_be_spelled_another_way(name, document):
    rows = pd.DataFrame([{"document": document, "text": "began", "correction": 1916}])
    assert values(temporal.annotate(BATTLE, DATE, name=name, corrections=rows))[0] == "1916-07-01"


def test_a_name_that_fits_two_texts_is_refused():
    fixes = {"7": {"began": "1916"}}
    with pytest.raises(temporal.Error, match="could be the input '07' or '007'"):
        list(temporal.annotate_many([BATTLE] * 2, DATE, names=["07", "007"], corrections=fixes))


def test_a_text_needs_a_row_but_no_correction():
    rows = [{"document": "battle", "text": "began", "correction": "1916"}]
    with pytest.raises(temporal.Error, match="no row of the corrections is for 'siege'"):
        temporal.annotate(BATTLE, DATE, name="siege", corrections=rows)
    rows.append({"document": "siege", "text": "began", "correction": ""})
    assert (
        values(temporal.annotate(BATTLE, DATE, name="siege", corrections=rows))[0] == "2023-07-01"
    )


def test_the_page_says_what_a_corrected_text_had_said():
    page = temporal.to_html(corrected("She resigned on 4 May 2021.", {"resigned": "3 May 2021"}))
    assert "The text says" in page
    assert "corrected to 3 May 2021" in page


@pytest.mark.parametrize(
    "corrections", [{"replaced": 2019}, {"replaced": "14 June 2019"}, {"reported": 2019}]
)
def test_a_correction_is_about_the_partial_date_of_its_own_clause(corrections):
    text = (
        "A wall collapsed in 2021.\n\n"
        "Brandt replaced the tiles on 14 June. Two days later a tenant reported a leak."
    )
    timeline = corrected(text, corrections, "2024-04-02")
    assert values(timeline) == ["2021", "2019-06-14", "2019-06-16"]
    assert when(timeline, "replaced") == "2019-06-14"
    assert when(timeline, "reported") == "2019-06-16"


def test_a_partial_date_that_is_only_a_bound_is_not_overruled():
    timeline = corrected("He left before 14 June.", {"left": "3 June 2019"}, date=None)
    assert when(timeline, "left") == "2019-06-03"
    assert values(timeline)[0].endswith("-06-14")


@pytest.mark.parametrize("time", ["on Monday", "on Monday night", "at 9 p.m. on Monday"])
def test_events_of_the_same_day_follow_whatever_the_time_of_day(time):
    text = (
        f"The roof collapsed {time}. Firefighters evacuated twelve residents. "
        "The council closed the building on Tuesday."
    )
    timeline = corrected(text, {"collapsed": "3 March 2024"}, "2024-03-06")
    assert when(timeline, "evacuated").startswith("2024-03-03")
    assert timeline.bounds(event(timeline, "evacuated").id).latest.startswith("2024-03-03")
    assert when(timeline, "closed") == "2024-03-05"
