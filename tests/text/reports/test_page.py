"""The HTML page, in headless Chromium."""

import itertools
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import Keys

import temporal
from tests.text.samples import HOSTILE, STORY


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
        "disable-component-update disable-sync no-first-run "
        "window-size=1280,900"
    )
    for flag in flags.split():
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as root, Chromium needs this to start
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as session:
        yield session


@pytest.fixture
def show(browser, tmp_path):
    def show(text):
        timeline = temporal.annotate(text, "2013-03-22", reasons=True)
        (tmp_path / "page.html").write_text(temporal.to_html(timeline), encoding="utf-8")
        browser.get((tmp_path / "page.html").as_uri())
        return timeline

    yield show
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


def texts(browser, selector):
    return [element.text for element in browser.find_elements("css selector", selector)]


def test_choosing_an_event_shows_its_links_and_why(browser, show):
    timeline = show(STORY)
    assert len(browser.find_elements("css selector", "svg path")) == len(timeline.reduced)
    browser.find_element("xpath", "//*[@id='text']//button[.='struck']").click()
    assert texts(browser, "#details h2") == ["struck"]
    assert texts(browser, "#timeline [aria-pressed=true] b") == ["struck"]
    assert any(
        summary.startswith("is within November 14, 2012") for summary in texts(browser, "summary")
    )
    assert any("=> rel(" in reason for reason in texts(browser, "details[open] p"))


def test_it_works_by_keyboard_alone(browser, show):
    timeline = show(STORY)
    webdriver.ActionChains(browser).send_keys(Keys.TAB, Keys.ARROW_RIGHT).perform()
    second = sorted(timeline.document.marked, key=lambda mention: mention.start)[1]
    assert texts(browser, "#details h2") == [timeline.document.words(second.id)]
    webdriver.ActionChains(browser).send_keys(Keys.TAB, Keys.ENTER).perform()
    assert texts(browser, "#details h2") == [timeline.document.words(timeline.order[0].id)]
    webdriver.ActionChains(browser).send_keys(Keys.ESCAPE).perform()
    assert texts(browser, "[aria-pressed=true]") == []


def test_a_script_in_the_story_stays_text(browser, show):
    show(HOSTILE)
    assert '<script>alert("x")</script>' in texts(browser, ".prose")[0]
    assert len(browser.find_elements("css selector", "script")) == 2


def test_two_hundred_events_neither_overlap_nor_overflow(browser, show):
    assert len(show("\n".join([STORY] * 13)).events) >= 200
    boxes = browser.execute_script(
        "return [...document.querySelectorAll('#timeline li')].map(e => e.getBoundingClientRect())"
    )
    assert all(above["bottom"] <= below["top"] + 0.5 for above, below in itertools.pairwise(boxes))
    assert browser.execute_script(
        "const e = document.getElementById('timeline'); return e.scrollWidth <= e.clientWidth"
    )
