import pytest

import temporal
from tests.text.formats.texts.made import at, lines, pdf, read

PICTURE = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"


def test_wrapped_lines_and_broken_words_are_joined():
    page = at(72, 730, "The harbour", size=16) + lines(
        "The of\xaece, which is where the harbour pilots used to wait, was inspec-",
        "ted after the storm by two surveyors, of whom the elder was a German-",
        "born engineer. She came back with her colleague from the city on 3",
        "March 2013.",
        "",
        "It was closed.",
    )
    assert read("a.pdf", pdf(page)).text == (
        "The harbour\n\nThe office, which is where the harbour pilots used to wait, was inspected "
        "after the storm by two surveyors, of whom the elder was a German-born engineer. She came "
        "back with her colleague from the city on 3 March 2013.\n\nIt was closed."
    )


def test_a_sentence_goes_on_past_running_heads_and_page_numbers():
    head = at(72, 760, "Harbour report")
    first = head + lines("The roof fell on", top=100) + at(300, 40, "1")
    second = head + lines("3 March 2013.") + at(300, 40, "Page 2 of 2")
    text = read("a.pdf", pdf(first, second)).text
    assert text == "Harbour report\n\nThe roof fell on 3 March 2013."


def test_widely_spaced_lines_are_still_one_sentence():
    page = at(72, 700, "The roof fell on") + at(72, 680, "3 March 2013.")
    assert read("a.pdf", pdf(page)).text == "The roof fell on 3 March 2013."


@pytest.mark.parametrize("turn", ["0 1 -1 0 612 0", "-1 0 0 -1 612 792", "0 -1 1 0 0 792"])
def test_turned_text_is_read_as_if_it_were_upright(turn):
    page = f"{turn} cm " + lines("The roof fell on", "3 March 2013.", "", "It rose.", top=500)
    assert read("a.pdf", pdf(page)).text == "The roof fell on 3 March 2013.\n\nIt rose."


def test_a_full_line_goes_on_in_a_year():
    page = lines("She has lived in the town since September", "2017.")
    assert read("a.pdf", pdf(page)).text == "She has lived in the town since September 2017."


def test_the_time_of_printing_is_left_out():
    assert (
        read("a.pdf", pdf(at(30, 775, "1/2/27, 10:14 AM") + lines("It fell."))).text == "It fell."
    )


def test_a_row_keeps_its_date():
    first = at(72, 700, "The pier fell.") + at(300, 700, "2 June 2014")
    second = lines("7 July", "2015", top=686) + at(300, 686, "It was rebuilt.")
    text = read("a.pdf", pdf(first + second)).text
    assert text == "The pier fell | 2 June 2014\n\n7 July 2015 | It was rebuilt."


@pytest.mark.parametrize(
    ("end", "joint"), [("came forward.", "\n\n"), ("came forward and said that old Martin", " ")]
)
def test_the_next_column_is_no_cell(end, joint):
    left = ("The police opened an inquiry in May, after a", f"witness {end}")
    right = "Reed, who owned the mill, was acquitted."
    text = read("a.pdf", pdf(lines(*left) + at(320, 700, right))).text
    assert text == " ".join(left) + joint + right


def test_a_wrapped_cell_keeps_its_date():
    left = ("The police opened an inquiry, after a new", "witness came forward.")
    text = read("a.pdf", pdf(lines(*left) + at(320, 700, "9 May 2020"))).text
    assert text.endswith("came forward | 9 May 2020")


def test_a_notes_number_is_no_part_of_a_year():
    page = "BT /F 10 Tf 72 700 Td (It fell in 2012) Tj /F 6 Tf 56.7 4 Td (3) Tj ET"
    assert read("a.pdf", pdf(page)).text == "It fell in 2012"


def test_the_day_of_export_is_not_used():
    assert (
        read("a.pdf", pdf(lines("It fell."), trailer="/Info<</CreationDate(D:20240101)>>")).date
        is None
    )


def test_a_scanned_page_among_others_is_named(run):
    read("a.pdf", pdf(lines("It fell."), PICTURE, ""))
    assert (
        "a.pdf: pages that are only pictures were not read (2)" in run("tlink annotate a.pdf").err
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf(PICTURE), "OCR"),
        (pdf(lines("It fell."), trailer=LOCK), "encrypted"),
        (pdf(lines("It fell."))[:100], "damaged"),
        (b"", "damaged"),
        (pdf(*[""] * 2001), "2,000 pages"),
        (pdf(*[lines(*["It fell. " * 10] * 50)] * 300), "1,000,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused(data, cause):
    with pytest.raises(temporal.Error, match=cause):
        read("a.pdf", data)
