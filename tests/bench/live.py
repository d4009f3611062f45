"""From a saved result until Chromium shows it, beside the last release.

That one polls, so its results are saved at moments spread evenly between two polls.
"""

import statistics
import time

from playwright.sync_api import sync_playwright

from tests import needs
from tests.bench import releases
from tests.bench.crowd import EVERY
from tests.bench.measure import HISTORY, compare
from tests.bench.players import LAST_RELEASES_POLL, let_in, open_the_night
from tests.bench.room import API, BOARD, SEATS, Room
from tests.processes.harness import Visitor

RESULTS, PLAYERS = 5, 100
# The first frame after the page's words have changed.
WHEN_SHOWN = """() => {
    const words = () => document.querySelector("[data-live]").textContent, before = words();
    document.addEventListener("htmx:afterSwap", () => {
        const note = () => (self.at ??= Date.now());
        if (words() !== before) requestAnimationFrame(() => setTimeout(note));
    });
}"""
# Its polls are timed from then.
SECONDS_OPEN = "(Date.now() - performance.timing.domContentLoadedEventStart) / 1000"


class Night:
    def __init__(self, league, browser, *rules):
        league.run("import_results", HISTORY, "--season", "club", *rules)
        league.run("create_bracket", "cup", "--season", "club", "--top", 64)
        self.server, self.browser = league.serve(), browser
        self.room = Room(self.server, self.server.organizer().cookies)
        standings = self.room.keeper.ask(f"{API}standings?limit={PLAYERS}").json()["items"]
        ids = [line["player_id"] for line in standings]
        code = releases.call(league, open_the_night)
        secrets = releases.call(league, let_in, code, [line["player"] for line in standings])
        self.secrets, tables = dict(zip(ids, secrets, strict=True)), PLAYERS // SEATS
        # So each table has a player from the leaderboard's first page.
        self.room.seater([pk for first in range(tables) for pk in ids[first::tables]])()

    def at_a_table(self):
        table = self.room.open_tables()[0]
        return {"phone": self.secrets[table["results"][0]["player_id"]]}, *self.room.filled_in(
            table
        )

    def in_a_match(self):
        keeper = self.room.keeper
        match = keeper.ask("/api/v1/brackets/cup/matches?state=open").json()["items"][0]
        path = f"/organize/brackets/cup/matches/{match['number']}/"
        form = {"winner": match["entrant_ids"][0], "version": keeper.ask(path).field("version")}
        return keeper.cookies, path, form

    def seconds_until_shown(self, address, result, wait):
        cookies, path, form = result(self)
        url = f"http://127.0.0.1:{self.server.port}"
        with self.browser.new_context(base_url=url) as context:
            context.add_cookies([{"name": k, "value": v, "url": url} for k, v in cookies.items()])
            page = context.new_page()
            page.goto(address)
            page.evaluate(WHEN_SHOWN)
            time.sleep(max(0, wait - page.evaluate(SECONDS_OPEN)))
            # A visitor of its own, or the desk would be sent the organizer's "Saved".
            assert Visitor(self.server.port, self.room.keeper.cookies).ask(path, form).status == 302
            saved_at = time.time()
            while not (shown_at := page.evaluate("self.at")):
                assert time.time() < saved_at + 30, f"{address} has not shown the result."
                time.sleep(0.25)
            return shown_at / 1000 - saved_at


PAGES = {
    "Leaderboard": (BOARD, Night.at_a_table, EVERY),
    "TV": (f"{BOARD}screen/", Night.at_a_table, EVERY),
    "Desk": ("/organize/brackets/cup/", Night.in_a_match, EVERY),
    "/play/": ("/play/", Night.at_a_table, LAST_RELEASES_POLL),
}


def run(folder):
    chromium = needs.program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright, releases.both(folder / "live") as leagues:
        browser = playwright.chromium.launch(executable_path=chromium)
        ours = Night(leagues[0], browser, "--rule", "rating=Club")
        theirs = Night(leagues[1], browser)
        for name, (address, result, every) in PAGES.items():
            turns = [
                (
                    ours.seconds_until_shown(address, result, wait=1.5),
                    theirs.seconds_until_shown(address, result, every * (turn + 0.5) / RESULTS),
                )
                for turn in range(RESULTS)
            ]
            medians = map(statistics.median, zip(*turns, strict=True))
            compare(f"{name}: times as fast as {releases.LAST}", *medians, at_least=10)
