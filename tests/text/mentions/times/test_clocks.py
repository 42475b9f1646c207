"""What a whole text says of its clock times."""

import pytest

import temporal


def clock_times(text):
    times = temporal.find_mentions(text, "2024-06-14").times
    return [time for time in times if time.type == "TIME"]


def values(text):
    return [time.value for time in clock_times(text)]


def test_a_night_shift_runs_past_midnight():
    note = "7 May 2024\n\n2200 Pt awake. Gave water at 2215.\n0130 Pt sick.\n0600 Pt asleep.\n"
    assert values(note) == [
        "2024-05-07T22:00",
        "2024-05-07T22:15",
        "2024-05-08T01:30",
        "2024-05-08T06:00",
    ]


def test_one_count_at_a_lines_start_is_no_entry():
    assert values("2300 Russians died.") == []


def test_a_long_log_is_as_sure_at_its_end_as_at_its_start():
    log = "".join(f"At 14:{minute:02} it failed.\n" for minute in range(60))
    times = clock_times(f"It began on 4 May 2024.\n{log}")
    assert times[-1].value == "2024-05-04T14:59"
    assert times[-1].confidence == times[0].confidence


def test_a_zoned_time_among_times_of_24_hours_means_its_hour():
    text = "On 4 May 2024 it failed at 14:30 UTC. At 9:30 PDT we wrote."
    assert values(text)[-1] == "2024-05-04T09:30-07:00"


@pytest.mark.parametrize("heading", ["All times UTC.", "Timeline (UTC)", "Times are in UTC."])
def test_a_stated_zone_holds_for_the_times_that_have_none(heading):
    text = f"{heading}\n\nOn 4 May 2024 it failed at 14:30. At 16:00 CET we wrote."
    assert values(text) == ["2024-05-04T14:30Z", "2024-05-04T16:00+01:00"]


def test_a_time_in_brackets_is_the_same_moment():
    text = "On 4 May 2024 it failed at 02:30 UTC (19:30 PDT). At 02:50 we wrote."
    assert values(text) == ["2024-05-04T02:30Z", "2024-05-03T19:30-07:00", "2024-05-04T02:50Z"]


def test_a_time_in_brackets_gives_its_zone_to_no_other():
    text = "On 4 May 2024 it failed at 14:15 (07:15 PDT). At 14:50 we wrote."
    assert values(text)[-1] == "2024-05-04T14:50"
    assert temporal.find_mentions(text, "2024-06-14").zone is None


def test_an_age_is_no_clock_time():
    assert values("He joined the club at 16.") == []
    assert values("He was born on 3 May 1935. He took up the drums at 6.") == []
    assert values("On 3 May 1935 he dined at 6.") == ["1935-05-03T18:00"]
