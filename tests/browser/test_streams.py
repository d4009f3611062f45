"""Pages on a real server, which has streams. Their polls are off unless a test is of those."""

import re
import resource
from contextlib import ExitStack, closing
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.processes.conftest import migrated_sqlite as migrated_sqlite
from tests.processes.conftest import on_sqlite as on_sqlite
from tests.processes.test_streams import BOARD, NIGHT, SET_UP, SPRING

NO_POLLS = """document.addEventListener("htmx:beforeRequest", (event) => {
    const { elt, triggeringEvent } = event.detail.requestConfig;
    if (elt.matches("[data-live]") && !triggeringEvent) event.preventDefault();
});"""
NOTE_STREAMS = """self.streams = [];
self.EventSource = class extends EventSource {
    constructor(url) { super(url); streams.push(this); }
};"""
IS_LISTENING = "streams.some((stream) => stream.readyState === EventSource.OPEN)"
SET_HIDDEN = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


class Night:
    def __init__(self, league, new_phone, polls=False, **options):
        self.league, secret = league, league.shell(SET_UP).split()[0]
        self.server = league.serve("--workers", 1, **options)
        url = f"http://127.0.0.1:{self.server.port}"
        self.phone = new_phone(url, bypass_csp=True)
        self.context, self.page = self.phone.page.context, self.phone.page
        self.context.add_init_script(NOTE_STREAMS + ("" if polls else NO_POLLS))
        self.organizer = self.server.organizer()
        self.sign_in = partial(self._add, url, self.organizer.cookies)
        self._add(url, {"phone": secret})

    def _add(self, url, cookies):
        self.context.add_cookies([{"name": k, "value": v, "url": url} for k, v in cookies.items()])

    def open(self, path, page=None):
        (page := page or self.page).goto(path)
        page.wait_for_function(IS_LISTENING)
        return page

    def check_in(self, name):
        assert self.organizer.ask(f"{NIGHT}check-in/", {"name": name}).status == 302

    def write(self, script):
        self.league.shell(SPRING + script)

    def forgive_lost_requests(self):
        lost = ("net::ERR_", "htmx:sendError", "htmx:afterRequest")
        self.phone.faults[:] = [f for f in self.phone.faults if not any(w in f for w in lost)]


@pytest.fixture
def start(on_sqlite, new_phone):
    nights = []
    yield lambda **options: nights.append(Night(on_sqlite, new_phone, **options)) or nights[-1]
    nights[0].page.close()  # Before its server is killed.


def test_every_kind_of_page_follows_its_stream(start):
    night = start()
    for name, path in [("Yan", BOARD), ("Zoe", f"{BOARD}embed/")]:
        night.open(path)
        night.check_in(name)
        night.phone.sees(name)
    night.open("/play/")
    night.write("open_table(spring, ['Ada', 'Bram', 'Cleo', 'Dario'])")
    night.phone.sees("Seat 1")
    night.write("phones.release(player('Ada'), by='A test')")
    night.phone.sees("has released your name")

    night.sign_in()
    night.check_in("Third"), night.check_in("Fourth")
    seating = f"{NIGHT}seating/"
    pages = {"Imogen": f"{NIGHT}check-in/", "Kwame": seating, "Lucia": seating, "Otto": NIGHT}
    for name, path in pages.items():
        if night.page.url.endswith(path):  # Its address changed with the last deal.
            night.page.wait_for_function(IS_LISTENING)
        else:
            night.open(path)
        night.check_in(name)
        night.phone.sees(name)


def test_a_search_is_followed_in_place_of_the_whole_leaderboard(start):
    night = start()
    page = night.open(BOARD)
    page.fill("[name=q]", "zo")
    night.phone.sees("Nobody on this leaderboard")
    night.check_in("Zoe")
    night.phone.sees("Zoe")
    [followed] = page.evaluate("streams.filter((one) => one.readyState < 2).map((one) => one.url)")
    assert "q=zo" in followed


def test_while_it_has_a_stream_and_no_news_a_page_asks_for_nothing(start):
    night, asked = start(polls=True), []
    with night.page.expect_response(lambda answer: answer.status == 304):
        night.open(BOARD)
    night.page.on("request", asked.append)
    for _ in range(3):
        night.page.evaluate("new Promise((done) => document.addEventListener('heartbeat', done))")
    assert asked == []


def test_ten_tabs_all_work(start):
    night = start(polls=True)
    tabs = [night.open(BOARD, night.context.new_page()) for _ in range(5)]
    tabs += [night.open("/play/", night.context.new_page()) for _ in range(5)]
    night.write("open_table(spring, ['Ada', 'Bram', 'Cleo', 'Zoe'])")
    for tab in tabs:
        expect(tab.locator("[data-live]")).to_contain_text("Zoe")
    assert [tab.evaluate(IS_LISTENING) for tab in tabs] == [False] * 7 + [True] * 3
    for tab in tabs[1:]:
        tab.close()
    tabs[0].wait_for_function(IS_LISTENING)


def test_a_hidden_tab_gives_up_its_stream_and_catches_up_as_it_wakes(start):
    night = start()
    page = night.open(BOARD)
    page.evaluate(SET_HIDDEN, True)
    assert not page.evaluate(IS_LISTENING)
    night.check_in("Zoe")
    page.evaluate(SET_HIDDEN, False)
    night.phone.sees("Zoe")

    night.open("/play/").evaluate(SET_HIDDEN, True)  # In a pocket, it must still ring.
    night.write("open_table(spring, ['Ada', 'Bram', 'Cleo', 'Zoe'])")
    expect(page).to_have_title(re.compile("▶"))


def test_a_page_catches_up_after_another_network_and_after_a_restart(start):
    night = start(polls=True)
    page = night.open(BOARD)
    with night.phone.offline():
        night.check_in("Yan")
    night.phone.sees("Yan")

    night.server.kill()
    night.phone.sees("Out of date", "#trouble")
    night.write("open_table(spring, ['Ada', 'Bram', 'Cleo', 'Zoe'])")
    night.server.start()
    night.phone.sees("Zoe")
    expect(page.locator("#trouble")).to_be_empty()
    page.wait_for_function(IS_LISTENING)
    night.forgive_lost_requests()


def test_a_stream_that_falls_silent_is_replaced(start):
    night = start(polls=True)
    night.page.clock.install()
    with night.page.expect_response(lambda answer: answer.status == 304):
        page = night.open(BOARD)
    page.evaluate("streams[0].close()")  # As when a network drops it without a word.
    night.check_in("Zoe")
    page.clock.run_for(20_000)
    night.phone.sees("Zoe")
    page.wait_for_function(IS_LISTENING)


def test_past_the_servers_limit_a_page_polls(start):
    limit = partial(resource.setrlimit, resource.RLIMIT_NOFILE, (140, 140))
    night = start(polls=True, preexec_fn=limit)
    with ExitStack() as stack:
        for _ in range(10):
            assert stack.enter_context(closing(night.server.visitor().listen(BOARD))).next()
        with night.page.expect_response(lambda answer: answer.status == 204):
            night.page.goto(BOARD)
        night.check_in("Zoe")
        night.phone.sees("Zoe")
        assert not night.page.evaluate(IS_LISTENING)


def test_news_keeps_a_choice_and_waits_for_an_open_list_and_then_comes_by_itself(start):
    night = start()
    night.write(
        "from league.actions import nights\n"
        "for name in 'ABCDEFGH': nights.check_in(spring, player(name), 'here', by='A test')\n"
        "seats = [[player(name).pk for name in table] for table in ('ABCD', 'EFGH')]\n"
        "nights.open_round(spring, seats, by='A test')"
    )
    night.sign_in()
    page = night.open(NIGHT)
    page.get_by_text("Swap two players").tap()
    chosen = page.locator("[name=one]").select_option(label="B")
    night.check_in("Yan")
    night.phone.sees("Yan", "#tonight")
    page.locator("[name=other]").press("Space")
    night.check_in("Zoe")
    night.phone.sees("There is news", "#trouble")
    expect(page.locator("#tonight")).not_to_contain_text("Zoe")
    page.locator("h1").click()
    night.phone.sees("Zoe", "#tonight")
    expect(page.locator("[name=one]")).to_have_value(chosen[0])
