from itertools import combinations
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from brackets.actions import calls
from brackets.actions.results import set_withdrawn
from brackets.actions.stages import pair_round, start_elimination
from brackets.engine import layout, sheets
from brackets.engine.structure import Format, build
from tests.factories import BracketFactory
from tests.helpers import HTMX, win, words

pytestmark = pytest.mark.django_db
POOLS = {"opens_with": "round_robin", "pools": 2, "advance": 2}
SWISS = {"opens_with": "swiss", "swiss_rounds": 1, "advance": 4}


def play_out(bracket):
    for pairing in bracket.tournament().open:
        win(bracket, pairing.number, min(pairing.players, key=lambda entrant: entrant.seed).name)


@pytest.mark.parametrize("stage", [POOLS, SWISS])
def test_every_page_shows_every_stage(organizer, stage):
    cup = BracketFactory(slug="cup", entrants=7, **stage)
    pages = [f"/brackets/cup/{page}" for page in ("", "embed/", "list/", "screen/", "bracket.svg")]

    def all_open():
        return all(organizer.get(page).status_code == 200 for page in pages)

    assert all_open()
    assert (
        'href="/organize/brackets/cup/matches/1/"' in organizer.get("/organize/brackets/cup/").text
    )
    assert "/matches/1/" not in organizer.get("/brackets/cup/").text
    play_out(cup)
    assert all_open()
    start_elimination(cup, by="A test")
    assert all_open()


def texts(page, selector):
    found = BeautifulSoup(page.text, "html.parser").select(selector)
    return [element.get_text(" ", strip=True) for element in found]


def test_a_pool_shows_its_results_its_cut_and_the_tiebreak_that_decided(client):
    cup = BracketFactory(slug="cup", entrants=3, opens_with="round_robin", advance=2)
    wins = {("P1", "P2"): "5-0", ("P2", "P3"): "1-0", ("P3", "P1"): "2-1"}
    for pairing in cup.tournament().matches:
        pair = tuple(pairing.labels)
        if pair in wins:
            win(cup, pairing.number, pair[0], wins[pair])
        else:
            win(cup, pairing.number, pair[1], wins[pair[::-1]][::-1])
    page = client.get("/brackets/cup/")
    assert texts(page, ".cross-table tbody tr") == ["1 P1 5–0 1–2", "2 P2 0–5 1–0", "3 P3 2–1 0–1"]
    reasons = [
        "Ahead of P3 on score difference, +4 to 0",
        "Ahead of P2 on score difference, 0 to −4",
    ]
    assert texts(page, ".pool-standings small") == reasons
    assert texts(page, ".above-cut")[0].startswith("2 P3")
    picture = ElementTree.fromstring(client.get("/brackets/cup/bracket.svg").content)
    assert set(reasons) <= set(picture.itertext())


def test_a_swiss_round_shows_its_bye(client):
    BracketFactory(slug="cup", entrants=5, **SWISS)
    assert 'data-next="P5 has a bye in this round."' in client.get("/brackets/cup/").text
    for page in ("", "list/"):
        assert "P5 has a bye, which counts as a win" in words(client.get(f"/brackets/cup/{page}"))


def test_a_followed_player_is_told_their_station_or_place_in_the_queue(client):
    calls.name_stations(BracketFactory(slug="cup", entrants=4), "1", by="A test")
    page = client.get("/brackets/cup/")
    assert texts(page, "option[data-station='Station 1']") == ["P1", "P4"]
    assert 'data-next="P2 plays P3 in match 2, 1st in the queue."' in page.text
    assert texts(client.get("/brackets/cup/list/", headers=HTMX), ".is-live") == ["Station 1"]


@pytest.mark.parametrize(
    ("score", "shown"),
    [("9500-12000", ["9500", "12000"]), ("1-123456789", ["1", "12345…"])],
)
def test_a_score_is_whole_or_marked_as_cut(client, score, shown):
    win(BracketFactory(slug="cup", entrants=2, single=True), 1, "P2", score)
    assert texts(client.get("/brackets/cup/"), ".canvas .score") == shown


@pytest.mark.parametrize("format", [Format(), Format(single=True, third_place=True)])
def test_each_match_has_a_place_of_its_own_on_one_sheet(format):
    for size in [*range(4, 36), 63, 114, 257]:
        matches, printed = build(size, format), []
        for sheet in sheets.sheets(matches):
            corners = [(x, top + y) for top, panel in sheet for x, y in panel.positions.values()]
            assert max(x for x, y in corners) + layout.WIDTH <= sheets.WIDTH
            assert max(y for x, y in corners) + sheets.ROW <= sheets.HEIGHT
            for (x, y), (other_x, other_y) in combinations(corners, 2):
                assert x != other_x or abs(y - other_y) >= sheets.ROW
            printed += [match.number for top, panel in sheet for match in panel.positions]
        assert sorted(printed) == [match.number for match in matches]


def test_a_large_bracket_is_laid_out_for_printing_when_asked(client):
    BracketFactory(slug="cup", entrants=130)
    page = client.get("/brackets/cup/").text
    assert 'href="/brackets/cup/?print"' in page
    assert "Sheet 1 of" not in page
    assert "Sheet 1 of" in client.get("/brackets/cup/?print").text


@pytest.mark.parametrize(
    ("entrants", "score", "cell"),
    [
        (4, "101-99", "101–99"),
        (4, "120000-95000", "120000\n95000"),
        (4, "123456789-1", "12345…\n1"),
        (32, "21-19", "21\n19"),
        (32, "1200-950", "W"),
    ],
)
def test_a_cross_table_shows_as_much_of_a_score_as_it_has_room_for(client, entrants, score, cell):
    win(BracketFactory(slug="cup", entrants=entrants, opens_with="round_robin"), 1, "P1", score)
    shown = BeautifulSoup(client.get("/brackets/cup/").text, "html.parser").select_one("#match-1")
    assert (shown.text, shown["title"].split()[-1]) == (cell, score)


def test_an_elimination_shows_its_own_seeds(organizer):
    bracket = BracketFactory(slug="cup", entrants=4, opens_with="round_robin", advance=2)
    for pairing in bracket.tournament().open:
        win(bracket, pairing.number, max(pairing.labels))
    start_elimination(bracket, by="A test")
    for page in ("/brackets/cup/", "/brackets/cup/bracket.svg", "/organize/brackets/cup/"):
        match = BeautifulSoup(organizer.get(page).text, "html.parser").select_one("#match-7")
        assert list(match.stripped_strings) == ["7", "1", "P4", "2", "P3"]
    assert "Seed 1 P4" in words(organizer.get("/organize/brackets/cup/matches/7/"))
    assert "Seed 4 P4" in words(organizer.get("/organize/brackets/cup/matches/1/"))


def test_the_byes_of_the_last_one_left_are_shown_and_taken_back(client):
    bracket = BracketFactory(slug="cup", entrants=4, opens_with="swiss", swiss_rounds=3)
    for entrant in bracket.entrants.filter(seed__lt=4):
        set_withdrawn(bracket, entrant.pk, True, by="A test")
    for page in ("/brackets/cup/", "/brackets/cup/list/"):
        assert "Swiss round 3 P4 has a bye" in words(client.get(page))
    assert bracket.tournament().champion.name == "P4"
    set_withdrawn(bracket, entrant.pk, False, by="A test")
    assert pair_round(bracket, by="A test").match(3).labels == ["P3", "P4"]


def test_a_stored_swiss_that_ended_without_such_byes_stays_as_it_ended():
    bracket = BracketFactory(entrants=4, opens_with="swiss", swiss_rounds=3)
    win(bracket, 1, "P1", "2-0")
    win(bracket, 2, "P2", "2-1")
    bracket.entrants.filter(seed__lt=4).update(withdrawn=True)
    assert (bracket.tournament().is_over, bracket.tournament().champion.name) == (True, "P1")
