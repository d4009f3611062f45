from datetime import timedelta

from league.models import rounds
from tests.factories import TableFactory, day, player
from tests.helpers import words


def test_rounds_are_numbered_within_each_night_with_void_tables_and_without_finals(season):
    first, final, second, third = (day(0) + timedelta(seconds=n) for n in range(4))
    TableFactory(season=season, played_at=third)
    TableFactory(season=season, played_at=third, places="E F G H")
    TableFactory(season=season, played_at=second, status="void")
    TableFactory(season=season, played_at=final, is_final=True)
    TableFactory(season=season, played_at=first)
    TableFactory(season=season, played_at=day(7))
    TableFactory(season=season, played_at=day(14))
    TableFactory(played_at=day(0, hours=-1))
    numbers = rounds.numbers(season, [day(0).date(), day(7).date()])
    assert numbers == {first: 1, second: 2, third: 3, day(7): 1}


def test_pages_tell_two_rounds_of_one_minute_apart(client, season):
    TableFactory(season=season)
    second = TableFactory(season=season, played_at=day(0) + timedelta(seconds=20))
    for page in ["tables/", "nights/2026-01-05/", f"players/{player('Ada').pk}/"]:
        shown = words(client.get(f"/seasons/spring/{page}"))
        assert "Round 1 · 5 Jan 2026, 19:00" in shown
        assert "Round 2 · 5 Jan 2026, 19:00" in shown
    assert "Round 2 · 5 Jan 2026, 19:00" in words(client.get(second.get_absolute_url()))
