"""The HTML page, in headless Chromium."""

import os
import re
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

import temporal
from tests.text.reports.made import dated, event, time
from tests.text.samples import HOSTILE, STORY

WIDE, NARROW = 1280, 390
AFTER_SOME_FRAMES = (
    "const wait = (n) => n ? requestAnimationFrame(() => wait(n - 1)) : arguments[0](); wait(10)"
)
at_both_widths = pytest.mark.parametrize("width", [WIDE, NARROW])


@pytest.fixture(scope="module")
def browser():
    binary = shutil.which("chromium") or shutil.which("chromium-browser")
    driver = shutil.which("chromedriver")
    if not (binary and driver):
        pytest.skip("chromium and chromedriver are not on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    flags = (
        "headless disable-gpu disable-background-networking "
        "disable-component-update disable-sync no-first-run"
    )
    for flag in flags.split():
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as root, Chromium needs this to start
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as session:
        yield session


@pytest.fixture(scope="module")
def story():
    return temporal.annotate(STORY, "2013-03-22", reasons=True)


@pytest.fixture(scope="module")
def long_story():
    """2,000 events in 100 years, of which every other one is stated."""
    text = " ".join(f"The mill turned{number:04} again." for number in range(2_000))
    bases = ["stated", "inferred"]
    events = [
        event(f"turned{number:04}", str(1900 + number // 20), bases[number % 2])
        for number in range(2_000)
    ]
    return temporal.Chronology.of(dated(text, *events), all_events=True)


class Page:
    def __init__(self, browser):
        self.browser = browser

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        """Of those that are displayed."""
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".filter((one) => one.checkVisibility()).map((one) => one.innerText)",
            selector,
        )

    def word(self, pane, words):
        path = f"//*[@id='{pane}']//*[self::a or self::mark][.='{words}']"
        return self.browser.find_element("xpath", path)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def is_in_view(self, element):
        """Whether a pointer at its first line would meet it, and nothing that lies over it."""
        return self.browser.execute_script(
            "const box = arguments[0].getClientRects()[0];"
            "const met = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);"
            "return arguments[0].contains(met) && box.left >= 0 && box.right <= innerWidth",
            element,
        )

    @property
    def chosen(self):
        return self.texts("#text [aria-current]")

    @property
    def focus(self):
        return self.browser.switch_to.active_element


@pytest.fixture
def show(browser, tmp_path):
    def show(source, width=WIDE, **options):
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        (tmp_path / "page.html").write_text(temporal.to_html(source, **options), encoding="utf-8")
        browser.get((tmp_path / "page.html").as_uri())
        return Page(browser)

    yield show
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


@at_both_widths
def test_the_reason_that_sets_the_date_comes_first(show, story, width):
    page = show(story, width)
    page.word("text", "inspected").click()
    assert page.texts("#timeline [aria-current] mark") == ["inspected"]
    first = page.texts("#reasons li > p")[0]
    assert first == "16 November 2012: 'two days later', after 'November 14, 2012'."
    assert page.is_in_view(page.find("#reasons li > p"))


def test_formulas_are_one_click_deeper_and_have_words(show):
    page = show(temporal.annotate("She resigned after the firm collapsed.", reasons=True))
    page.word("text", "resigned").click()
    assert page.texts("#reasons code") == []
    page.find("#reasons summary").click()
    assert page.texts("#reasons code")[0].endswith("=> rel('resigned', 'collapsed', AFTER)")


@at_both_widths
def test_what_a_reason_names_can_be_followed_and_back_returns(browser, show, story, width):
    page = show(story, width)
    page.word("timeline", "inspected").click()
    page.word("reasons", "November 14, 2012").click()
    page.word("reasons", "struck").click()
    assert page.chosen == ["struck"]
    assert page.is_in_view(page.word("timeline", "struck"))
    assert page.focus == page.find("#details")
    browser.back()
    browser.back()
    assert page.chosen == ["inspected"]


def test_nothing_that_people_read_is_a_code(browser, show):
    text = "She taught for four months in the 1960s. She now lives here, and left on 1 May."
    page = show(temporal.annotate(text, reasons=True), all_events=True)
    for word in browser.find_elements("css selector", "#text a"):
        word.click()
        read = browser.execute_script("return document.querySelector('main').textContent")
        assert not re.search(r"P4M|P9M|\b196\b|_REF|XX|\b[et]\d", read)
        assert page.texts("#reasons li")


def test_stated_and_inferred_dates_differ_by_more_than_colour(browser, show, long_story):
    page = show(long_story)
    stated = page.find("li.stated .when")
    inferred = page.find("li.inferred .when")
    assert stated.text.split() == ["1900", "stated"]
    assert inferred.text.split() == ["1900", "inferred"]
    assert stated.value_of_css_property("font-style") == "normal"
    assert inferred.value_of_css_property("font-style") == "italic"
    assert page.find("#text .stated").value_of_css_property("border-bottom-style") == "solid"
    assert page.find("#text .inferred").value_of_css_property("border-bottom-style") == "dashed"


def test_rows_have_headings_and_marks_and_the_undated_are_apart(show):
    timeline = dated(
        "She wept. She sailed on 3 May 1950. She never returned in 1951.",
        event("wept"),
        event("sailed", "1950-05-03", "stated", "3 May 1950"),
        event("returned", "1951", "stated", "1951", polarity="NEG"),
        time("3 May 1950", "1950-05-03"),
        time("1951", "1951"),
    )
    page = show(timeline, all_events=True)
    assert page.texts("#timeline :is(h3, h4, b, mark)") == [
        *("1950", "MAY 1950", "sailed"),
        *("1951", "returned", "returned: did not happen"),
        *("No known date", "wept"),
    ]


@at_both_widths
def test_every_events_word_is_visible(browser, show, story, width):
    page = show(story, width, all_events=True)
    words = browser.find_elements("css selector", "#timeline mark, #text a:not(.time)")
    assert len(words) == 2 * len(story.events)
    for word in words:
        browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", word)
        assert page.is_in_view(word), word.text


def test_a_long_word_or_name_does_not_widen_the_page(browser, show):
    timeline = temporal.annotate(f"She left {'x' * 300} in 1950.", name="n" * 200)
    show(temporal.merge([timeline]), NARROW)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= NARROW


@at_both_widths
def test_find_matches_a_phrase_across_a_marked_word(browser, show, width):
    show(temporal.annotate("The storm struck the\nOld Tower on 3 May 1950."), width)
    panes = set()
    while browser.execute_script("return window.find('storm struck the Old Tower on 3 May')"):
        place = "getSelection().anchorNode.parentElement.closest('main > *').id"
        panes.add(browser.execute_script(f"return {place}"))
    assert panes == {"text", "timeline"}


@at_both_widths
@pytest.mark.parametrize("copies", [1, 2])
def test_tab_goes_from_an_event_to_its_row_and_its_reasons(show, story, width, copies):
    other = temporal.annotate("She sailed in 1950.")
    page = show(story if copies == 1 else temporal.merge([story, other]), width)
    page.word("text", "inspected").click()
    page.press(Keys.TAB)
    assert page.focus == page.find("#timeline [aria-current]")
    assert page.is_in_view(page.word("timeline", "inspected"))
    page.press(Keys.TAB)
    assert page.focus == page.find("#details")
    ActionChains(page.browser).key_down(Keys.SHIFT).send_keys(Keys.TAB * 2).key_up(
        Keys.SHIFT
    ).perform()
    assert page.focus == page.word("text", "inspected")
    assert page.chosen == ["inspected"]


def test_it_works_by_keyboard_alone(show, long_story):
    page = show(long_story)
    page.press(Keys.TAB * 4, Keys.ARROW_RIGHT)
    assert page.chosen == ["turned0001"]
    page.press(Keys.TAB, Keys.END)
    assert page.chosen == ["turned1999"]
    assert page.is_in_view(page.word("text", "turned1999"))
    page.press(Keys.TAB, Keys.ESCAPE)
    assert page.chosen == []
    page.press(Keys.ENTER)
    assert page.chosen == ["turned1999"]


@pytest.mark.parametrize("modifier", ["altKey", "ctrlKey", "metaKey", "shiftKey"])
def test_a_modified_key_stays_the_browsers(browser, show, story, modifier):
    page = show(story)
    page.word("text", "inspected").click()
    is_left_alone = browser.execute_script(
        "const key = {key: 'ArrowLeft', [arguments[0]]: true, bubbles: true, cancelable: true};"
        "return document.activeElement.dispatchEvent(new KeyboardEvent('keydown', key))",
        modifier,
    )
    assert is_left_alone
    assert page.chosen == ["inspected"]


@at_both_widths
@pytest.mark.parametrize("pane", ["text", "timeline"])
def test_a_second_click_clears_the_choice(browser, show, story, width, pane):
    page = show(story, width)
    page.word(pane, "inspected").click()
    page.word(pane, "inspected").click()
    assert page.chosen == []
    assert page.texts("#reasons li") == []
    assert "#" not in browser.current_url


def test_a_drag_selects_a_rows_words_and_chooses_nothing(browser, show, story):
    page = show(story)
    drag = ActionChains(browser).click_and_hold(page.word("timeline", "struck"))
    drag.move_by_offset(40, 0).move_by_offset(60, 0).release().perform()
    assert " on " in browser.execute_script("return getSelection().toString()")
    assert page.chosen == []


@at_both_widths
def test_the_address_keeps_the_choice(browser, show, long_story, width):
    page = show(long_story, width)
    page.word("timeline", "turned1500").click()
    address = browser.current_url
    browser.refresh()
    assert page.chosen == ["turned1500"]
    browser.get("about:blank")
    browser.get(address)
    assert page.chosen == ["turned1500"]
    assert page.is_in_view(page.word("timeline", "turned1500"))


@pytest.mark.parametrize("fragment", ["constructor", "text", "%", "e9999"])
def test_an_address_that_names_no_event_chooses_none(browser, show, story, fragment):
    page = show(story)
    browser.get(f"{browser.current_url}#{fragment}")
    browser.refresh()
    assert page.chosen == []


@at_both_widths
def test_the_overview_jumps_to_a_period(show, long_story, width):
    page = show(long_story, width)
    page.find("#overview [aria-label^='1950 ']").click()
    assert page.is_in_view(page.word("timeline", "turned1000"))
    assert page.chosen == []


@at_both_widths
def test_a_page_that_lays_out_only_what_is_in_view_still_jumps_exactly(browser, show, width):
    words = [f"turned{number:04}" for number in range(3_200)]
    text = " ".join(f"The mill {word} {'on and ' * (n % 15)}on." for n, word in enumerate(words))
    events = [event(word, str(1600 + n // 8), "stated") for n, word in enumerate(words)]
    page = show(dated(text, *events), width, all_events=True)
    assert page.find("body").get_attribute("class") == "large"
    for year, word in [(1800, "turned1600"), (1650, "turned0400"), (1900, "turned2400")]:
        page.find(f"#overview [aria-label^='{year} ']").click()
        browser.execute_async_script(AFTER_SOME_FRAMES)
        assert page.is_in_view(page.word("timeline", word))


def test_the_search_and_the_switch_narrow_the_rows(show, long_story):
    page = show(long_story)
    page.find("#search").send_keys("MILL turned150")
    assert page.texts("#count") == ["10 of 2,000"]
    assert page.texts("#timeline h3") == ["1975"]
    page.find("#stated").click()
    assert page.texts("#timeline mark") == [f"turned{number}" for number in range(1500, 1510, 2)]
    page.word("text", "turned0001").click()
    assert page.texts("#timeline mark")[0] == "turned0001"


def test_the_search_takes_a_phrase_in_quotes_and_ignores_accents(show):
    text = "Zoë sailed home in 1950. At home Zoë sailed in 1951."
    page = show(temporal.annotate(text))
    page.find("#search").send_keys('zoe "sailed home"')
    assert page.texts("#timeline h3") == ["1950"]


def test_the_search_skips_the_pages_own_labels(show, long_story):
    page = show(long_story)
    page.find("#search").send_keys("state")
    assert page.texts("#timeline li") == []
    assert page.texts("#nothing") == ["No events were found."]


@at_both_widths
def test_a_merged_row_names_its_source_and_leads_to_its_text(show, width):
    texts = ["She sailed in 1950.", "He resigned in 1940."]
    page = show(temporal.merge(temporal.annotate_many(texts, names=["log", "diary"])), width)
    assert page.texts("#timeline cite") == ["diary", "log"]
    page.find("#text summary").click()
    page.word("timeline", "sailed").click()
    if width == NARROW:
        page.find("#to-text").click()
    assert page.is_in_view(page.word("text", "sailed"))


def test_a_folded_row_shows_each_sources_date_where_they_disagree(show):
    texts = [f"The ferry Marigold sank off Skerry Head on {day} March 2021." for day in (1, 2)]
    page = show(temporal.merge(temporal.annotate_many(texts, names=["herald", "gazette"])))
    assert page.texts("#timeline strong") == ["sources disagree"]
    assert sorted(page.texts("#timeline li cite")) == ["gazette", "herald"]
    assert sorted(page.texts("#timeline li em")) == ["1 March 2021", "2 March 2021"]
    page.word("text", "sank").click()
    assert page.texts("#reasons h2 > *") == ["sources disagree", "herald"]


def test_noise_is_hidden_unless_all_events_are_asked_for(show, story):
    assert len(show(story).texts("#timeline li")) == len(temporal.Chronology.of(story).rows)
    assert len(show(story, all_events=True).texts("#timeline li")) == len(story.events)
    assert len(temporal.Chronology.of(story).rows) < len(story.events)


def test_without_a_script_the_rows_and_the_text_lead_to_each_other(browser, show, story):
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    page = show(story, NARROW)
    assert page.texts("#tools, #details") == []
    page.word("timeline", "inspected").click()
    assert page.is_in_view(page.word("text", "inspected"))


def test_in_print_nothing_is_scrolled_out_of_sight(browser, show, story):
    page = show(story)
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    assert page.texts("#search, #overview, #details") == []
    assert page.find("#timeline").value_of_css_property("overflow-y") == "visible"
    assert page.find("#timeline").rect["y"] < page.find("#text").rect["y"]


def test_the_page_starts_with_its_doctype(story):
    assert temporal.to_html(story).startswith("<!DOCTYPE html>\n")


def test_markup_in_a_text_a_name_or_an_id_stays_text(browser, show):
    word = "</script><img src=x>"
    odd = dated(f"It {word} in 1950.", event(word, "1950", "stated", "1950"), time("1950", "1950"))
    page = show(temporal.merge([odd, temporal.annotate(HOSTILE, name=word)], all_events=True))
    page.word("text", "1950").click()
    assert page.texts("#reasons a")[-1] == word
    assert '<script>alert("x")</script>' in page.texts(".prose")[1]
    assert len(browser.find_elements("css selector", "script, img")) == 2
