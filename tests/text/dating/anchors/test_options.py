"""What each role would give, before any weight has a say."""

import pytest

import temporal
from temporal.algebra import dates
from temporal.dating.anchors.hinges import RETOLD, hinges_of
from temporal.dating.anchors.lessons import Truth, right_roles
from temporal.dating.anchors.options import options_of
from temporal.dating.anchors.setting import Setting
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.dating.outline import Outline
from temporal.facts import Analysis

DATE = "2020-06-15"


def setting_of(text, date=DATE):
    return Setting(Outline(Analysis.of(temporal.find_mentions(text, date))))


def number_of(setting, word):
    outline = setting.outline
    return [outline.words[token] for token in outline.heads].index(word)


def options(text, word, date=DATE):
    setting = setting_of(text, date)
    return options_of(setting, number_of(setting, word))


def written(option):
    return dates.first_text(option.start), dates.last_text(option.end)


def days(first, last):
    return Stretch(dates.first_moment(first), dates.last_moment(last))


@pytest.mark.parametrize(
    ("phrase", "earliest", "latest"),
    [
        ("in 1990", "1990-01-01", "1990-12-31"),
        ("from 1914 to 1918", "1914-01-01", "1918-12-31"),
        ("in 1914–18", "1914-01-01", "1918-12-31"),
        ("between May 2001 and June 2003", "2001-05-01", "2003-06-30"),
        ("in 1990 and 1992", "1990-01-01", "1992-12-31"),
        ("since 2014", "2014-01-01", DATE),
        ("since at least 2014", "2014-01-01", DATE),
        ("until 1999", None, "1999-12-31"),
        ("before 1999", None, "1998-12-31"),
        ("prior to 1999", None, "1998-12-31"),
        ("after 1999", "2000-01-01", None),
        ("on March 12, 2019 at 14:02", "2019-03-12T14:02", "2019-03-12T14:02"),
    ],
)
def test_a_phrase_gives_the_bounds_that_it_says(phrase, earliest, latest):
    assert written(options(f"She worked there {phrase}.", "worked")["OWN1"]) == (earliest, latest)


def test_until_starts_where_the_narrative_was():
    found = options("She arrived in 1990. She worked there until 1999.", "worked")
    assert written(found["OWN1"]) == ("1990-01-01", "1999-12-31")
    assert "AT_OWN" not in found


def test_a_time_of_day_holds_only_for_its_own_clause():
    text = "On March 12, 2019 at 14:02 we deployed a fix, and the errors stopped."
    assert written(options(text, "stopped")["OWN1"]) == ("2019-03-12", "2019-03-12")


def test_an_event_without_a_time_may_lie_between_its_neighbours():
    found = options("In May 1910 he resigned. He travelled widely. He died in 1920.", "travelled")
    assert written(found["LAST1"]) == ("1910-05-01", "1910-05-31")
    assert written(found["BETWEEN"]) == ("1910-05-01", "1920-12-31")
    assert "OWN1" not in found


def test_a_time_that_names_a_thing_does_not_move_the_narrative():
    text = "In 2005 she cancelled the 1990 contract. She complained. She left in 2007."
    assert written(options(text, "cancelled")["OWN1"]) == ("2005-01-01", "2005-12-31")
    assert written(options(text, "complained")["BETWEEN"]) == ("2005-01-01", "2007-12-31")


@pytest.mark.parametrize(
    ("text", "word", "day"),
    [
        ("He left two days after the attack of May 3, 2019.", "left", "2019-05-05"),
        ("He left on May 5, 2019, two days after the attack.", "attack", "2019-05-03"),
        ("He left on May 5, 2019, two days before she arrived.", "arrived", "2019-05-07"),
        ("It rained on May 3, 2019. Two days after that he left.", "left", "2019-05-05"),
        (
            "The attack came on May 3, 2019. It rained on May 20. He left a day after the attack.",
            "left",
            "2019-05-04",
        ),
    ],
)
def test_an_offset_dates_one_event_from_another(text, word, day):
    found = options(text, word)
    assert (day, day) in [written(found[role]) for role in ("OWN1", "OWN2") if role in found]


def test_a_bound_in_the_verbs_clause_rules_out_every_guess_that_disagrees():
    found = options("In 2001 she left. The house was built before 1900.", "built")
    assert {written(option) for option in found.values()} == {(None, "1899-12-31")}


def test_a_relative_clauses_time_is_not_that_of_the_verb_above_it():
    assert "OWN1" not in options("We argued about the house that she sold in 2019.", "argued")


def test_a_new_clause_after_and_is_no_list():
    found = options("He enlisted in 1914, and in 1915 he was wounded.", "enlisted")
    assert written(found["OWN1"]) == ("1914-01-01", "1914-12-31")


def test_a_dated_heading_hides_the_times_above_it():
    found = options("1 May 2020\nWe dug the pond.\n\n9 May 2020\nWe sold the car.", "sold")
    assert written(found["LEAD"]) == ("2020-05-09", "2020-05-09")
    assert "LAST2" not in found


def test_a_rounded_offset_gives_no_exact_day():
    found = options("It reopened on May 15, 2019, four months after the fire.", "fire")
    assert written(found["OWN1"]) == ("2018-12-31", "2019-01-30")


def test_a_text_without_a_date_has_no_option_that_needs_one():
    found = options("She resigned.", "resigned", date=None)
    assert list(found) == ["NONE"]


def test_a_headline_hangs_on_what_retells_it():
    setting = setting_of("Mayor resigns\n\nThe council met on Monday. The mayor resigned today.")
    hinges = hinges_of(setting)
    assert hinges[number_of(setting, "resigns")] == (number_of(setting, "resigned"), RETOLD)
    assert hinges[number_of(setting, "met")] is None


def test_every_role_with_the_truths_days_is_right():
    found = options("In May 1910 he resigned. He travelled. He died in 1920.", "travelled")
    assert right_roles(found, Truth(days("1910-05", "1910-05"))) == ["LAST1", "LEAD"]
    assert right_roles(found, Truth(ALWAYS)) == ["NONE"]


def test_if_no_role_has_the_truths_days_the_narrowest_that_holds_them_is_right():
    found = options("In May 1910 he resigned. He travelled. He died in 1920.", "travelled")
    assert right_roles(found, Truth(days("1915", "1915"))) == ["BETWEEN"]
