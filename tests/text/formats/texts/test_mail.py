from email.message import EmailMessage

import pytest

import temporal
from tests.text.formats.texts.made import read

DATE = "Date: Wed, 20 Mar 2024 23:30:00 -0800\n"


def mail(body, date=DATE, **options):
    message = EmailMessage()
    message["Date"] = date.removeprefix("Date: ").strip()
    message.set_content(body, **options)
    return message


def yesterdays(data):
    """The value of each, by the word before it."""
    document = temporal.annotate(*read("a.eml", data)).document
    times = [time for time in document.times if document.words(time.id) == "yesterday"]
    return {document.text[: time.start].split()[-1]: time.value for time in times}


@pytest.mark.parametrize(
    "date",
    [
        "Wed, 20 Mar 2024 23:30:00 -0800 (PST)",
        "20 Mar 24 00:10 +1300",
        "2024-03-20",
        "20 March 2024",
    ],
)
def test_the_date_is_the_senders_day(date):
    assert read("a.eml", f"date: {date}\n\nIt fell.", "1999-01-01").date == "2024-03-20"


def test_a_mail_with_no_date_takes_the_given_one():
    assert read("a.eml", "Subject: Roof\n\nIt fell.", "1999-01-01").date == "1999-01-01"


@pytest.mark.parametrize("transfer", ["8bit", "quoted-printable", "base64"])
@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
def test_the_body_is_decoded(charset, transfer):
    data = bytes(mail("The “café” fell.", charset=charset, cte=transfer))
    assert read("a.eml", data).text == "The “café” fell."


@pytest.mark.parametrize("subject", ["=?iso-8859-1?q?Caf=E9?=\r\n falls", "Café falls"])
def test_the_sender_and_the_subject_come_first(subject):
    data = f"\ufeffFrom: Ann\r\nMessage-ID: <2019@x>\r\nSubject: {subject}\r\n\r\nIt fell.\r\n"
    assert read("a.eml", data).text == "From: Ann\nSubject: Café falls\n\nIt fell."


def test_flowed_lines_are_joined():
    kind = "Content-Type: text/plain; format=flowed; delsp=yes\n"
    assert (
        read("a.eml", f"{kind}\nIt fell on 3 Ma \nrch  \n2020.\n").text
        == "It fell on 3 March 2020."
    )


@pytest.mark.parametrize("plain", ["The roof fell in the night.", "See HTML", ""])
def test_one_version_of_the_body_is_read(plain):
    message = mail(plain)
    message.add_alternative("<style>p {}</style><p>The roof fell in the night.", subtype="html")
    assert read("a.eml", bytes(message)).text == "The roof fell in the night."


def test_attachments_are_named_and_not_read(run):
    message = mail("It fell.")
    message.add_attachment("It rose.", filename="notes.txt")
    assert read("a.eml", bytes(message)).text == "It fell."
    assert "a.eml: its attachments were not read (notes.txt)" in run("tlink annotate a.eml").err


@pytest.mark.parametrize(
    "body",
    [
        "I called yesterday.\n\nOn 3 March 2024, Ann wrote:\n> It failed yesterday.",
        "On 3/3/24 9:14 AM, Ann wrote:\n> It failed\n> yesterday.\nI called yesterday.",
        "On Sun, Mar 3, 2024 at 9:14 AM Ann <\nann@example.org> wrote:\n\n> Hello\n\n"
        "I called yesterday.\n\n> It failed yesterday.",
        "> On 3 Mar 2024, at 09:14, Ann wrote:\n>\n> It failed yesterday.\n\nI called yesterday.",
        "On 3 March, Ann wrote:\n> It failed yesterday.\n\nI called yesterday.",
        "On 1 May 2020 we met.\nOn 3 March 2024, Ann wrote:\n> It failed yesterday.\n"
        "I called yesterday.",
        "Ann wrote on 2024-03-03:\n> It failed yesterday.\n\nI called yesterday.",
        "I called yesterday.\n\n-----Original Message-----\nFrom: Ann\n"
        "Sent: Sunday, March 3, 2024 9:14 AM\nTo: Ben\nSubject: Boiler\n\nIt failed yesterday.",
        "Begin forwarded message:\n\n> *From:* Ann\n> *Date:* 3 March 2024 at 09:14:00 GMT\n>\n"
        "> It failed yesterday.\n\nI called yesterday.",
        *(
            f"I called yesterday.\n\n{heading}It failed yesterday."
            for heading in (
                "---- On Sun, 03 Mar 2024 09:14:00 +0000 Ann <a@example.org> wrote ---\n\n",
                "-------- Original message --------From: Ann Date: 3/3/24  9:14 AM  (GMT-05:00) "
                "To: Ben Subject: Boiler ",
                "-------- Forwarded Message --------\nSubject: Boiler\nDate: 3 Mar 2024\n"
                "From: Ann\nTo: Ben\n\n",
                "Am 03.03.2024 um 09:14 schrieb Ann:\n> ",
                "Le dim. 3 mars 2024 à 09:14, Ann <a@example.org> a\nécrit\xa0:\n> ",
                "El dom, 3 mar 2024 a las 9:14, Ann (<a@example.org>) escribió:\n> ",
                "Op zo 3 mrt 2024 om 09:14 schreef Ann:\n> ",
                "W dniu 3.03.2024 o 09:14, Ann <a@example.org> pisze:\n> ",
                "Von: Ann\nGesendet: Sonntag, 3. März 2024 09:14\nAn: Ben;\nCy\nBetreff: Heat\n\n",
                "De : Ann\nEnvoyé : dimanche 3 mars 2024 09:14\nÀ : Ben\nObjet : Boiler\n\n",
            )
        ),
    ],
)
def test_each_message_of_a_thread_leans_on_its_own_date(body):
    assert yesterdays(f"{DATE}\n{body}") == {"called": "2024-03-19", "failed": "2024-03-02"}


@pytest.mark.parametrize(
    "body",
    [
        "\nOn 10 March 2024, Ben wrote:\n> On 3 March 2024, Ann wrote:\n> > It failed yesterday.\n"
        "> It leaked yesterday.\nI called yesterday.",
        "Content-Type: text/html\n\n<div>On 10 March 2024, Ben wrote:<br></div><blockquote>"
        "On 3 March 2024, Ann wrote:<blockquote>It failed yesterday.</blockquote>"
        "It leaked yesterday.</blockquote>I called yesterday.",
    ],
)
def test_a_reply_below_a_deeper_quotation_keeps_its_date(body):
    expected = {"called": "2024-03-19", "leaked": "2024-03-09", "failed": "2024-03-02"}
    assert yesterdays(DATE + body) == expected


@pytest.mark.parametrize(
    ("spelling", "day"),
    [
        ("3/4/24 09:14", "2024-03-04"),
        ("04/03/2024 09:14", "2024-03-04"),
        ("Thu, 1/2/24 09:14", "2024-02-01"),
        ("Tue, 1/2/24 09:14", "2024-01-02"),
        ("01.02.24 09:14", "2024-02-01"),
        ("mar. 2 janv. 2024 à 09:14", "2024-01-02"),
        ("3 December", "2023-12-03"),
        ("1/2/24 09:14", "unknown"),
        ("2 days ago", "unknown"),
        ("Tuesday at 09:14", "unknown"),
    ],
)
def test_a_quoted_date_is_settled_or_else_unknown(spelling, day):
    text = read("a.eml", f"{DATE}\nOn {spelling}, Ann wrote:\n> It fell.").text
    assert text == f"From: Ann\nDate: {day}\n\nIt fell."


def test_a_quoted_date_is_no_later_than_the_quotation_around_it():
    body = "On 10 February 2024, Ben wrote:\n> On 2/3/24 09:14, Ann wrote:\n>> It fell."
    assert "From: Ann\nDate: 2024-02-03" in read("a.eml", f"{DATE}\n{body}").text


@pytest.mark.parametrize(
    "heading",
    [
        "> ",
        "Ann napsala:\n> ",
        "On 1/2/24 09:14, Ann wrote:\n> ",
        "-----Original Message-----\n",
        "From: Ann\nSubject: Boiler\n\n",
        "From: Ann\nSent: 1/2/2024 9:14 AM\n\n",
    ],
)
def test_a_quotation_of_an_unknown_day_does_not_lean_on_the_mails(heading):
    body = f"I called yesterday.\n\n{heading}It failed yesterday."
    assert yesterdays(f"{DATE}\n{body}") == {"called": "2024-03-19", "failed": "XXXX-XX-XX"}


def test_an_attached_mail_with_no_date_does_not_lean_on_the_mails():
    message = mail("I called yesterday.")
    attached = mail("It failed yesterday.")
    del attached["Date"]
    message.add_attachment(attached)
    assert yesterdays(bytes(message)) == {"called": "2024-03-19", "failed": "XXXX-XX-XX"}


def test_a_line_that_a_mailbox_marked_is_no_quotation():
    assert read("a.eml", f"{DATE}\n>From then on it leaked.").text == "From then on it leaked."


def test_invisible_characters_are_left_out():
    text = read("a.eml", f"{DATE}\n> On 3 Mar 2024, Ann wrote:\n> \n> \ufeffIt fell.").text
    assert text == "From: Ann\nDate: 3 Mar 2024\n\nIt fell."


def test_a_sentence_about_a_letter_starts_no_message():
    body = "On 3 March 2024, the surveyor wrote:\n\nIt is sound.\n\nI called yesterday."
    assert yesterdays(f"{DATE}\n{body}") == {"called": "2024-03-19"}


def test_an_attached_mail_leans_on_its_own_date():
    message = mail("I called yesterday.")
    message.add_attachment(mail("It failed yesterday.", "Sun, 3 Mar 2024 09:14:00 +0100"))
    assert yesterdays(bytes(message)) == {"called": "2024-03-19", "failed": "2024-03-02"}


def test_the_subject_of_a_reply_is_the_first_messages():
    body = "Thanks.\n\nOn 3 March 2024, Ann wrote:\n> Please come."
    assert yesterdays(f"{DATE}Subject: RE: It failed yesterday\n\n{body}") == {
        "failed": "2024-03-02"
    }


def multipart(name):
    return f"Content-Type: multipart/mixed; boundary=b{name}\n\n--b{name}\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("It fell.", "not a mail"),
        ("Date: 03/04/2024\n\nIt fell.", "reads two ways"),
        (f"{DATE}\n-----BEGIN PGP MESSAGE-----\n", "encrypted"),
        ("Content-Type: application/pkcs7-mime\n\nMIAG", "encrypted"),
        ("Content-Type: multipart/mixed; boundary=b\n\nIt fell.", "damaged"),
        (f"{DATE}Content-Transfer-Encoding: base64\n\nSXQgZ", "damaged"),
        ("".join(map(multipart, range(100))), "20 levels"),
        (multipart(0) + "\nIt fell.\n--b0\n" * 2000, "1,000 parts"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mail_that_cannot_be_read_is_refused(data, cause):
    with pytest.raises(temporal.Error, match=cause):
        read("a.eml", data)
