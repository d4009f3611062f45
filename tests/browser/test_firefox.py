"""The result journey in a second engine. Playwright cannot drive Firefox ESR; Marionette can."""

import pytest
from marionette_driver import By, Wait
from marionette_driver.errors import NoSuchElementException, StaleElementException
from marionette_driver.marionette import Marionette

from league.models import Table
from tests import needs
from tests.browser.conftest import wait_for_the_last_request
from tests.factories import OrganizerFactory, TableFactory

RANKS = "return [...document.querySelectorAll('#preview .rank')].map((rank) => rank.innerText)"
DRAFTS = "return Object.keys(window.localStorage).filter((key) => key.startsWith('draft'))"


@pytest.fixture
def firefox(live_server, transactional_db, tmp_path):
    browser = Marionette(
        bin=needs.program("firefox-esr", "firefox"),
        port=0,
        headless=True,
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "firefox.log"),
    )
    try:
        browser.start_session()
        yield browser
    finally:
        browser.cleanup()
        wait_for_the_last_request()


def until(browser, condition):
    not_yet = (NoSuchElementException, StaleElementException)
    return Wait(browser, timeout=20, ignored_exceptions=not_yet).until(lambda _: condition())


def shown(browser, xpath):
    def first_visible():
        found = browser.find_elements(By.XPATH, xpath)
        return next((element for element in found if element.is_displayed()), None)

    return until(browser, first_visible)


def press(browser, words):
    button = shown(browser, f"//button[contains(., '{words}') or contains(@aria-label, '{words}')]")
    browser.execute_script(
        "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", [button]
    )
    button.click()


def test_a_result_is_tapped_kept_over_a_reload_and_saved(firefox, live_server, season):
    organizer = OrganizerFactory()
    organizer.set_password("four of a kind")
    organizer.save()
    seats = dict.fromkeys(["Ada", "Bram", "Cleo", "Dario"])
    table = TableFactory(season=season, status="open", places=seats)

    firefox.navigate(f"{live_server.url}/organize/seasons/spring/tables/{table.pk}/")
    firefox.find_element(By.NAME, "username").send_keys(organizer.username)
    firefox.find_element(By.NAME, "password").send_keys("four of a kind")
    press(firefox, "Sign in")

    until(firefox, lambda: firefox.find_element(By.CSS_SELECTOR, ".tap[aria-pressed]"))
    press(firefox, "Cleo")
    press(firefox, "Ada")
    assert firefox.execute_script(DRAFTS)
    firefox.refresh()
    shown(firefox, "//*[contains(text(), 'These are your earlier taps.')]")
    press(firefox, "Dario")
    press(firefox, "Tie Dario")
    until(firefox, lambda: firefox.execute_script(RANKS) == ["1", "2", "2", "4"])
    press(firefox, "Save")
    shown(firefox, "//*[contains(text(), '1. Cleo, 2. Ada, 2. Dario, 4. Bram')]")

    saved = {seat.player.name: seat.finish for seat in Table.objects.get().seats}
    assert saved == {"Cleo": 1, "Ada": 2, "Dario": 2, "Bram": 4}
    assert firefox.execute_script(DRAFTS) == []
