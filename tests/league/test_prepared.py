"""A query that is built once gives what the ORM gives, whatever it is run with later."""

from datetime import UTC, datetime
from uuid import uuid4

import pytest

from league.models import Season, Table
from league.models.prepared import by_id, prepared
from tests.factories import SeasonFactory, TableFactory

pytestmark = pytest.mark.django_db


def test_each_run_has_its_own_values():
    def tables(season, since, token):
        found = Table.objects.filter(season=season, played_at__gte=since).exclude(token=token)
        return found.values_list("played_at", "night", "multiplier", "token", "is_final")

    once = prepared(tables)
    made = [
        TableFactory(played_at=datetime(2026, 3, day, 20, tzinfo=UTC), token=uuid4())
        for day in (1, 2, 3)
    ]
    for table in made:
        for since in (made[0].played_at, made[2].played_at):
            for token in (table.token, uuid4()):
                values = table.season_id, since, token
                assert once(*values) == list(tables(*values))


def test_text_stays_text():
    named = prepared(lambda name: Season.objects.filter(name=name))
    season = SeasonFactory(name="100% ' OR 1=1 --")
    assert named("%s") == []
    assert named(season.name) == [season]


def test_a_row_by_its_id_is_a_whole_model():
    table = TableFactory()
    assert by_id(Season, table.season_id).rules == table.season.rules
    assert by_id(Table, table.pk).played_at == table.played_at
    assert by_id(Table, table.pk + 1) is None


def test_related_rows_come_in_the_same_query(django_assert_num_queries):
    made = [TableFactory(), TableFactory(), TableFactory()]
    among = prepared(lambda *ids: Table.objects.filter(pk__in=ids).select_related("season"))
    for some in (made[:2], made[1:], made[:1]):
        with django_assert_num_queries(1):
            found = {table: table.season.slug for table in among(*(table.pk for table in some))}
        assert found == {table: table.season.slug for table in some}


def test_a_number_too_large_for_an_id_finds_nothing():
    assert by_id(Table, 10**30) is None
