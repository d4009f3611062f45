from playwright.sync_api import expect

from brackets.models import Bracket
from tests.factories import BracketFactory
from tests.helpers import win


def test_eight_entrants_through_a_correction_and_a_reset(phone):
    page = phone.page
    page.goto("/organize/new-bracket/")
    page.fill("[name=name]", "Cup")
    page.fill("[name=entrants]", "\n".join(f"P{seed}" for seed in range(1, 9)))
    phone.tap("Preview")
    phone.send("Make the bracket")
    bracket = Bracket.objects.get()

    def play(numbers, slot=0):
        for number in numbers:
            phone.follow(f"Match {number} ·")
            with page.expect_navigation():
                page.locator(".tap").nth(slot).tap()

    play(range(1, 8))
    phone.follow("Match 1: P1 beat P8")
    page.fill("[name=score]", "1-2")
    phone.finish("P8")
    phone.sees("This clears 2 results")
    phone.send("Correct it")
    assert sorted(bracket.draw().reports) == [1, 2, 3, 4, 6]
    play([5, *range(7, 14)])
    play([14], slot=1)
    phone.sees("Grand final reset", ".open-matches")
    play([15])
    phone.sees(bracket.draw().match(14).winner.name, ".champion")


def test_a_refresh_keeps_the_scroll_and_the_followed_player(spectator):
    bracket, page = BracketFactory(slug="cup", entrants=128), spectator.page
    page.clock.install()
    page.goto("/brackets/cup/")
    page.get_by_label("Follow a player").focus()
    page.keyboard.type("P128")
    spectator.sees("P128 plays P1 now, in match 1.", "#whereabouts")
    page.locator("#match-2 .slot").first.tap()
    spectator.sees("P64 plays P65 now", "#whereabouts")
    page.evaluate("document.getElementById('canvas-1').scrollLeft = 300; scrollTo(0, 900)")
    win(bracket, 2, "P64")
    spectator.poll()
    spectator.sees("P64 plays the winner of 1 next", "#whereabouts")
    expect(page.locator(".slot.lit")).to_have_count(2)
    assert page.evaluate("[document.getElementById('canvas-1').scrollLeft, scrollY]") == [300, 900]
