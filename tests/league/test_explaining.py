"""The public pages under a league's own points, and with large tables under either system."""

from decimal import Decimal

import pytest

from league import ledger
from league.ledger import standings
from league.models import Player, Result, Table, writing
from league.models.moments import night_of
from league.web import cache
from tests.factories import AdjustmentFactory, SeasonFactory, TableFactory, crowd, day, player
from tests.helpers import HTMX, queries, words

pytestmark = pytest.mark.django_db
AT = "/seasons/own/"
RIICHI = {"place_points": "15,5,-5,-15", "formula": "(score - 30000) / 1000"}


def own(**rules):
    return SeasonFactory(slug="own", **{"system": "own", "min_seats": 2} | rules)


def played(season, places="Ada Bram Cleo Dario", on=0, seats=None, **fields):
    with writing():
        table = TableFactory(season=season, places=places, played_at=day(on), **fields)
        for name, details in (seats or {}).items():
            result = table.results.get(player=player(name))
            for field, value in details.items():
                setattr(result, field, value)
            result.save()
    return table


def scores(**by_name):
    return {name: {"score": score} for name, score in by_name.items()}


def shown(client, url, **query):
    page = client.get(url, query)
    assert page.status_code == 200
    return words(page)


def page_of(name):
    return f"{AT}players/{player(name).pk}/"


def test_a_result_shows_its_sum_with_its_own_numbers(client):
    seats = scores(Ada=62300, Bram=30000, Cleo=30000, Dario=-2300)
    table = played(own(**RIICHI), "Ada Bram=Cleo Dario", seats=seats)
    page = shown(client, table.get_absolute_url())
    assert "Ada score 62300 15 + (62300 − 30000) ÷ 1000 = 47.30 +47.30" in page
    assert "−15 + ((−2300) − 30000) ÷ 1000 = −47.30" in page
    shared = "(5 + (−5)) ÷ 2 + (30000 − 30000) ÷ 1000 = 0.00"
    assert f"Places 2 to 3, shared: {shared}" in page
    assert shared in shown(client, page_of("Cleo"))


@pytest.mark.parametrize(
    ("rules", "multiplier", "said"),
    [
        ({"formula": "10*sqrt(players/place)+knockouts"}, 1, "10 × sqrt(4 ÷ 2) + 0 ≈ 14.14"),
        ({"place_points": "1"}, "0.125", "1 × 0.125 ≈ 0.13"),
        ({"place_points": "3", "formula": "players^2"}, 2, "(3 + 4 ^ 2) × 2 = 38.00"),
        ({"place_points": "3", "formula": "5 if place=1 else 0"}, 1, "3 + (5 if 1 = 1 else 0) ="),
    ],
)
def test_a_sum_reads_as_it_is_worked_out(client, rules, multiplier, said):
    table = played(own(**rules), multiplier=Decimal(multiplier))
    assert said in shown(client, table.get_absolute_url())


def test_a_tie_shows_each_place_where_the_formula_uses_it(client):
    table = played(own(formula="players - place"), "Ada=Bram Cleo=Dario=Elif=Finn")
    page = shown(client, table.get_absolute_url())
    assert "Places 1 to 2, shared: ((6 − 1) + (6 − 2)) ÷ 2 = 4.50" in page
    assert "Places 3 to 6, shared: 6 ÷ 4 = 1.50" in page


def test_a_better_result_strikes_an_old_one_through_everywhere(client):
    season = own(place_points="9,6,4", best_results=2)
    played(season, "Ada Bram Cleo")
    assert "Ada has room for 1 more" in shown(client, page_of("Ada"))
    third = played(season, "Bram Cleo Ada", on=1)
    urls = [third.get_absolute_url(), f"{AT}tables/", f"{AT}nights/{third.night}/", page_of("Ada")]
    assert not any("dropped" in shown(client, url) for url in urls)
    assert "pays more than 4.00" in shown(client, page_of("Ada"))
    played(season, "Elif Ada", on=2)
    for url in urls:
        assert shown(client, url).count("dropped") == 1
        assert "+4.00 dropped" in shown(client, url)
    page = shown(client, page_of("Ada"))
    assert "pays more than 6.00" in page
    assert "+6.00 15.00" in page


def test_of_equal_results_the_later_is_dropped(client):
    season = own(place_points="9", best_results=1)
    first, second = played(season), played(season, on=1)
    assert "dropped" not in shown(client, first.get_absolute_url())
    assert shown(client, second.get_absolute_url()).count("dropped") == 4


def test_the_deciding_countback_is_named(client):
    season = own(place_points="4,2,0", playoff_size=4)
    played(season, "Ada Bram Cleo")
    played(season, "Dario Bram Elif", on=1)
    for page in ("", "embed/", "screen/"):
        text = shown(client, AT + page)
        assert "Dario ahead on 1st places, 1 to 0" in text
        assert text.count("ahead on") == 1
    assert "2 players are level on points and on countback" in shown(client, AT)


def test_players_at_zero_and_below_are_ranked_and_charted(client):
    season = own(place_points="0,-5")
    played(season, "Ada Bram")
    played(season, "Ada Bram", on=1)
    board = client.get(AT)
    assert "1. Ada 0.00 · 2. Bram −10.00" in board.text
    assert len(board.context["race"].series) == 2
    page = shown(client, page_of("Bram"))
    assert "at most −5.00 and at least −10.00" in page
    assert "At best 2nd. Now 2nd." in page


def test_only_a_stakes_season_speaks_of_stakes(client):
    table = played(own(place_points="3,1", playoff_size=2))
    played(table.season, on=1, status="open", places={"Ada": None, "Finn": None})
    pages = ["", "embed/", "screen/", "rules/", "tables/", "nights/", f"nights/{table.night}/"]
    urls = [
        *(AT + page for page in pages),
        table.get_absolute_url(),
        *map(page_of, ["Ada", "Finn"]),
    ]
    for url in urls:
        assert "stake" not in client.get(url).text.lower(), url
    assert client.get(f"{AT}stakes/").url == f"{AT}rules/"


@pytest.mark.parametrize("system", ["own", "stakes"])
def test_what_a_table_keeps_is_shown(client, system):
    seats = {
        "Ada": {"score": 12, "knockouts": 2, "rebuys": 1},
        "Dario": {"place": None, "did_not_finish": True},
    }
    table = played(own(system=system), seats=seats, game="<b>Go", venue="The Crown", multiplier=2)
    for url in (table.get_absolute_url(), f"{AT}tables/", f"{AT}nights/{table.night}/"):
        page = shown(client, url)
        assert "<b>Go · The Crown" in page
        assert "Ada score 12 · 2 knockouts · 1 rebuy" in page
        assert "DNF Dario" in page
        assert {"own": "Points ×2", "stakes": "ignore its multiplier of 2"}[system] in page
    assert "<b>Go · The Crown score 12" in shown(client, page_of("Ada"))
    assert "Did not finish, among 4" in shown(client, page_of("Dario"))
    assert "did not finish" in shown(client, AT)


def test_the_rules_are_in_sentences(client):
    own(**RIICHI, best_results=8, table_total=120000, min_seats=4, max_seats=4, ties="best")
    page = shown(client, f"{AT}rules/")
    assert "plus this: (score − 30000) ÷ 1000 score your score" in page
    assert "1st 15 2nd 5 3rd −5 4th −15" in page
    assert "best 8 results" in page
    assert "the best of the tied places" in page
    assert "15 + (41250 − 30000) ÷ 1000 = 26.25" in page


def test_the_rules_group_the_thousands_of_a_tables_total(client):
    own(keeps_scores=True, table_total=120_000)
    assert "should add up to 120,000." in shown(client, f"{AT}rules/")


def test_a_formula_that_does_not_suit_the_example_leaves_it_out(client):
    own(formula="1 / (players - 8)")
    assert "made-up" not in shown(client, f"{AT}rules/")


def test_a_filter_applies_best_results_and_countback_within_it(client):
    season = own(place_points="9,6", best_results=1)
    played(season, "Ada Bram", game="Go", venue="Pub", multiplier=2)
    assert "All games" not in shown(client, AT)
    played(season, "Ada Bram", on=1, game="Chess", venue="Pub")
    played(season, "Bram Ada", on=2, game="Chess", venue="Pub")
    played(season, "Bram Ada", on=3, game="Chess", venue="Pub")
    AdjustmentFactory(season=season, player=player("Ada"))
    page = shown(client, AT, game="Chess")
    assert "All games Chess Go" in page
    assert "All venues" not in page
    assert "1 Bram ahead on 1st places, 2 to 1 9.00 3 2 9.00 1.33 2 Ada 9.00 3 1 9.00 1.67" in page
    assert "Adjustments are left out" in page
    assert "1 Ada 9.00 1 1 9.00 1.00 2 Bram 6.00" in shown(
        client, AT, game="Chess", after="2026-01-06"
    )
    assert "1 Ada 18.00" in words(client.get(AT, {"game": "Go", "venue": "Pub"}, headers=HTMX))
    assert "None of them has a result" in shown(client, AT, venue="No\0where")


@pytest.mark.parametrize(
    "rules", [{"system": "stakes"}, {"place_points": "3,1", "best_results": 2}]
)
def test_a_filter_that_takes_every_table_gives_the_leaderboard(rules):
    season = own(**rules)
    for on, places in enumerate(["Ada Bram Cleo", "Ada=Bram", "Cleo Ada=Bram", "Bram Cleo Ada"]):
        played(season, places, on, game="Go")
    assert standings.leaderboard_of(season, {"game": "Go"}) == standings.leaderboard(season)


def field(season, size, on=0, place=lambda seat: seat + 1):
    with writing():
        ledger.touch(season.pk)
        table = Table.objects.create(season=season, played_at=day(on), night=night_of(day(on)))
        guests = enumerate(Player.objects.order_by("pk")[:size])
        Result.objects.bulk_create(Result(table=table, player=g, place=place(n)) for n, g in guests)
    return table


@pytest.mark.parametrize("system", ["own", "stakes"])
def test_pages_stay_small_with_the_largest_table(client, system):
    season = own(system=system, formula="players / place", best_results=1, max_seats=1024)
    crowd(season, 1024)
    field(season, 1024, place=lambda seat: 1 if seat < 500 else 2)
    table = field(season, 1024, on=1)
    pages = ["", "rules/", "tables/", f"nights/{table.night}/", "stakes/?newcomers=1024"]
    pages += [f"tables/{pk}/" for pk in season.tables.values_list("pk", flat=True)]
    for url in [*(AT + page for page in pages), page_of("Guest 1023")]:
        assert len(client.get(url, follow=True).content) < 130_000, url
    cards = shown(client, f"{AT}tables/")
    assert cards.count("And 1000 more players") == 2
    assert "A draw" not in cards
    assert "1024 Guest 1023" in shown(client, table.get_absolute_url(), page=11).replace(",", "")


def test_a_large_forecast_names_the_places_that_it_shows(client):
    own(system="stakes", min_seats=22, max_seats=100)
    page = shown(client, f"{AT}stakes/", newcomers=22)
    assert "4th +5.16 rank 4 19th −5.16 unranked" in page
    assert "100 375.00 +1, +1/2, +1/3, …, −1/3, −1/2, −1" in shown(client, f"{AT}rules/")


def test_no_page_takes_more_queries_in_a_long_season(client):
    season = own(formula="players - place + all_rebuys", best_results=2, max_seats=100)
    table = played(season, game="Go")
    played(season, on=1, game="Chess")
    pages = ["", "?game=Go", "tables/", f"nights/{table.night}/", "screen/", "rules/"]
    urls = [*(AT + page for page in pages), page_of("Ada"), table.get_absolute_url()]

    def costs():
        cache.clear()
        return {url: queries(lambda url=url: client.get(url)) for url in urls}

    client.get(AT)  # The first visit also reads the league's language.
    short = costs()
    with writing():
        for number in range(12):
            played(season, f"Ada N{number} N{number + 1}", on=number // 2, game="Go")
        played(season, {"Ada": 1}, game="Go")  # Too few to count.
    assert costs() == short
