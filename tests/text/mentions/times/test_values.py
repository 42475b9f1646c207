"""How English says times. The document's date is Friday, 22 March 2013."""

import pytest

import mln
import temporal
from temporal.algebra import dates

# A sentence, then each of its times as words=value.
CASES = """
She left on March 4, 2011. | March 4, 2011=2011-03-04
It was built no later than 1850. | 1850=1850
He fell ill three days prior to admission. | three days=P3D
It was the worst flood in a decade. | a decade=P10Y
It rained for the first time in nearly four years. | nearly four years=P4Y
He has not won in three years. | three years=P3Y
We will send the first draft in two days. | two days=2013-03-24
Q2 2012 sales rose 5% from a year earlier. | Q2 2012=2012-Q2; a year earlier=2011-Q2
Q1 2013 beat a year-earlier loss of $5. | Q1 2013=2013-Q1; a year-earlier=2012-Q1
Sales rose 5% from a year ago. | a year ago=2012
It rose in the final quarter in 2005. | the final quarter in 2005=2005-Q4
It fell in the 1988 quarter. | 1988=1988
She left last February. | last February=2012-02
It could rain this weekend. | this weekend=2013-W12-WE
It has rained in recent weeks and will for decades. | recent weeks=PXW; decades=PXY
It will grow over the next year. | the next year=P1Y
The town grew between 1800 and 1900. | 1800=1800; 1900=1900
It was built before 1900. | 1900=1900
It floods every few years. | every few years=PXY
He served 14 years, nine months and 20 days. | 14 years, nine months and 20 days=P14Y9M20D
It rained in the four previous weeks. | four previous weeks=P4W
She left the day after the fire. | the day=P1D
In 2011 the Daily Mail and the Turkish daily Sabah wrote of the Arab Spring. | 2011=2011
In 2011 it had a year-on-year rise. | 2011=2011
She left on 4 March 2011. | 4 March 2011=2011-03-04
She left on the 4th of July 1999. | the 4th of July 1999=1999-07-04
She left on Tuesday, Sept. 3rd, 2002. | Tuesday, Sept. 3rd, 2002=2002-09-03
She left on 2011-03-04. | 2011-03-04=2011-03-04
She left on 12/25/2010 and came back on 01/02/2011. | 12/25/2010=2010-12-25; 01/02/2011=2011-01-02
She left on 25.12.2010. | 25.12.2010=2010-12-25
She left on 03/04/2011. | 03/04/2011=2011-XX-XX
She left on February 30, 2011. | February 30, 2011=XXXX-XX-XX
She left on December 5. | December 5=2012-12-05
She will leave on December 5. | December 5=2013-12-05
She left in May 2009. | May 2009=2009-05
She left in October and will return in June. | October=2012-10; June=2013-06
She left last March. | last March=2012-03
She left in July last year. | July last year=2012-07
She left on Thanksgiving. | Thanksgiving=2012-11-22
She left in nineteen ninety-six. | nineteen ninety-six=1996
She left in the week of March 6, 2000. | the week of March 6, 2000=2000-W10
She stayed 5 1/2 hours. | 5 1/2 hours=PT5H30M
She left in 1987. | 1987=1987
The town was founded in 1642. | 1642=1642
By 1900 the town had doubled. | 1900=1900
Louis (r. 814–840) was pious. | 814=0814; 840=0840
The war (1337–1453) was long. | 1337=1337; 1453=1453
They fought on 1–3 July 1863. | 1=1863-07-01; 3 July 1863=1863-07-03
It ran Jan–Mar 2019. | Jan=2019-01; Mar 2019=2019-03
He published 1984 in 1949 and drove a Peugeot 2008. | 1949=1949
She left on 2 May (Old Style), 1732. | 2 May (Old Style), 1732=1732-05-02
She left on 13 May [O.S. 2 May] 1732. | 13 May [O.S. 2 May] 1732=1732-05-13
It ends on 31 December 9999. | 31 December 9999=9999-12-31
It began on 1 January 0001. | 1 January 0001=0001-01-01
On 31 December 3000 it ends. | 31 December 3000=XXXX-XX-XX
In 1987 Black Monday was on Saturday Night Live. | 1987=1987
Pain decreased to 3/10 today. | today=2013-03-22
It leapt at 2016-12-31T23:59:60Z. | 2016-12-31T23:59:60Z=2016-12-31T23:59:59Z
I left at approximately 2315 hours yesterday. | approximately 2315 hours yesterday=2013-03-21T23:15
It grew in the year ended June 30, 2012. | the year=P1Y; June 30, 2012=2012-06-30
It grew in the quarter ended June 30, 2012. | the quarter=P1Q; June 30, 2012=2012-06-30
Clerk (March 2010 - present) | March 2010=2010-03; present=PRESENT_REF
It formed 4.5 billion years ago. | 4.5 billion years ago=PAST_REF
In 1905 they mourned the city's fall. | 1905=1905
In March the Second Pacific Squadron sailed. | March=2013-03
They won last season. | last season=XXXX-XX-XX
In the late sixth and early seventh centuries. | the late sixth=05; early seventh centuries=06
It was built about 12,000 years ago. | about 12,000 years ago=BC9XXX
It was built around 3000 BC. | around 3000 BC=BC3XXX
It was built around 500 BC. | around 500 BC=BC05
Later on March 5th she left. | Later on March 5th=2013-03-05
He left two days before she arrived. | two days=P2D
It lasted from 1939 to 1945. | 1939=1939; 1945=1945
It lasted 1939-1945. | 1939=1939; 1945=1945
She left yesterday and will return tomorrow. | yesterday=2013-03-21; tomorrow=2013-03-23
She left the day before yesterday. | the day before yesterday=2013-03-20
She left on Monday. | Monday=2013-03-18
She will leave on Monday. | Monday=2013-03-25
She left Friday. | Friday=2013-03-22
She left last Friday. | last Friday=2013-03-15
She leaves next Friday. | next Friday=2013-03-29
She left Tuesday night. | Tuesday night=2013-03-19TNI
She left last night. | last night=2013-03-21TNI
She left this morning. | this morning=2013-03-22TMO
She left last week. | last week=2013-W11
She will leave next month. | next month=2013-04
She left earlier this year. | earlier this year=2013
She left three years ago. | three years ago=2010
She left twenty-one days ago. | twenty-one days ago=2013-03-01
She will leave in two weeks. | two weeks=2013-W14
She built it in two weeks. | two weeks=P2W
It opened on May 1, 2001. It closed the next day. | May 1, 2001=2001-05-01; the next day=2001-05-02
It opened in 2001. It closed two years later. | 2001=2001; two years later=2003
Sales fell in the third quarter of 2011. | the third quarter of 2011=2011-Q3
Sales fell in the fourth quarter. | the fourth quarter=2012-Q4
Sales fell in Q2 2010. | Q2 2010=2010-Q2
She left last summer. | last summer=2012-SU
She left in the spring of 1999. | the spring of 1999=1999-SP
It grew in the 1980s. | the 1980s=198
It grew in the nineteenth century. | the nineteenth century=18
She left at 3:30 p.m. | 3:30 p.m.=2013-03-22T15:30
She left at 9am on Monday. | 9am on Monday=2013-03-18T09:00
She left at 12 a.m. on 5 May 2001. | 12 a.m.=2001-05-05T00:00; 5 May 2001=2001-05-05
She left at noon yesterday. | noon yesterday=2013-03-21T12:00
She left at half past six in the evening. | half past six in the evening=2013-03-22T18:30
She stayed for three days. | three days=P3D
She stayed for 45 minutes. | 45 minutes=PT45M
She stayed for half an hour. | half an hour=PT30M
She stayed two and a half years. | two and a half years=P2Y6M
She stayed for several months. | several months=PXM
It was a five-year plan. | five-year=P5Y
She swims every Tuesday. | every Tuesday=XXXX-WXX-2
She swims daily. | daily=P1D
She swims twice a week. | twice a week=P1W
She now works, and recently moved. | now=PRESENT_REF; recently=PAST_REF
She will move in the future. | the future=FUTURE_REF
She left on 07-Feb-12. | 07-Feb-12=2012-02-07
She left on Mar-09-2011 and on 2011-Apr-02. | Mar-09-2011=2011-03-09; 2011-Apr-02=2011-04-02
It froze [04/Mar/2011:09:15:02 +0100] again. | 04/Mar/2011:09:15:02 +0100=2011-03-04T09:15:02+01:00
It froze Fri Mar 4 09:15:02 UTC 2011. | Fri Mar 4 09:15:02 UTC 2011=2011-03-04T09:15:02Z
It froze 2011-03-04T10:00-08:00. | 2011-03-04T10:00-08:00=2011-03-04T10:00-08:00
It froze 20110304T101500Z. | 20110304T101500Z=2011-03-04T10:15:00Z
Date: Fri, 4 Mar 2011 09:15:02 -0500 | Fri, 4 Mar 2011 09:15:02 -0500=2011-03-04T09:15:02-05:00
It froze at 3 p.m. ET on 4 July 2011. | 3 p.m. ET=2011-07-04T15:00-04:00; 4 July 2011=2011-07-04
It froze on 4 July 2011 at 15:00 UTC+2. | 4 July 2011=2011-07-04; 15:00 UTC+2=2011-07-04T15:00+02:00
She wrote on 2/19 and we replied on 3/4. | 2/19=2013-02-19; 3/4=2013-03-04
She wrote on 19/2 and we replied on 4/3. | 19/2=2013-02-19; 4/3=2013-03-04
It ran 9-11 May 2004. | 9=2004-05-09; 11 May 2004=2004-05-11
It ran May 9-11, 2004. | May 9=2004-05-09; 11, 2004=2004-05-11
It ran on 9, 10 and 12 May 2004. | 9=2004-05-09; 10=2004-05-10; 12 May 2004=2004-05-12
It ran from November to February 2004. | November=2003-11; February 2004=2004-02
It ran 1898–02. | 1898=1898; 02=1902
It ran 1998-99. | 1998=1998; 99=1999
It ran from 11 to 1 p.m. yesterday. | 11=2013-03-21T11:00; 1 p.m. yesterday=2013-03-21T13:00
It ran from 431 to 404 BC. | 431=BC0431; 404 BC=BC0404
He won in 490 BC, and died in 486. | 490 BC=BC0490; 486=BC0486
He died on 15 March 44 BC. | 15 March 44 BC=BC0044-03-15
He won in 2 BC, and died three years later. | 2 BC=BC0002; three years later=0002
It grew in the 5th century BC. | the 5th century BC=BC04
It grew in the 1700s. | the 1700s=17
It fell in A.D. 410. | A.D. 410=0410
It froze in the winter of 1962-63. | the winter of 1962-63=1963-WI
She left on the second Monday of May 2004. | the second Monday of May 2004=2004-05-10
She left on the last day of February 2012. | the last day of February 2012=2012-02-29
She left in the first week of May 2004. | the first week of May 2004=2004-W19
She left on Tuesday of last week. | Tuesday of last week=2013-03-12
She left the week before last. | the week before last=2013-W10
She left on Friday the 15th. | Friday the 15th=2013-03-15
She left on Friday the 21st. | Friday the 21st=2012-12-21
She will call at 4:15. | 4:15=2013-03-22T16:15
She left on 4 Mar 11. | 4 Mar 11=2011-03-04
She left on 4 March 20XX. | 4 March 20XX=XXXX-XX-XX
It grew in the 1950s and 60s. | the 1950s=195; 60s=196
She will leave this summer. | this summer=2013-SU
She had left by Tuesday. | Tuesday=2013-03-19
It crashed in cron[1999]. |
She left on Good Friday 1998. | Good Friday 1998=1998-04-10
She left on Labor Day 2005. | Labor Day 2005=2005-09-05
She left over Memorial Day weekend 2005. | Memorial Day weekend 2005=2005-W21-WE
Sales fell in 2Q11 and H2 2012. | 2Q11=2011-Q2; H2 2012=2012-H2
It took 1 hr 20 mins. | 1 hr 20 mins=PT1H20M
It took eighty-eight days. | eighty-eight days=P88D
It took a quarter of an hour. | a quarter of an hour=PT15M
She left two days before he came. | two days=P2D
Give it q6h. | q6h=PT6H
She left in May of the election year. | May of the election year=XXXX-XX-XX
She left on the Monday before the vote. | the Monday=XXXX-XX-XX
She will leave a week on Friday. | a week on Friday=2013-04-05
She left on the fifth Monday of May 2005. | the fifth Monday of May 2005=2005-05-30
She left on the fifth Friday of May 2005. | the fifth Friday of May 2005=XXXX-XX-XX
Give 1500 mg under § 1988, as ticket OPS-2011 and file 2011/1187 say. |
See 530 U.S. 1999 and https://example.org/2011/03/04 at 1998 Oak Street. |
He served a notice under the Housing Act 2004 and the Fire Safety Order 2005. |
She sued under the Civil Rights Act of 1964 and the Companies Act, 2013. |
It broke the Gas Safety (Installation and Use) Regulations 1998 in 2011. | 2011=2011
They passed the Act in 2004. | 2004=2004
He signed the Order 4 March 2005. | 4 March 2005=2005-03-04
Mrs May approved the minutes and read Luke 10:25. |
About 2000 people paid $1999 for tickets in room 2012. |
Call 555-2013 about flight 1989, which rose 20.13 percent to 1,999. |
A 25-year-old man may march with Theresa May for a second time. |
A quarter of the 1500 workers won 3-1. |
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_a_time_gets_its_value(case):
    sentence, expected = map(str.strip, case.split("|"))
    document = temporal.find_mentions(sentence, "2013-03-22")
    assert (
        "; ".join(f"{document.words(time.id)}={time.value}" for time in document.times) == expected
    )


@pytest.mark.parametrize(
    ("words", "mod"),
    [
        ("in early 1997", "START"),
        ("in mid-1997", "MID"),
        ("at the end of May 1997", "END"),
        ("c. 1597", "APPROX"),
        ("for more than two years", "MORE_THAN"),
        ("earlier this year", None),
    ],
)
def test_a_time_gets_its_mod(words, mod):
    (time,) = temporal.find_mentions(f"She wrote {words}.", "2013-03-22").times
    assert time.mod == mod


def test_a_set_gets_its_frequency():
    (time,) = temporal.find_mentions("She swims three times a week.").times
    assert time.freq == "3X"


def test_hours_are_counted_from_a_date_with_a_clock():
    (time,) = temporal.find_mentions("It failed 90 minutes ago.", "2013-03-22T00:30Z").times
    assert time.value == "2013-03-21T23:00Z"


def test_a_logs_lines_start_with_clock_times_and_not_with_years():
    log = "Ward note, 20 March 2013\n\n0745 Woke early.\n1320 Walked.\n"
    values = [time.value for time in temporal.find_mentions(log, "2013-03-22").times]
    assert values == ["2013-03-20", "2013-03-20T07:45", "2013-03-20T13:20"]


@pytest.mark.parametrize(
    "words",
    ["999999999 years ago", "0 days later", "9999 BC", "24:59", "31 April", "week 53 of 2013"],
)
def test_a_time_at_the_calendars_edge_has_no_false_value(words):
    for time in temporal.annotate(f"She left {words}.", "2013-03-22").document.times:
        assert "X" in time.value or dates.period(time.value)


def test_a_vague_step_lies_on_one_side_of_its_reference():
    text = "It fell on 10 May 1871. A few days earlier he had fled. Weeks later he wrote."
    _, earlier, later = temporal.find_mentions(text, "2013-03-22").times
    assert (earlier.value, earlier.mod) == ("1871-05-10", "BEFORE")
    assert (later.value, later.mod) == ("1871-05-10", "AFTER")


def test_the_dates_zone_may_be_named():
    assert temporal.find_mentions("", "4 March 2013 14:30 CET").date == "2013-03-04T14:30+01:00"
    assert temporal.find_mentions("", "4 July 2013 14:30 ET").date == "2013-07-04T14:30-04:00"
    with pytest.raises(mln.Error, match="XYZ"):
        temporal.find_mentions("", "4 March 2013 14:30 XYZ")


def test_a_value_has_its_type():
    times = temporal.find_mentions(
        "Yesterday at noon she paid for two days, as she does every week, in 2001 money.",
        "2013-03-22",
    ).times
    assert [time.type for time in times] == ["DATE", "TIME", "DURATION", "SET", "DATE"]


def test_without_a_date_relative_times_stay_unresolved_with_one_message(caplog):
    times = temporal.find_mentions(
        "She left yesterday, last week, on Monday, on May 3 and in 1999."
    ).times
    assert [time.value for time in times] == [
        "XXXX-XX-XX",
        "XXXX-WXX",
        "XXXX-WXX-1",
        "XXXX-05-03",
        "1999",
    ]
    assert len(caplog.records) == 1
    assert "--date" in caplog.text


@pytest.mark.parametrize(
    "date",
    ["20130322", "2013/3/22", "22.03.2013", "3/22/2013", "Friday, March 22, 2013", " 22 Mar 2013 "],
)
def test_the_date_may_have_any_spelling_that_reads_one_way(date):
    assert temporal.find_mentions("", date).date == "2013-03-22"


def test_the_date_keeps_its_time_of_day():
    dates = ["2013-03-04T14:30", "2013-03-04 14:30:05+01:00", "2013-03-04"]
    assert [temporal.find_mentions("", date).date for date in dates] == [
        "2013-03-04T14:30",
        "2013-03-04T14:30:05+01:00",
        "2013-03-04",
    ]
