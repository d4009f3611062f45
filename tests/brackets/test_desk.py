"""The desk's forms: reporting, moving a stage on, and a bracket's details."""

import pytest
from bs4 import BeautifulSoup

from brackets.actions import results
from brackets.actions.results import set_withdrawn
from brackets.actions.seeding import reseed
from brackets.actions.stages import start_elimination
from brackets.models import Bracket
from league.actions import nights
from league.models import Change, Player
from tests.factories import BracketFactory, TableFactory, day, player
from tests.forms import form_on, send
from tests.helpers import changes_nothing, queries, win, words

pytestmark = pytest.mark.django_db
AT = "/organize/brackets/cup/"
FIRST = f"{AT}matches/1/"
STAGE = f"{AT}stage/"


@pytest.fixture
def cup():
    return BracketFactory(slug="cup", entrants=["Blitz", "B", "C", "Crow"], single=True)


@pytest.fixture
def pool():
    return BracketFactory(slug="cup", entrants=3, opens_with="round_robin", advance=2)


@pytest.fixture
def swiss():
    return BracketFactory(slug="cup", entrants=5, opens_with="swiss", swiss_rounds=3)


def press(client, page, button, **entered):
    page = client.get(page) if isinstance(page, str) else page
    return send(client, form_on(page, button), **entered)


def play_all(bracket, **outcome):
    for pairing in bracket.tournament().open:
        better = min(pairing.players, key=lambda entrant: entrant.seed)
        results.report(bracket, pairing.number, better.id, by="A test", **outcome)


@pytest.mark.parametrize(
    ("best_of", "offered"), [(0, "Won"), (1, "1–0"), (3, "2–0 2–1"), (5, "3–0 3–1 3–2")]
)
def test_each_name_has_the_scores_of_the_best_of(scorekeeper, best_of, offered):
    BracketFactory(slug="cup", entrants=2, best_of=best_of)
    assert f"P1 {offered} P2 {offered}" in words(scorekeeper.get(AT))


def test_a_tapped_score_is_shown_and_then_saved(scorekeeper, cup):
    address = f"{FIRST}?result={cup.entrants.get(seed=4).pk}:1-2"
    assert f'href="{address}" aria-label="Crow won 2–1"' in scorekeeper.get(AT).text
    with changes_nothing():
        page = scorekeeper.get(address)
    assert "Crow beat Blitz 2-1" in words(page)
    press(scorekeeper, page, "Save")
    assert cup.tournament().match(1).summary == "Crow beat Blitz 2-1"


def test_a_tap_on_a_stale_desk_shows_the_result_that_is_there(scorekeeper, cup):
    win(cup, 1, "Blitz", "2-0")
    page = words(scorekeeper.get(f"{FIRST}?result={cup.entrants.get(seed=4).pk}:1-2"))
    assert "Blitz beat Crow 2-0." in page
    assert "Crow beat" not in page


@pytest.mark.parametrize("code", ["x", "9" * 40, "0:2-0", "draw:1-1", "²:2-0"])
def test_a_result_that_cannot_be_is_refused(scorekeeper, cup, code):
    with changes_nothing():
        page = scorekeeper.get(FIRST, {"result": code})
        assert press(scorekeeper, page, "2–0", result=code).status_code == 422


@pytest.mark.parametrize(
    ("answer", "saved"),
    [
        ("Crow beat", "Crow beat Blitz 2-1"),
        ("Blitz beat", "Blitz beat Crow 2-1"),
        ("As I typed it", "Crow beat Blitz 1-2"),
    ],
)
def test_a_score_that_disagrees_with_the_winner_gets_a_question(scorekeeper, cup, answer, saved):
    with changes_nothing():
        page = press(scorekeeper, FIRST, "Seed 4", score="2-1")
    assert f"Match 1: {saved}." in words(press(scorekeeper, page, answer))


def test_correcting_only_the_winner_asks_and_then_shows_the_new_result(scorekeeper, cup):
    for number, name in [(1, "Blitz"), (2, "B"), (3, "Blitz")]:
        win(cup, number, name, "2-1")
    with changes_nothing():
        page = press(scorekeeper, press(scorekeeper, FIRST, "Seed 4"), "Crow beat")
    assert "Crow beat Blitz 2-1 In place of: Blitz beat Crow 2-1." in words(page)
    press(scorekeeper, page, "Correct it")
    assert cup.tournament().match(1).summary == "Crow beat Blitz 2-1"


def test_no_post_saves_such_a_score_unasked(scorekeeper, cup):
    code = f"{cup.entrants.get(seed=4).pk}:2-1"
    with changes_nothing():
        assert "disagree" in words(press(scorekeeper, FIRST, "Seed 4", score="2-1", token=None))
        assert "disagree" in words(press(scorekeeper, f"{FIRST}?result={code}", "Save"))


def test_a_score_kept_as_typed_is_not_asked_about_twice(scorekeeper, cup):
    for number, name in [(1, "Blitz"), (2, "B"), (3, "Blitz")]:
        win(cup, number, name, "2-1")
    page = press(scorekeeper, press(scorekeeper, FIRST, "Seed 4"), "As I typed it")
    press(scorekeeper, page, "Correct it")
    assert cup.tournament().match(1).summary == "Crow beat Blitz 1-2"


@pytest.mark.parametrize(
    ("button", "score", "saved"),
    [("2–1", "", "2-1"), ("Seed 1", "3-1", "3-1"), ("Seed 1", "", "by forfeit")],
)
def test_a_tapped_or_typed_score_corrects_a_no_show(scorekeeper, cup, button, score, saved):
    win(cup, 1, "Blitz", forfeit=True)
    press(scorekeeper, FIRST, button, score=score)
    assert cup.tournament().match(1).summary == f"Blitz beat Crow {saved}"


def test_played_has_the_latest_first_even_after_a_late_entry(scorekeeper):
    def played():
        links = BeautifulSoup(scorekeeper.get(AT).text, "html.parser").select(".played a")
        return [link.text.split()[0] for link in links]

    bracket = BracketFactory(slug="cup", entrants=8, single=True)
    for number, name in [(4, "P3"), (2, "P4"), (3, "P2")]:
        win(bracket, number, name)
    assert played() == ["P2", "P4", "P3"]
    win(bracket, 4, "P3", "2-0")
    assert played() == ["P3", "P2", "P4"]
    reseed(bracket, [f"P{seed}" for seed in range(1, 10)], by="A test")
    assert played() == ["P3", "P2", "P4"]


def test_a_playoff_misses_only_those_who_came_and_left(organizer, season):
    TableFactory(season=season)
    for state in ("here", "away"):
        nights.check_in(season, player("Dario"), state, by="A test")
    Change.objects.update(made_at=day(0))  # That was another night.
    for name in ("Ada", "Bram"):
        nights.check_in(season, player(name), "here", by="A test")
    BracketFactory(slug="cup", entrants=["Ada", "Bram", "Cleo", "Dario"], season=season)
    assert "not checked in" not in words(organizer.get(AT))
    nights.check_in(season, player("Bram"), "away", by="A test")
    assert "Bram has left or is not checked in" in words(organizer.get(AT))


def test_the_desk_is_told_who_has_left(organizer, season):
    four = ["Ada", "Bram", "Cleo", "Dario"]
    for name in four:
        nights.check_in(season, player(name), "here", by="A test")
    bracket = BracketFactory(slug="cup", entrants=[*four, "Guest"], counts_in=season, single=True)
    win(bracket, 1, "Guest")
    assert "left" not in words(organizer.get(AT))
    for name in ("Bram", "Dario"):  # Dario is out, and free to go.
        nights.check_in(season, player(name), "away", by="A test")
    assert "Bram has left or is not checked in, and is still in" in words(organizer.get(AT))
    press(organizer, f"{AT}entrants/", "Withdraw Bram")
    desk = BeautifulSoup(organizer.get(AT).text, "html.parser").select_one("#desk-matches")
    assert "has left" not in desk.text
    assert "Bram has withdrawn." in desk.text


def test_a_draw_is_offered_in_a_pool_only(scorekeeper, pool):
    assert "disagree" in words(press(scorekeeper, FIRST, "A draw", score="2-1"))
    press(scorekeeper, FIRST, "A draw", score="1-1")
    assert pool.tournament().match(1).is_drawn
    BracketFactory(slug="plate")
    assert "A draw" not in words(scorekeeper.get("/organize/brackets/plate/matches/1/"))


def test_the_desks_queries_do_not_grow(organizer):
    def cost(size):
        bracket = BracketFactory(entrants=size)
        play_all(bracket)
        return queries(lambda: organizer.get(f"/organize/brackets/{bracket.slug}/"))

    assert cost(4) == cost(16)


def test_a_round_is_paired_once_it_is_complete_and_only_once(organizer, swiss):
    assert "2 matches have no result yet" in words(organizer.get(STAGE))
    assert "has a bye" in words(organizer.get(AT))
    play_all(swiss)
    other_tab = organizer.get(STAGE)
    assert "Round 2 is paired" in words(press(organizer, STAGE, "Pair round 2"))
    assert "came out the same" in words(press(organizer, f"{STAGE}?step=again", "Pair round 2"))
    play_all(swiss)
    with changes_nothing():
        assert "has paired round 2" in words(press(organizer, other_tab, "Pair round 2"))


def test_an_unavoidable_rematch_is_told(organizer):
    bracket = BracketFactory(slug="cup", entrants=4, opens_with="swiss", swiss_rounds=2)
    play_all(bracket)
    for entrant in bracket.entrants.filter(seed__in=[2, 4]):
        set_withdrawn(bracket, entrant.pk, True, by="A test")
    assert "P1 and P3 meet again in match 3" in words(press(organizer, STAGE, "Pair round 2"))


def test_the_organizer_chooses_among_those_level_at_the_cut(organizer, pool):
    for number in (1, 2, 3):
        results.report(pool, number, None, drawn=True, by="A test")
    chosen = [entrant.pk for entrant in pool.entrants.all()[1:]]
    with changes_nothing():
        assert "Choose who goes on" in words(press(organizer, STAGE, "Show", chosen=chosen[:1]))
        page = press(organizer, STAGE, "Show the seeds", chosen=chosen)
    assert "1 P2 1st 2 P3 1st" in words(page)
    press(organizer, page, "Start with")
    assert pool.tournament().went_on == chosen


def test_only_the_seeds_that_were_shown_are_started(organizer, pool):
    play_all(pool)
    page = organizer.get(STAGE)
    [top] = [p for p in pool.tournament().matches if set(p.labels) == {"P1", "P2"}]
    win(pool, top.number, "P2")
    with changes_nothing():
        page = press(organizer, page, "Start with")
    assert "not the seeds that were shown" in words(page)
    press(organizer, page, "Start with")
    assert pool.tournament().match(4).labels == ["P2", "P1"]


def test_a_late_correction_is_told_and_the_start_can_be_undone(organizer, pool):
    play_all(pool)
    start_elimination(pool, by="A test")
    win(pool, 4, "P1")
    [last] = [p for p in pool.tournament().opening_matches if set(p.labels) == {"P2", "P3"}]
    win(pool, last.number, "P3")
    assert "P3 would now be ahead" in words(organizer.get(AT))
    with changes_nothing():
        page = press(organizer, STAGE, "Undo the start")
    assert "Match 4: P1 beat P2" in words(page)
    press(organizer, page, "Undo it")
    assert not pool.tournament().went_on


def test_renaming_hiding_and_deleting(organizer, client, cup):
    press(organizer, f"{AT}settings/", "Save", name="Plate", best_of=5, is_public=None)
    assert Change.objects.first().words.after.startswith(
        "Plate (cup), single elimination, best of 5, private"
    )
    assert client.get("/brackets/cup/").status_code == 404
    with changes_nothing():
        assert press(organizer, f"{AT}settings/", "Save", name="\u200b").status_code == 422
    assert "Plate is deleted" in words(press(organizer, f"{AT}delete/", "Delete it"))
    assert not Bracket.objects.exists()


def rename(client, bracket, seed, name, **entered):
    address = f"{AT}entrants/{bracket.entrants.get(seed=seed).pk}/"
    return words(press(client, address, "Rename", name=name, **entered))


def test_a_renamed_guest_keeps_everything_and_may_become_a_player(organizer, cup):
    win(cup, 1, "Crow")
    set_withdrawn(cup, cup.entrants.get(seed=4).pk, True, by="A test")
    raven = player("Raven")
    with changes_nothing():
        assert "Blitz is already in this bracket" in rename(organizer, cup, 4, "blitz")
    assert "Crow is now Krow." in rename(organizer, cup, 4, "Krow")
    assert "Krow is now the league's player Raven" in rename(organizer, cup, 4, "raven")
    assert cup.entrants.get(player=raven).withdrawn
    assert cup.tournament().match(1).summary == "Raven beat Blitz"


def test_a_league_player_is_respelled_everywhere_or_replaced_here(organizer):
    ada, bram = player("ada"), player("Bram")
    cup = BracketFactory(slug="cup", entrants=["ada", "Guest"])
    rename(organizer, cup, 1, "Ada L")
    with changes_nothing():
        assert "Bram is another player" in rename(organizer, cup, 1, "Bram")
    rename(organizer, cup, 1, "Bram", reason="someone_else")
    assert cup.entrants.get(seed=1).player == bram
    assert Player.objects.get(pk=ada.pk).name == "Ada L"


def test_the_admin_cannot_change_a_stage(organizer, pool):
    address = f"/admin/brackets/bracket/{pool.pk}/change/"
    broken = {"opens_with": "swiss", "pools": 9, "advance": 7, "match_points": "x"}
    before = pool.opening
    press(organizer, address, "Save", name="Plate", **broken)
    pool.refresh_from_db()
    assert (pool.name, pool.best_of, pool.opening) == ("Plate", 3, before)


def test_the_admins_page_is_the_same_for_any_size(organizer):
    def saved(size):
        bracket = BracketFactory(entrants=size)
        page = organizer.get(f"/admin/brackets/bracket/{bracket.pk}/change/")
        assert f"/organize/brackets/{bracket.slug}/entrants/" in page.text
        press(organizer, page, "Save", name=f"Of {size}")
        return page.text.count("<")

    assert saved(2) == saved(1024)
    assert Bracket.objects.filter(name="Of 1024").exists()
