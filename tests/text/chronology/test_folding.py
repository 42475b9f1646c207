"""Which reports in several texts are of one event."""

import itertools

import pytest

import temporal
from tests.text.chronology.samples import timeline

DATES = {
    "MAY3": "{3 May|2021-05-03}",
    "MAY4": "{4 May|2021-05-04}",
    "MAY5": "{5 May|2021-05-05}",
    "MAY20": "{20 May|2021-05-20}",
    "MAY": "{May|2021-05}",
    "YEARS_ON": "{3 May 2023|2023-05-03}",
}


def timelines(*texts):
    for number, text in enumerate(texts):
        for name, time in DATES.items():
            text = text.replace(name, time)  # noqa: PLW2901
        yield timeline(text, name="abcdefgh"[number])


def rows(*texts, **options):
    return temporal.merge(timelines(*texts), **options).rows


def shared(*texts):
    return [row for row in rows(*texts) if len(row.sources) > 1]


@pytest.mark.parametrize(
    "pair",
    """
    The board [met] on MAY3. / The board [met] on MAY3.
    The board [met] on MAY3. / On MAY3 the board [met] to [discuss|to] the budget.
    Police [arrested] Tom Reed at his home on MAY3. / Reed, 44, was [detained] on MAY3 for fraud.
    Police [arrested] Tom Reed on MAY3. / Detectives [arrested] Reed on MAY3.
    Jane Okafor [resigned] as chairman on MAY3. / Ms Okafor [stepped] down on MAY3.
    Jane Okafor [resigned] on MAY3. / Okafor [quit] in MAY.
    Jane Okafor [resigned] on MAY3. / It was a shock after Okafor's [resignation|n] on MAY3.
    Jane Okafor [resigned] on MAY3. / Okafor, who [resigned|<] after the audit, is abroad.
    The chief executive, Jane Okafor, [resigned] on MAY3. / Acme boss Okafor [resigned] on MAY3.
    Acme [bought] Bolt Ltd on MAY3. / Bolt was [acquired] by Acme on MAY3 for $4 million.
    Acme [bought] the mill on MAY3. / The mill was [sold] to Acme on MAY3.
    Northfield Bank [collapsed] on MAY3. / Northfield [collapsed] on MAY3.
    Acme [closed] the Leeds plant on MAY3. / The Leeds plant [closed] on MAY3.
    The storm [flooded] the cellar on MAY3. / On MAY3 the cellar was [flooded] by the storm.
    The bridge [collapsed] on MAY3. / The old bridge [collapsed] in MAY.
    Ann Voss [gave] her notice on MAY3. / On MAY3 Voss [gave] her notice.
    Ann Voss was [elected] president on MAY3. / Members [elected] Ann Voss president on MAY3.
    The ferry Aurora [sank] off Tallinn on MAY3. / The Aurora [sank] on MAY3 with 12 aboard.
    A court [fined] Acme $40 on MAY3. / Acme was [fined] $40 on MAY3 in Harlow, Essex.
    Two men were [injured] on MAY3. / The blast [injured] 2 men on MAY3.
    Acme did not [pay] the fine on MAY3. / On MAY3, Acme did not [pay] the fine.
    """.strip().splitlines(),
)
def test_reports_of_one_event_share_a_row(pair):
    (row,) = shared(*pair.strip().split(" / "))
    assert row.sources in (["a", "b"], ["b", "a"])
    assert row.when == "3 May 2021"
    assert not row.is_disputed


@pytest.mark.parametrize(
    "pair",
    """
    John Smith [resigned] on MAY3. / Mary Smith [resigned] on MAY3.
    Mr Smith [resigned] on MAY3. / Mrs Smith [resigned] on MAY3.
    Smith [resigned] on MAY3. / Jones [resigned] on MAY3.
    Acme's treasurer [resigned] on MAY3. / Acme's chairman [resigned] on MAY3.
    Reed [died] on MAY3. / Reed's wife [died] on MAY3.
    Tom Reed [died] on MAY3. / The wife of Tom Reed [died] on MAY3.
    Tom Reed [died] on MAY3. / Tom Reed [resigned] on MAY3.
    Tom Reed was [arrested] on MAY3. / Tom Reed was not [arrested] on MAY3.
    Tom Reed was [arrested] on MAY3. / Tom Reed will be [arrested] on MAY3.
    Tom Reed was [arrested] on MAY3. / Tom Reed was [arrested] on YEARS_ON.
    Tom Reed was [arrested] on MAY3. / Tom Reed was [arrested] again on MAY4.
    A man was [arrested] on MAY3. / A second man was [arrested] on MAY3.
    A man was [arrested] on MAY3. / A man was [arrested] on MAY4.
    The finance committee [met] on MAY3. / The planning committee [met] on MAY3.
    The board [met] on MAY3. / The board [met] on MAY4.
    The board [met] on MAY3. / The board [met] in MAY.
    The board [met] in Leeds on MAY3. / The board [met] at York on MAY3.
    Ann [met] with the union on MAY3. / Ann [met] the bank on MAY3.
    The board [met] on MAY3 to [discuss|to] pay. / The board [met] on MAY3 to [discuss|to] safety.
    Acme [sued] Bolt on MAY3. / Bolt [sued] Acme on MAY3.
    Acme [sued] Bolt on MAY3. / Corvus [sued] Bolt on MAY3.
    The union [sued] Bolt on MAY3. / The city [sued] Bolt on MAY3.
    Ann [called] on MAY3. / Bob [called] Ann on MAY3.
    Acme [paid] invoice 1041 on MAY3. / Acme [paid] invoice 1042 on MAY3.
    Acme [opened] a store in Leeds on MAY3. / Acme [opened] a store in York on MAY3.
    Acme [opened] a store on MAY3. / Acme [opened] a store on MAY20.
    Acme [opened] its Leeds store on MAY3. / Acme [opened] its Leeds factory on MAY3.
    Acme [announced] on MAY3 that pay is frozen. / Acme [announced] on MAY3 that the mill is safe.
    Her husband [died] on MAY3. / It was hard after her husband [died] on MAY3.
    She was first [elected] on MAY3. / He was first [elected] on MAY3.
    The lease [expired] on MAY3. / The lease [expired] in {2021|2021}.
    The north wing of Voss Hall [opened] on MAY3. / The south wing of Voss Hall [opened] on MAY3.
    The server [crashed] on MAY3. / The server [crashed] on MAY20.
    I am Ann. I [resigned] from the board on MAY3. / I am Eve. I [resigned] from the board on MAY3.
    Tom Reed was [arrested] on {1 May|XXXX-05-01}. / Reed was [arrested] on {9 May|XXXX-05-09}.
    Acme [bought] the mill on MAY3. / Acme [sold] the mill on MAY3.
    Acme [bought] the mill on MAY3. / The mill was [sold] to Bolt on MAY3.
    Voss [bought] the mill on MAY3. / Voss [bought] the mill in {2019|2019}.
    The crew [inspected] the pump on MAY3. / The crew [inspected] the pump on MAY4.
    Plant A [closed] on MAY3. / Plant B [closed] on MAY3.
    Ann is rich. She [left] the firm on MAY3. / Eve is rich. She [left] the firm on MAY3.
    The backup [failed] again on MAY3. / The backup [failed] again on MAY4.
    """.strip().splitlines(),
)
def test_near_misses_keep_their_own_rows(pair):
    assert shared(*pair.strip().split(" / ")) == []


@pytest.mark.parametrize(
    "pair",
    """
    Jane Okafor [resigned] on MAY3. / Okafor [quit] on MAY4.
    The bridge [collapsed] on MAY3. / The bridge [collapsed] on MAY4.
    Engineers [condemned] the tower on MAY3. / Engineers [condemned] the tower on MAY4.
    Dana Okafor [inspected] the mill on MAY3. / Dana Okafor [inspected] the mill on MAY4.
    A fire [broke] out at Voss Hall on MAY3. / A fire [broke] out at Voss Hall on MAY4.
    """.strip().splitlines(),
)
def test_dates_that_conflict_are_shown_with_their_sources(pair):
    (row,) = rows(*pair.strip().split(" / "))
    assert row.is_disputed
    assert row.disagreement == {"3 May 2021": ["a"], "4 May 2021": ["b"]}


def test_a_disputed_row_has_the_date_of_most_of_its_sources():
    (row,) = rows("Reed [died] on MAY3.", "Tom Reed [died] on MAY4.", "Reed [died] on MAY4.")
    assert row.when == "4 May 2021"


def test_a_day_can_disagree_with_the_year_before():
    (row,) = rows("Voss [bought] the mill on MAY3.", "Voss [bought] the mill in {2020|2020}.")
    assert row.disagreement == {"3 May 2021": ["a"], "2020": ["b"]}


@pytest.mark.parametrize(("writer", "count"), [("Lee, Ann", 1), ("ann@x.org", 1), ("Bob Lee", 2)])
def test_the_same_words_of_two_writers_are_two_events(writer, count):
    words = "Dear Raj.\n\nI [signed] the lease on MAY3."
    assert len(rows(f"From: Ann Lee\n\n{words}", f"From: {writer}\n\n{words}")) == count


def test_a_guess_of_ours_is_no_disagreement():
    *_, row = rows("Jane Okafor [resigned] on MAY4.", "It was MAY3. Okafor [resigned].")
    assert row.sources == ["a", "b"]
    assert not row.is_disputed


def test_a_series_is_no_disagreement():
    days = ("MAY3", "MAY4", "MAY5")
    assert shared(*(f"The guard [locked] the main gate on {day}." for day in days)) == []


def test_a_text_that_tells_of_both_dates_shows_that_there_were_two_events():
    both = "Tom Reed was [arrested] on MAY3. Tom Reed was [arrested] on MAY20."
    first, second = rows(both, "Reed was [arrested] on MAY20.")
    assert first.sources == ["a"]
    assert second.sources == ["a", "b"]
    assert not second.is_disputed


def test_a_report_that_fits_two_events_joins_neither():
    names = ("John Smith", "Mary Smith", "Smith")
    assert shared(*(f"{name} [resigned] on MAY3." for name in names)) == []


def test_a_quotation_joins_the_mail_that_it_quotes_and_takes_its_date():
    original = "I [inspected] the trucks {yesterday|2021-05-03}."
    reply = "Thanks.\n\n> I [inspected] the\n> trucks {yesterday|2021-05-09}."
    (row,) = rows(reply, original)
    assert row.sources == ["b", "a"]
    assert row.when == "3 May 2021"
    assert row.tellings[1].marked == "I [inspected] the trucks yesterday."
    assert not row.is_disputed


def test_a_forwarded_mail_is_known_by_its_neighbouring_sentences():
    words = "I [inspected] the trucks on MAY3. They are safe."
    (row,) = rows(f"Dear Raj.\n\n{words}", f"See below.\n\nFrom: Dana.\n\n{words}")
    assert row.sources == ["a", "b"]


def test_a_copy_of_a_text_adds_no_rows():
    text = "It was MAY3. She [left]. The pump [failed]. The pump [failed]. He [wept|?]."
    assert [row.sources for row in rows(text, text)] == 4 * [["a", "b"]]


def test_a_text_keeps_its_own_rows_beside_an_unrelated_one():
    text = "Tom Reed [died] on MAY3. Reed [died] on MAY3 at home."
    assert len(rows(text, "It [rained] on MAY4.")) == len(rows(text)) + 1 == 3


def test_with_all_events_no_two_of_a_text_share_a_row():
    texts = "Tom Reed [died] on MAY3. Reed [died] on MAY3 at home.", "Reed [died] on MAY3."
    assert len(rows(*texts)) == 1
    assert sorted(row.sources for row in rows(*texts, all_events=True)) == [["a"], ["a", "b"]]


def test_the_order_of_the_texts_does_not_matter():
    texts = [
        "Tom Reed [died] on MAY3. The board [met] on MAY3. It [rained|?].",
        "Reed [died] on MAY4. Ann [called] on MAY3.",
        "Reed [died] in MAY. On MAY3 the board [met]. He [wept|?].",
    ]
    orders = itertools.permutations(timelines(*texts))
    assert len({temporal.to_csv(temporal.merge(order)) for order in orders}) == 1


def test_very_many_copies_and_near_copies_are_told_apart():
    def report(number):
        day = DATES["MAY3"]
        text = f"The Leeds mill [closed] on {day}. Worker {number % 100} [resigned] on {day}."
        return timeline(text, name=str(number))

    sizes = [len(row.sources) for row in temporal.merge(map(report, range(200))).rows]
    assert sorted(sizes) == [*100 * [2], 200]


@pytest.mark.parametrize(
    ("sentence", "date", "count"),
    [
        ("Firefighters [evacuated] twelve residents.", "MAY3", 1),
        ("Ann [called] Bob.", "MAY3", 1),
        ("Ann [called] Bob.", "MAY4", 0),
        ("Ann [called] Bob.", "MAY", 0),
        ("She [called] Bob.", "MAY3", 0),
    ],
)
def test_a_short_sentence_is_known_by_a_detail_and_a_close_date(sentence, date, count):
    days = "{that week|2021-W18}" if date != "MAY4" else "MAY3"
    assert len(shared(f"It was {days}. {sentence}", f"That was {date}. {sentence}")) == count
