"""A chronology's rows in the table, the CSV and the JSON."""

import io

import pandas as pd
import pytest

import temporal
from tests.text.chronology.samples import timeline
from tests.text.reports.made import dated, event

TEXT = (
    "Zoë [inspected] the tower on {3 May|2021-05-03} and [declared|t1] it unsafe for "
    "{four months|P4M}. It was [built] in {the sixties|196}. It did not [fall|?]."
)


@pytest.fixture
def merged():
    return temporal.merge(
        [
            timeline("Tom Reed [died] on {3 May|2021-05-03}.", "herald"),
            timeline("Reed [died] on {4 May|2021-05-04}. It [rained|?].", "post", date=None),
        ]
    )


def test_the_table_reads_without_codes():
    assert temporal.to_table(timeline(TEXT)) == (
        "text: 3 dated events, 1 undated\n"
        "\n"
        "when        basis   what happened" + 56 * " " + "dated by\n"
        "the 1960s   stated  It was [built] in the sixties." + 39 * " " + "the sixties\n"
        "3 May 2021  stated  Zoë [inspected] the tower on 3 May and [declared] it unsafe for      "
        "3 May\n"
        "                     four months.\n"
        "\n"
        "No known date:\n"
        "                    (did not happen) It did not [fall].\n"
    )


def test_the_table_fits_100_columns_and_never_breaks_a_date():
    time = "{the week of which we all spoke so often|2012-W46}"
    table = temporal.to_table(timeline(f"It [fell] in {time}{40 * ' and so on'}."))
    assert max(map(len, table.splitlines())) <= 100
    assert "between 12 and 18 November 2012" in table


def test_a_merged_table_names_its_sources_and_their_disagreement(merged):
    table = temporal.to_table(merged)
    assert table.startswith("2 documents, 1 dated event, 1 undated\n")
    assert "— herald, post" in table
    assert "The sources disagree: 3 May 2021 in herald; 4 May 2021 in post" in table
    assert table.endswith("Source: herald (1 June 2024)\nSource: post (no date)\n")


def test_the_csv_keeps_its_first_columns_in_place():
    columns = "document,id,text,earliest,latest,when,start,end,class,tense,aspect,polarity,pos,"
    assert temporal.to_csv(timeline("")).startswith(columns)


def test_a_merged_csv_row_keeps_all_its_sources(merged):
    died, rained = pd.read_csv(io.StringIO(temporal.to_csv(merged))).itertuples()
    assert died.document == "herald"
    assert died.what == "Tom Reed [died] on 3 May."
    assert died.sources == "herald; post"
    assert died.disagreement == "3 May 2021 in herald; 4 May 2021 in post"
    assert pd.isna(died.correction)
    assert pd.isna(rained.when)


def test_a_merged_json_has_its_rows_and_every_timeline_whole(merged):
    data = temporal.to_data(merged)
    (row,) = data["rows"]
    assert data["version"] == 2
    assert data["timelines"] == list(map(temporal.to_data, merged.timelines))
    assert row["disputed"]
    assert [telling["earliest"] for telling in row["tellings"]] == ["2021-05-03", "2021-05-04"]
    assert [row["text"] for row in data["undated"]] == ["rained"]


@pytest.mark.parametrize("timelines", [None, [5], [{"version": 1}]])
def test_a_damaged_merged_json_is_refused(timelines):
    with pytest.raises(temporal.Error, match="this is not a"):
        temporal.from_data({"version": 2, "timelines": timelines})


def test_a_merged_csv_row_keeps_the_words_of_its_other_sources(merged):
    died, _ = pd.read_csv(io.StringIO(temporal.to_csv(merged))).itertuples()
    assert died.also_told == "post: Reed [died] on 4 May."


def test_a_quoted_message_has_its_writer_and_is_one_witness():
    message = "From: Len Price\n\nHello.\n\nI [paid] the inspector on {3 May|2021-05-03}."
    forwarded = f"From: Jo Wu\n\nSee below.\n\n{message}"
    mails = temporal.merge([timeline(message, "m1"), timeline(forwarded, "m2")])
    assert "— written by Len Price; m1; repeated in m2" in temporal.to_table(mails)
    assert "— written by Len Price\n" in temporal.to_table(mails.timelines[1])

    (row,) = pd.read_csv(io.StringIO(temporal.to_csv(mails))).itertuples()
    assert row.writer == "Len Price"
    assert row.repeated_in == "m2"
    assert pd.isna(row.also_told)

    (data,) = temporal.to_data(mails)["rows"]
    assert data["writer"] == "Len Price"
    assert data["repeated_in"] == ["m2"]

    page = temporal.to_html(mails)
    assert page.count("<mark>paid</mark>") == 1
    assert "written by <cite>Len Price</cite>" in page
    assert "repeated in <cite>m2</cite>" in page
    assert "· 2 sources" not in page


@pytest.mark.parametrize(("confidence", "is_shown"), [(0.4, True), (0.6, False), (None, False)])
def test_a_doubtful_stated_date_is_shown_so(confidence, is_shown):
    made = dated("It fell in 2001.", event("fell", "2001", "stated", confidence=confidence))
    assert ("stated?" in temporal.to_table(made)) == is_shown
    assert ("stated, but doubtful" in temporal.to_html(made)) == is_shown


def test_timeml_cannot_be_merged(merged):
    with pytest.raises(temporal.Error, match="holds one text"):
        temporal.to_timeml(merged)
