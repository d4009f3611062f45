import threading
import time

import pytest

from tests import needs
from tests.browser.phone import Phone
from tests.conftest import signed_in
from tests.factories import OrganizerFactory


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    return browser_type_launch_args | {
        "executable_path": needs.program("chromium", "chromium-browser", "google-chrome"),
        "args": ["--disable-background-networking", "--disable-component-update"],
    }


def wait_for_the_last_request():
    """One that outlives its phone would deadlock with the emptying of PostgreSQL's tables."""
    deadline = time.monotonic() + 20
    while any("process_request_thread" in thread.name for thread in threading.enumerate()):
        assert time.monotonic() < deadline, "The live server is still answering a request."
        time.sleep(0.01)


@pytest.fixture
def new_phone(browser_type_launch_args, request):
    """Opens phones on a server. Whatever goes wrong in one of them fails the test."""
    browser, phones = request.getfixturevalue("browser"), []

    def new(url, **options):
        phones.append(Phone(browser, url, **options))
        return phones[-1]

    yield new
    for phone in phones:
        phone.page.context.close()
    wait_for_the_last_request()
    assert [fault for phone in phones for fault in phone.faults] == []


@pytest.fixture
def spectator(live_server, new_phone):
    return new_phone(live_server.url)


@pytest.fixture
def phone(live_server, new_phone):
    """An organizer's."""
    opened, cookie = new_phone(live_server.url), signed_in(OrganizerFactory()).cookies["sessionid"]
    session = {"name": cookie.key, "value": cookie.value, "url": live_server.url}
    opened.page.context.add_cookies([session])
    return opened
