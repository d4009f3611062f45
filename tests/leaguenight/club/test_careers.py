from decimal import Decimal

import pytest
from bs4 import BeautifulSoup

from brackets.actions import results
from brackets.actions.results import set_withdrawn
from brackets.actions.stages import start_elimination
from brackets.models import Bracket, tournaments_of
from league.actions import players, seasons
from league.actions.anonymizing import anonymize
from league.models import Member, Player
from league.web import cache
from leaguenight.club.careers import all_time
from leaguenight.club.careers.career import Career, Record
from tests.factories import (
    AdjustmentFactory,
    BracketFactory,
    SeasonFactory,
    TableFactory,
    day,
    player,
)
from tests.helpers import HTMX, queries, win, words

FOUR = ["Ada", "Bram", "Cleo", "Dario"]
BY = "A test"


def played(order=FOUR, score="", **fields):
    """A single elimination in which whoever is earlier in `order` always wins."""
    bracket = BracketFactory(**{"entrants": FOUR, "single": True, "began_at": day(3)} | fields)
    while waiting := bracket.tournament().open:
        best = min((entrant.name for entrant in waiting[0].players), key=order.index)
        win(bracket, waiting[0].number, best, score)
    return bracket


def closed(*tables, **fields):
    season = SeasonFactory(**fields)
    for night, places in enumerate(tables):
        TableFactory(season=season, played_at=day(night), places=places)
    seasons.set_closed(season, True, by=BY)
    return season


def address(name):
    return f"/players/{player(name).pk}/"


def titles(name):
    return [(title.name, title.way) for title in Career(player(name)).titles]


def against(name, other):
    return next(o for o in Career(player(name)).opponents if o.name == other)


def line(name):
    return next(line for line in all_time.lines() if line.name == name)


def links(page):
    return {link["href"] for link in BeautifulSoup(page.text, "html.parser").select("a")}


def every_page(client):
    cache.clear()
    found = ["/champions/", "/players/", *(f"/players/?by={by}" for by in all_time.ORDERS)]
    for name in FOUR:
        found += [address(name) + page for page in ("", "brackets/", "opponents/")]
    answers = {url: client.get(url) for url in found}
    assert {answer.status_code for answer in answers.values()} == {200}
    return {url: answer.content for url, answer in answers.items()}


def test_a_career_spans_seasons_and_brackets_and_adds_no_points(client, db):
    closed(
        "Ada Bram Cleo Dario", "Ada=Bram=Cleo=Dario", slug="old", system="own", place_points="7,1"
    )
    new = SeasonFactory(slug="new", system="own", place_points="300,200")
    TableFactory(season=new, played_at=day(9), places="Bram Ada Cleo Dario")
    TableFactory(season=new, played_at=day(9), places="Ada Bram Cleo Dario", status="void")
    played(["Bram", "Ada", "Cleo", "Dario"], slug="cup")

    page = words(client.get(address("Ada")))
    assert "Titles 1 Seasons 2 Tables 3 Tables won 1 Brackets 1 Sets 1–1" in page
    assert "New So far 2nd 200.00 Old 1st 9.00" in page
    assert "209" not in page
    assert "Cup 8 Jan 2026 2nd of 4" in page
    assert "Bram 1–1–1 0–1 Dario 2–1–0 1–0 Cleo 2–1–0 –" in page
    table = words(client.get("/players/"))
    assert "1 Bram 1 1 2–0 3 2 101.00 1.33 2 Ada 1 1 1–1 3 2 69.67 1.33 3 Cleo – 0 0–1 3 2" in table
    assert "0.67 2.33 3 Dario" in table
    assert "2 Ada 1 1 1–1 3 2 69.67 1.33 1 Bram" in words(client.get("/players/?by=name"))
    for url in ("/players/", f"{address('Ada')}opponents/"):
        found = words(client.get(url, {"q": "CLÉ"}, headers=HTMX))
        assert ("Cleo" in found, "Bram" in found) == (True, False)


def test_records_by_game(client, season):
    golf = SeasonFactory(lowest_score_wins=True)
    for where, game, places, score in [
        (season, "hearts", "Ada Bram Cleo Dario", 40),
        (season, "Hearts", "Bram Ada Cleo Dario", 25),
        (golf, "Golf", "Ada Bram Cleo Dario", 71),
        (golf, "Golf", "Bram Cleo Ada Dario", 80),
        (season, "", "Bram Cleo Dario Ada", 5),
    ]:
        table = TableFactory(season=where, game=game, places=places, played_at=day(-score))
        table.results.update(score=Decimal(score))
    expected = "Golf Best score 71 2 1 2.0 Hearts Best score 40 2 1 1.5 No game named 1 0 4.0"
    assert expected in words(client.get(address("Ada")))


def test_each_season_gives_its_title_once(client, db):
    closed("Ada=Bram Cleo Dario", slug="shared", system="own", place_points="3,1")
    table = "Ada Bram Cleo Dario"
    TableFactory(season=SeasonFactory(slug="still-open"), places=table)
    TableFactory(season=closed(table, slug="final"), is_final=True, places="Cleo Ada")
    TableFactory(season=closed(table, slug="drawn"), is_final=True, places="Cleo=Ada")
    TableFactory(season=closed(table, slug="void"), is_final=True, places="Cleo Ada", status="void")
    BracketFactory(season=closed(table, slug="undecided"), entrants=FOUR)
    played(FOUR[::-1], season=closed(table, slug="played-off"), slug="top-four")
    played(["Zed", *FOUR], entrants=["Zed", "Ada"], slug="open")

    assert {name: titles(name) for name in FOUR} == {
        "Ada": [("Void", "standings"), ("Shared", "standings")],
        "Bram": [("Shared", "standings")],
        "Cleo": [("Final", "final table")],
        "Dario": [("Top Four", "playoff")],
    }
    page = words(client.get("/champions/"))
    for said in ["Dario Top Four Won the playoff of Played Off", "Zed Open", "Ada , Bram Shared"]:
        assert said in page


def test_a_bracket_that_counts_is_counted_once(season):
    TableFactory(season=season)
    played(counts_in=season)
    career, ada = Career(player("Ada")), line("Ada")
    assert season.standings.get(player=player("Ada")).wins == 2
    assert (career.at_tables.tables, career.at_tables.wins, ada.tables, ada.wins) == (1, 1, 1, 1)
    assert (career.titles, career.weeklies_won, ada.titles, ada.weeklies) == ([], 1, 0, 1)
    bram = against("Ada", "Bram")
    assert (bram.tables, bram.sets) == (Record(won=1), Record(won=1))


def test_sets_count_at_once_but_never_forfeits(season):
    TableFactory(season=season)
    pool = BracketFactory(entrants=FOUR, opens_with="round_robin")
    number = {
        frozenset(entrant.name for entrant in pairing.players) - {"Ada"}: pairing.number
        for pairing in pool.tournament().open
    }
    results.report(pool, number[frozenset({"Bram"})], None, "1-1", drawn=True, by=BY)
    win(pool, number[frozenset({"Cleo"})], "Ada", forfeit=True)
    last = pool.tournament().match(number[frozenset({"Dario"})])
    win(pool, last.number, last.players[0].name, "0--1")
    assert Career(player("Ada")).sets == against("Bram", "Ada").sets == Record(drawn=1)
    assert Career(player("Ada")).brackets[0].place is None


def test_many_brackets_are_drawn_as_each_alone_is(db):
    played()
    staged = BracketFactory(entrants=6, opens_with="round_robin", pools=2, advance=2)
    for pairing in staged.tournament().open:
        win(staged, pairing.number, min(entrant.name for entrant in pairing.players))
    start_elimination(staged, [], by=BY)
    set_withdrawn(staged, staged.entrants.first().pk, True, by=BY)
    drawn = list(tournaments_of(Bracket.objects.all()))
    assert len(drawn) == 2
    for bracket, tournament, _ in drawn:
        alone = bracket.tournament()
        assert tournament.ranks == alone.ranks
        assert list(map(repr, tournament.matches)) == list(map(repr, alone.matches))


def test_private_play_changes_no_byte(client, season):
    TableFactory(season=season, game="Hearts")
    finished = closed("Bram Ada Cleo Dario")
    cup = played()
    before = every_page(client)

    hush = SeasonFactory(is_public=False)
    TableFactory(season=hush, game="Hearts", places="Dario Cleo Bram Ada Hidden", played_at=day(50))
    AdjustmentFactory(season=hush, player=player("Ada"))
    played(FOUR[::-1], is_public=False, counts_in=hush)
    played(FOUR[::-1], is_public=False, season=finished)
    BracketFactory(entrants=FOUR, is_public=False, counts_in=season)
    TableFactory(season=hush, is_final=True, places="Dario Ada")
    TableFactory(season=season, status="void", game="Rummy", places="Dario Cleo Bram Ada")
    closed("Cleo Dario Ada Bram", is_public=False)
    players.merge(player("Alias"), player("Ada"), by=BY)
    assert every_page(client) == before
    Bracket.objects.filter(pk=cup.pk).update(season=hush)  # A public playoff of a private season.
    assert every_page(client) == before

    hush.is_public = True
    hush.save()
    unchanged = [url for url, page in every_page(client).items() if page == before[url]]
    assert [url for url in unchanged if "brackets" not in url] == []


def test_a_private_bracket_in_a_public_season_shows_only_as_the_seasons_points(client, season):
    TableFactory(season=season)
    bracket = played(counts_in=season, is_public=False, slug="hush")
    career = Career(player("Ada"))
    assert (career.brackets, career.weeklies_won, career.sets) == ([], 0, Record())
    assert (career.at_tables.tables, line("Ada").tables, line("Ada").sets_won) == (1, 1, 0)
    before = every_page(client)

    bracket.delete()  # Other sets, with the same final ranks.
    played(entrants=["Ada", "Bram", "Dario", "Cleo"], counts_in=season, is_public=False)
    assert every_page(client) == before


@pytest.mark.parametrize("page", ["", "brackets/", "opponents/"])
def test_a_private_player_is_as_unknown_as_nobody(client, organizer, season, page):
    TableFactory(season=season)
    TableFactory(season=SeasonFactory(is_public=False), places="Hidden Alias Bram Cleo")
    BracketFactory(entrants=["Hidden", "Ada"], is_public=False)
    players.merge(player("Alias"), player("Ada"), by=BY)
    unknown = client.get(f"/players/999999/{page}")
    for name in ("Hidden", "Alias"):
        answer = client.get(address(name) + page)
        assert (answer.status_code, answer.content) == (404, unknown.content)
        assert answer.headers == unknown.headers
        assert organizer.get(address(name) + page).status_code == 404


def test_merged_and_anonymized_players(client, season):
    TableFactory(season=season)
    TableFactory(season=season, places="Adda Bram Cleo Dario")
    played()
    merge = players.merge(player("Adda"), ada := player("Ada"), by=BY)
    assert client.get(address("Adda")).url == address("Ada")
    assert against("Bram", "Ada").tables == Record(lost=2)
    players.undo_merge(merge, by=BY)
    assert "Tables 1 Tables won 1" in words(client.get(address("Adda")))

    assert "Ada" in words(client.get("/champions/"))
    anonymize(ada, by=BY)
    for url in ["/champions/", "/players/", f"/players/{ada.pk}/", address("Bram")]:
        page = words(client.get(url))
        assert ("Ada" in page, ada.name in page) == (False, True)


def test_what_links_to_the_history_and_when(client, organizer, season):
    history = {"/champions/", "/players/"}
    TableFactory(season=season)
    Member.objects.create(season=season, player=player("Newcomer"))
    cup = BracketFactory(entrants=["Ada", "A guest"], single=True)
    assert not history & links(client.get("/seasons/spring/rules/"))
    assert address("Ada") in links(client.get(f"{cup.get_absolute_url()}list/"))
    assert address("Newcomer") in links(client.get(f"/seasons/spring{address('Newcomer')}"))
    assert "No results yet" in words(client.get(address("Newcomer")))

    win(cup, 1, "Ada")
    assert history <= links(client.get("/seasons/spring/rules/"))
    assert address("Ada") in links(client.get(cup.get_absolute_url()))
    Bracket.objects.update(is_public=False)
    assert not {*history, address("Ada")} & links(organizer.get(cup.get_absolute_url()))


def test_queries_do_not_grow_with_the_seasons(client, db):
    def add_a_year():
        newcomer = f"New{Player.objects.count()}"
        TableFactory(season=closed("Ada Bram Cleo Dario"), is_final=True, places="Ada Bram")
        played(season=closed(f"Ada Bram Cleo Dario {newcomer}"))
        closed("Ada Bram Cleo Dario")

    def counts():
        return [cache.clear() or queries(lambda url=url: client.get(url)) for url in urls]

    add_a_year()
    urls = [address("Ada"), "/champions/", "/players/"]
    few = counts()
    add_a_year()
    add_a_year()
    assert counts() == few


@pytest.mark.parametrize("by", all_time.AVERAGES)
def test_one_lucky_table_does_not_lead_the_all_time_averages(client, season, by):
    def listed():
        page = client.get("/players/", {"by": by})
        names = [name.text for name in BeautifulSoup(page.text, "html.parser").select("tbody th")]
        return names, "Those with fewer than 10 tables come last." in words(page)

    for night in range(9):
        TableFactory(season=season, played_at=day(night), places="Ada Bram Cleo Dario")
    assert listed() == (FOUR, False)
    TableFactory(season=season, played_at=day(9), places="Lucky Ada Bram Cleo")
    assert listed() == (["Ada", "Bram", "Cleo", "Lucky", "Dario"], True)
