from uuid import uuid4

from django.urls import reverse

from brackets.models import Bracket
from league.models import Player, Season, Table
from leaguenight import demo
from tests.factories import SeasonFactory, TableFactory
from tests.helpers import totals, words


def test_the_demo_is_varied_repeatable_and_removable(organizer, season):
    demo.add()
    made = Season.objects.get(slug="demo")
    tables = [table.seats for table in made.seated_tables()]
    assert {len(seats) for seats in tables} == {4, 5, 6, 7, 8}
    assert any(len({seat.place for seat in seats}) < len(seats) for seats in tables)
    tournament = Bracket.objects.get(slug="demo-playoff").tournament()
    assert (len(tournament.lineup), len(tournament.reports)) == (13, 13)
    assert len(totals(made)) == 30
    assert totals(made)["Ada Quill"] == "71.55"  # The same on every machine.
    assert "Made-up demo" in words(organizer.get("/seasons/demo/"))

    TableFactory(season=season, places={"Ada Quill": 1, "B": 2, "C": 3, "D": 4})
    organizer.post("/organize/remove-demo/")
    assert [person.name for person in Player.objects.all()] == ["Ada Quill", "B", "C", "D"]
    assert (Season.objects.get(), Bracket.objects.count()) == (season, 0)
    assert not demo.is_new_database()


def test_it_is_removed_once(organizer):
    SeasonFactory(is_demo=True)
    url, form = reverse("remove_demo"), {"token": uuid4()}
    assert "is gone" in words(organizer.post(url, form, follow=True))
    assert "Already saved. Removed the demo" in words(organizer.post(url, form, follow=True))
    assert "already been removed" in words(organizer.post(url, {"token": uuid4()}, follow=True))


def test_it_has_small_poker_riichi_and_weekly_seasons_below_the_showpiece(client, db):
    demo.add()
    home = words(client.get("/"))
    assert home.index("Demo League") < home.index("Demo Pub Poker") < home.index("Demo Riichi")
    poker, riichi = (Season.objects.get(slug=slug) for slug in ("demo-poker", "demo-riichi"))
    for table in poker.seated_tables():
        assert sum(seat.knockouts for seat in table.seats) == len(table.seats) - 1
    for table in riichi.seated_tables():
        scores = [seat.score for seat in table.seats]
        assert (sum(scores), scores) == (riichi.table_total, sorted(set(scores), reverse=True))
    assert not Table.objects.filter(counts=False, is_final=False).exists()
    assert "Demo Autumn 2025 Made-up demo Won the final table" in words(client.get("/champions/"))
    for season in (poker, riichi):
        assert "Made-up demo" in words(client.get(season.get_absolute_url()))

    over, running = Bracket.objects.filter(counts_in__slug="demo-weekly").order_by("began_at")
    assert len(totals(over.counts_in)) == len(over.table.seats) == 12
    assert (len(running.tournament().pools), running.table) == (3, None)
    assert running.calls.count() == 3

    pods = words(client.get("/seasons/demo-pods/nights/2026-02-23/"))
    assert all(
        said in pods for said in ["Bye", "A draw", "The night's standings", "Wins the night"]
    )
    pairs = Season.objects.get(slug="demo-pairs")
    assert {seat.side for table in pairs.seated_tables() for seat in table.seats} == {1, 2}
