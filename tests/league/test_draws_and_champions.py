import pytest

from league.ledger import standings
from tests.factories import SeasonFactory, TableFactory, day, player
from tests.helpers import queries, words

pytestmark = pytest.mark.django_db
AT = "/seasons/spring/"
SHOWING_THE_CHAMPION = ["/", AT, f"{AT}screen/", f"{AT}embed/"]
DRAW = "Ada=Bram=Cleo=Dario"


@pytest.mark.parametrize(
    ("places", "said", "names", "text"),
    [
        ("Zed Émile Cleo Dario", "Champion Zed", ["Zed"], "Zed"),
        ("Zed=Émile Cleo Dario", "Champions Émile and Zed", ["Émile", "Zed"], "Émile and Zed"),
    ],
)
def test_the_champion_is_named_everywhere(client, season, places, said, names, text):
    TableFactory(season=season, is_final=True, places=places)
    for url in SHOWING_THE_CHAMPION:
        assert said in words(client.get(url)), url
    [listed] = client.get("/api/v1/seasons").json()["items"]
    assert listed == client.get("/api/v1/seasons/spring").json()
    assert (listed["champions"], listed["champion"]) == (names, text)
    assert standings.champions(season) == text


@pytest.mark.parametrize("final", [{"places": DRAW}, {"status": "void"}, {"status": "open"}])
def test_a_drawn_void_or_open_final_names_no_champion(client, season, final):
    TableFactory(season=season, is_final=True, **final)
    for url in SHOWING_THE_CHAMPION:
        assert "Champion" not in words(client.get(url)), url
    found = client.get("/api/v1/seasons/spring").json()
    assert (found["champions"], found["champion"]) == ([], None)


@pytest.mark.parametrize("url", ["/", "/api/v1/seasons"])
def test_more_champions_take_no_more_queries(client, url):
    def cost_with_more(seasons):
        for season in SeasonFactory.create_batch(seasons):
            TableFactory(season=season, is_final=True)
        return queries(lambda: client.get(url))

    assert cost_with_more(1) == cost_with_more(4)


@pytest.mark.parametrize(("places", "is_draw"), [(DRAW, True), ("Ada=Bram=Cleo Dario", False)])
def test_a_draw_is_called_one_and_gives_nobody_gold(client, season, places, is_draw):
    table = TableFactory(season=season, places=places)
    pages = ["", "tables/", f"tables/{table.pk}/", "nights/2026-01-05/"]
    for page in [*pages, f"players/{player('Ada').pk}/"]:
        shown = client.get(AT + page)
        has_gold = 'rank-1"' in shown.text or ' won"' in shown.text
        assert ("a draw" in words(shown).lower(), has_gold) == (is_draw, not is_draw), page


def test_a_recap_counts_draws_apart_from_winners(client, season):
    def recap():
        return client.get(f"{AT}nights/2026-01-05/").context["recap"].splitlines()[1:]

    TableFactory(season=season, places=DRAW)
    assert recap() == ["1 table was a draw."]
    TableFactory(season=season, places="Elif Finn Greta Hugo")
    assert recap()[:2] == ["Table winners: Elif", "1 table was a draw."]


def test_the_rules_say_what_a_draw_is(client, season):
    assert "everyone ties is a draw" in words(client.get(f"{AT}rules/"))


def test_a_ties_working_shows_the_rounded_payouts_that_are_averaged(client, season):
    table = TableFactory(season=season, played_at=day(0), places="Ada=Bram Cleo Dario")
    page = words(client.get(table.get_absolute_url()))
    assert "Ada tied +2.82 The mean of +3.75 and +1.88, which shares of +1 and +1/2 pay." in page
