import pytest

from league.formats import signed
from league.models import Member, writing
from league.rules.scoring import as_hundredths
from league.web import cache
from tests.factories import (
    AdjustmentFactory,
    BracketFactory,
    SeasonFactory,
    TableFactory,
    day,
    player,
)
from tests.helpers import HTMX, queries, words
from tests.league.cases import CASES, each_case, entered, moment_of, opened

pytestmark = pytest.mark.django_db
AT = "/seasons/spring/"


@pytest.fixture
def two_nights(season):
    TableFactory(season=season)
    TableFactory(season=season, played_at=day(7), places="Bram Dario Ada Cleo")


def shown(client, url, query=None):
    return words(client.get(url, query))


@each_case
def test_a_tables_page_shows_the_ledgers_numbers(client, case):
    season = opened(case)
    tables = [entered(season, table) for table in case["tables"]]
    for table, expected in zip(tables, case["tables"], strict=True):
        page = client.get(table.get_absolute_url())
        assert f"How the stake of {expected['stake']} is" in words(page)
        assert not expected["weight"] or f"seats = {expected['weight']} Point" in words(page)
        rows = page.text.split("<tr>")
        for name, change in expected["changes"].items():
            paid = f">{signed(as_hundredths(change))}<"
            assert any(f">{name}<" in row and paid in row for row in rows)


@each_case
def test_the_forecast_is_what_is_then_paid(client, case):
    """A forecast knows no ties, so there it is held to the places' sum."""
    season = opened(case)
    for moment in sorted({moment_of(table) for table in case["tables"]}):
        together = [table for table in case["tables"] if moment_of(table) == moment]
        forecasts = {}
        for table in together:
            ids = [player(name).pk for name in table["places"]]
            for pk in ids:
                Member.objects.get_or_create(season=season, player_id=pk)
            page = client.get(f"{season.get_absolute_url()}stakes/", {"player": ids})
            forecasts |= {line.name: places for line, places in page.context["prospects"]}
        for table in together:
            seats = entered(season, table).seats
            for seat in seats:
                tied = sum(other.finish == seat.finish for other in seats)
                covered = forecasts[seat.player.name][seat.finish - 1 :][:tied]
                assert abs(sum(place.change for place in covered) - tied * seat.change) < tied


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("opening night", "the opening share applies: 25%"),
        ("nobody ranked", "Nobody at this table was ranked"),
        ("the same with a minimum", "the minimum share applies"),
        ("a shared win", "R1 and R5 tied"),
        ("a floor", "floor at zero cut the loss of B from −5.63 to −1.88"),
    ],
)
def test_a_special_rule_is_said_in_words(client, name, said):
    [case] = [case for case in CASES if case["name"].startswith(name)]
    season = opened(case)
    *_, last = [entered(season, table) for table in case["tables"]]
    assert said in shown(client, last.get_absolute_url())


def test_the_leaderboard_has_ranks_movement_and_form(client, two_nights):
    page = shown(client, AT)
    assert "1 ▲1 up 1 place Bram Recent finishes, oldest first: 2 1 7.51 2 1" in page
    assert "2 ▼1 down 1 place Ada" in page
    assert page.index("Ada") < page.index("unranked Dario") < page.index("unranked Cleo")


def test_the_standings_after_an_earlier_night(client, two_nights):
    assert "1 Ada Recent finishes, oldest first: 1 3.75" in shown(
        client, AT, {"after": "2026-01-05"}
    )


def test_zero_points_looks_different_from_not_having_played(client, season):
    TableFactory(season=season, places="Ada Bram Cleo Dario Elif")
    Member.objects.create(season=season, player=player("Finn"))
    assert "Cleo Recent finishes, oldest first: 3 0.00 1 0" in shown(client, AT)
    assert "Finn Yet to play" in shown(client, AT)


def test_those_below_zero_are_told_why_they_have_no_rank(client, season):
    table, why = TableFactory(season=season), "A rank needs more than 0 points."
    board = shown(client, AT)
    assert board.count(why) == 1
    assert board.index("Bram") < board.index(why) < board.index("Cleo")
    assert why in shown(client, f"{AT}nights/{table.night}/")
    assert why in shown(client, f"{AT}players/{player('Dario').pk}/")
    assert why not in shown(client, f"{AT}players/{player('Ada').pk}/")


def test_own_points_rank_those_below_zero(client):
    TableFactory(season=SeasonFactory(slug="spring", system="own", place_points="3, 0, -1, -2"))
    assert "No rank" not in shown(client, AT)


def test_downloads_and_the_api_are_under_share(client, season):
    TableFactory(season=season)
    for link in ("standings.csv", "/api/v1/docs"):
        assert link not in client.get(AT).text
        assert link in client.get(f"{AT}share/").text


def test_the_cut_line_names_its_tiebreak(client):
    season = SeasonFactory(slug="spring", playoff_size=1)
    TableFactory(season=season)
    AdjustmentFactory(season=season, player=player("Bram"), played_at=day(1), points="1.87")
    assert "top 1. Ada is level on points with Bram, and ahead on tables won" in shown(client, AT)


@pytest.mark.parametrize("headers", [{}, HTMX])
def test_search_and_paging_work_with_and_without_htmx(client, season, headers):
    with writing():
        for number in range(1, 61):
            AdjustmentFactory(season=season, player=player(f"Åsa {number}"), points=100 - number)
    found = client.get(AT, {"q": "asa 6"}, headers=headers)
    assert [row.line.rank for row in found.context["page"]] == [6, 60]
    assert ("<html" in found.text) == (not headers)
    assert client.get(AT, {"page": 2}, headers=headers).context["page"][0].line.rank == 51


def test_a_players_page(client, season, two_nights):
    AdjustmentFactory(
        season=season, player=player("Ada"), played_at=day(8), points=-1, reason="Late"
    )
    TableFactory(season=SeasonFactory(name="Autumn"))
    TableFactory(season=SeasonFactory(name="Secret", is_public=False))
    page = shown(client, f"{AT}players/{player('Ada').pk}/")
    assert "Tables 2 Wins 1 Average finish 2.0" in page
    assert "Adjustment: Late 13 Jan 2026, 19:00 −1.00 −0.07 3rd of 4" in page
    assert "Bram 1 0 1 Cleo 2 0 0" in page
    assert "Autumn 1st, 3.75" in page
    assert "Secret" not in page


def test_a_nights_page_has_its_recap(client, two_nights):
    recap = client.get(f"{AT}nights/2026-01-12/").context["recap"].splitlines()
    assert recap[:4] == [
        "Spring, 12 January 2026",
        "Table winners: Bram",
        "Best of the night: Bram +5.63, Dario +2.82",
        "1. Bram 7.51",
    ]


def test_the_rules_page_is_written_from_the_seasons_settings(client):
    assert "15.00 × 12.50 ÷ 20 ranked = 9.38" in shown(
        client, f"/seasons/{SeasonFactory().slug}/rules/"
    )
    SeasonFactory(slug="spring", points_per_seat=5, floor_at_zero=True, minimum_share=10)
    page = shown(client, f"{AT}rules/")
    assert "20.00 × 12.50 ÷ 20 ranked = 12.50" in page
    assert "There is a floor at zero" in page
    assert "minimum share : 10%" in page


def test_link_previews_name_the_leaders(client, two_nights):
    page = client.get(AT).text
    assert '"og:title" content="Leaderboard · Spring"' in page
    assert '"og:description" content="1. Bram 7.51 · 2. Ada 0.93' in page


@pytest.mark.parametrize(
    ("host", "url"), [("192.168.1.20:8000", f"http://192.168.1.20:8000{AT}"), ("localhost", None)]
)
def test_a_qr_code_holds_only_an_address_that_phones_can_reach(client, season, host, url):
    page = client.get(f"{AT}screen/", headers={"Host": host})
    assert (page.context["qr_url"] if "QR code</title>" in page.text else None) == url


def test_no_page_takes_more_queries_in_a_long_season(client, season, two_nights):
    pages = ["", "tables/", "nights/", "nights/2026-01-12/", "stakes/", "screen/", "results.csv"]
    pages += [f"players/{player('Ada').pk}/", f"tables/{season.tables.first().pk}/"]
    urls = ["/", "/api/v1/seasons/spring/tables", *(AT + page for page in pages)]

    def costs():
        cache.clear()
        return {url: queries(lambda url=url: client.get(url)) for url in urls}

    client.get("/")  # The first visit also reads the league's language.
    short = costs()
    with writing():
        for number in range(30):
            places = f"Ada N{number} N{number + 1} N{number + 2}"
            TableFactory(season=season, played_at=day(number // 2), places=places)
    assert costs() == short


def test_names_sort_without_regard_to_accents(client, season):
    in_order = ["Ada", "Émile", "Øystein", "Zed"]
    TableFactory(season=season, places="Host Zed=Øystein=Émile=Ada")
    waiting = SeasonFactory()
    for name in in_order:
        Member.objects.create(season=waiting, player=player(name))
    bracket = BracketFactory(entrants=in_order[::-1])
    urls = [AT, waiting.get_absolute_url(), f"{AT}players/{player('Host').pk}/", "/api/v1/players"]
    for url in urls:
        page = client.get(url)
        text = str(page.json()) if url.startswith("/api") else words(page)
        assert sorted(in_order, key=text.index) == in_order, url
    followed = client.get(bracket.get_absolute_url()).context["whereabouts"]
    assert [entrant.name for entrant, *_where in followed] == in_order


def test_a_private_share_page_says_that_outsiders_cannot_open_it(organizer):
    for is_public in (True, False):
        for shared in (SeasonFactory(is_public=is_public), BracketFactory(is_public=is_public)):
            page = shown(organizer, f"{shared.get_absolute_url()}share/")
            assert ("outsiders cannot open it" in page) == (not is_public)
