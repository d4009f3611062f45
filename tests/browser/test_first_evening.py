"""From `open` to the first leaderboard of 16 friends, in at most 25 taps.

A tap is every touch of the screen: on a button, a link or a name, and on a field to type in it.
Typing and scrolling are not taps. No key is used to move on or to send, so text goes only where
a tap or the page itself has put the cursor. The friends play one round, by the default rules,
and leave the season's name as it is suggested.
"""

from playwright.sync_api import expect

from tests.factories import PASSWORD
from tests.processes.harness import League

FRIENDS = "Ada Bram Cleo Dario Elif Finn Greta Hugo Inês Jonas Kaia Léon Mira Nils Oona Pavel"
MOST_TAPS = 25


def report_a_table(phone):
    """Gives its winner. The last place needs no tap."""
    card = phone.page.locator(".table-card", has_text="tap the winner").first
    winner, *others = card.locator(".chip").all_inner_texts()[::-1]
    phone.follow(winner)
    phone.finish(*others[:-1])
    phone.sees("What will move")
    assert "qualify" not in phone.page.locator("#preview").inner_text()
    phone.send("Save")
    return winner


def test_sixteen_friends_reach_their_first_leaderboard(new_phone, tmp_path):
    with League(tmp_path / "data") as league:
        server = league.open("--no-browser")
        phone = new_phone(f"http://127.0.0.1:{server.port}")
        page = phone.page
        page.goto(server.first_run_link)

        phone.type("username", "olive")
        phone.type("password1", PASSWORD)
        phone.type("password2", PASSWORD)
        phone.send("Make my account")

        phone.sees("Start a season", "[aria-current=step]")
        phone.follow("Start a season")
        phone.type("others", FRIENDS.replace(" ", "\n"))
        phone.send("Start the season")

        phone.send("Everyone is here")
        phone.follow("Seat them")
        phone.send("Seat them")
        winners = [report_a_table(phone) for _ in range(page.locator(".table-card").count())]
        phone.follow("Leaderboard")

        assert phone.taps <= MOST_TAPS
        assert sorted(page.locator(".who a").all_inner_texts()) == FRIENDS.split()
        expect(page.locator(".standings .idle, .standings .cut")).to_have_count(0)
        won = page.locator(".who", has=page.locator(".won")).locator("a")
        assert sorted(won.all_inner_texts()) == sorted(winners)
        page.close()
