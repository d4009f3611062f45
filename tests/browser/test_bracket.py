from playwright.sync_api import expect

from brackets.models import Bracket
from tests.browser.test_saving import refused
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
            phone.tap(f"Match {number} ·", "link")
            page.locator(".tap").nth(slot).tap()
            expect(page.locator(f"#match-{number}.reported")).to_be_attached()

    play(range(1, 8))
    phone.tap("Match 1: P1 beat P8", "link")
    page.fill("[name=score]", "1-2")
    phone.finish("P8")
    phone.sees("This clears 2 results")
    phone.tap("Correct it")
    phone.sees("P8 beat P1 2-1", "#said")
    assert sorted(bracket.tournament().reports) == [1, 2, 3, 4, 6]
    phone.take_a_persons_time()  # Match 5 comes up where "Correct it" was.
    play([5, *range(7, 14)])
    play([14], slot=1)
    phone.sees("Grand final reset", ".open-matches")
    play([15])
    phone.sees(bracket.tournament().match(14).winner.name, ".champion")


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


def test_a_double_tap_makes_one_bracket(phone):
    page = phone.page
    page.goto("/organize/new-bracket/")
    page.fill("[name=name]", "Cup")
    page.fill("[name=entrants]", "Ada\nBram")
    phone.tap("Preview")
    phone.sees("2 seeds")
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request))
    with page.expect_navigation():
        page.get_by_role("button", name="Make the bracket").dblclick()
    expect(page.locator(".open-matches .who")).to_have_text(["Ada", "Bram"])
    # The page may drop a second tap that comes at once. One that comes later reaches the server.
    late = page.request.fetch(sent[0])
    assert late.headers["hx-redirect"] == "/organize/brackets/cup/"
    assert Bracket.objects.count() == 1


def test_replacing_someone_elses_result(phone):
    bracket = BracketFactory(slug="cup", entrants=4)
    phone.page.goto("/organize/brackets/cup/matches/1/")
    win(bracket, 1, "P1")
    with refused(phone):
        phone.finish("P4")
    phone.sees("It now reads “P1 beat P4”")
    phone.send("Replace theirs")
    assert bracket.tournament().match(1).summary == "P4 beat P1"
