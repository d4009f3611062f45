"""Large brackets: a result and the desk do only the work that they need."""

import pytest
from bs4 import BeautifulSoup
from django.db.models.sql.compiler import SQLCompiler

from brackets.actions import results
from brackets.actions.calls import name_stations
from brackets.engine.play import Tournament
from brackets.engine.stages import StagedTournament
from tests.factories import BracketFactory
from tests.helpers import HTMX, win, words

pytestmark = pytest.mark.django_db
AT = "/organize/brackets/cup/"
SWISS = {"opens_with": "swiss", "swiss_rounds": 3}
POOLS = {"opens_with": "round_robin", "pools": 2}


@pytest.fixture
def pools():
    return BracketFactory(slug="cup", entrants=["Zoë", *(f"P{n}" for n in range(2, 65))], **POOLS)


def calls_of(monkeypatch, owner, name):
    made, method = [], getattr(owner, name)

    def counted(self, *args, **options):
        made.append(self)
        return method(self, *args, **options)

    monkeypatch.setattr(owner, name, counted)
    return made


def shown(page, selector):
    return BeautifulSoup(page.text, "html.parser").select(selector)


@pytest.mark.parametrize("stations", ["", "2"])
def test_a_first_result_builds_no_query_that_reads(monkeypatch, stations):
    bracket = BracketFactory(entrants=21)
    name_stations(bracket, stations, by="A test")
    first, second, *_rest = bracket.tournament().open
    results.report(bracket, first.number, first.players[0].id, by="A test")
    built = calls_of(monkeypatch, SQLCompiler, "as_sql")
    results.report(bracket, second.number, second.players[0].id, by="A test")
    assert built == []


@pytest.mark.parametrize("stage", [{}, SWISS, POOLS])
def test_a_first_result_and_its_form_do_not_play_the_bracket(monkeypatch, scorekeeper, stage):
    bracket = BracketFactory(slug="cup", entrants=21, **stage)
    winner = bracket.tournament().match(2).players[0]
    played = [calls_of(monkeypatch, kind, "__init__") for kind in (Tournament, StagedTournament)]
    assert winner.name in words(scorekeeper.get(f"{AT}matches/2/"))
    results.report(bracket, 2, winner.id, by="A test")
    assert played == [[], []]
    assert bracket.tournament().match(2).winner == winner


def test_the_desk_does_not_grow_with_the_matches_of_pools(organizer, pools):
    page = organizer.get(AT, headers=HTMX)
    assert len(shown(page, ".open-matches > li")) == 32
    assert "These are the first 32 of 992." in words(page)
    assert len(shown(page, ".pool-standings tbody tr")) == 64
    assert not shown(page, ".cross-table")


def test_a_pool_that_is_asked_for_stays_open_through_news_and_searches(organizer, pools):
    link = shown(organizer.get(AT), "#pool-B .btn")[0]["href"]
    page = organizer.get(AT, {"pool": "B", "q": "zoe"})
    assert link == "?pool=B#pool-B"
    assert {each["hx-get"] for each in shown(page, "#live, #desk-search")} == {f"{AT}?pool=B"}
    assert len(shown(page, ".cross-table a")) == len(shown(page, "#pool-B td a")) == 32 * 31
    assert organizer.get(shown(page, ".cross-table a")[-1]["href"]).status_code == 200


def test_a_large_swiss_shows_its_rounds_when_asked(organizer):
    BracketFactory(slug="cup", entrants=1003, **SWISS)
    assert 'id="swiss-rounds"' not in organizer.get(AT).text
    assert "P501 v P1002" in organizer.get(AT, {"pool": "A"}).text


@pytest.mark.parametrize(("stations", "listed"), [("", ".open-matches > li"), ("2", "#queue > li")])
@pytest.mark.parametrize(("typed", "name"), [(" ZOE", "Zoë"), ("p3", "P3")])
def test_a_name_finds_all_of_its_matches(organizer, pools, stations, listed, typed, name):
    """Even P3's, though P30 to P39 are found too."""
    name_stations(pools, stations, by="A test")
    *waiting, last = [pairing for pairing in pools.tournament().open if name in pairing.labels]
    win(pools, last.number, name)
    page = organizer.get(AT, {"q": typed}, headers=HTMX)
    links = {link["href"] for link in shown(page, f"{listed} .who, #stations .who")}
    assert links >= {f"{AT}matches/{pairing.number}/" for pairing in waiting}
    assert f"{name} beat" in shown(page, ".played a")[0].text


def test_deleting_builds_no_query_for_each_result(monkeypatch):
    bracket = BracketFactory(entrants=12, opens_with="round_robin")
    for pairing in bracket.tournament().open:
        results.report(bracket, pairing.number, pairing.players[0].id, by="A test")
    built = calls_of(monkeypatch, SQLCompiler, "as_sql")
    bracket.delete()
    assert len(built) < 30
