from datetime import timedelta

from league import rounds
from tests.factories import TableFactory, day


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
