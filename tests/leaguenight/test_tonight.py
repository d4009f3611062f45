"""One reading of tonight serves every page and every phone."""

import re

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from brackets.actions.calls import name_stations
from brackets.engine.outcomes import Outcome
from league.actions import field
from league.models import Season
from league.web import cache
from leaguenight import tonight
from leaguenight.play.actions import reports
from leaguenight.play.phone_slice import rank_for, slice_for
from tests.factories import (
    BracketFactory,
    SeasonFactory,
    crowd,
    drawn_field,
    open_table,
    phone_of,
    player,
    visit_as,
)
from tests.helpers import queries, win

BY = "A test"


def a_table_and_a_match(season, names):
    """Both have a report that waits. Gives the visit of the player who made them."""
    table, visit = open_table(season, names), visit_as(names[0], season)
    places = {seat.player_id: place for place, seat in enumerate(table.seats, 1)}
    reports.report_table(visit, table.pk, places, {})
    cup = BracketFactory(entrants=names, season=season, reporting="approved")
    name_stations(cup, "1", by=BY)
    win(cup, 2, names[1])
    match = cup.tournament().match(1)
    reports.report_match(visit, cup.pk, 1, Outcome(match.players[0].id, "2-1"), match.version)
    return visit


def read_afresh():
    cache.clear()
    return tonight.current()


def test_more_seasons_tables_brackets_and_reports_take_no_more_queries(db):
    season = SeasonFactory(reporting="approved")
    a_table_and_a_match(season, list("ABCD"))
    few = queries(read_afresh)
    for names in ("EFGH", "IJKL"):
        a_table_and_a_match(season, list(names))
        open_table(SeasonFactory(), list(names))
    assert queries(read_afresh) == few
    now = tonight.current()
    assert (len(now.brackets), len(now.reports.waiting)) == (3, 6)


def row_of(visit):
    return tonight.current().phones[visit.phone.digest]


def test_the_seats_and_ranks_of_75_tables_take_two_queries(season):
    crowd(season, 300, rounds=["finished", "open"])
    visit = visit_as("Guest 299", season)
    with CaptureQueriesContext(connection) as seen:
        now = read_afresh()
    assert sum(bool(re.search("league_(result|standing)", one["sql"])) for one in seen) == 2
    assert len(now.plans[season.pk].open_tables) == 75
    assert len(slice_for(now, row_of(visit)).season.sitting.seats) == 4
    assert rank_for(now, row_of(visit)).hundredths < 0


def test_every_page_shares_one_reading_until_the_next_write(season, organizer, monkeypatch):
    open_table(season, list("ABCD"))
    phone, readings, read = phone_of("A", season), [], tonight._read
    monkeypatch.setattr(tonight, "_read", lambda: readings.append(1) or read())
    for expected in (1, 2):
        for page in ["/", "/seasons/spring/screen/", "/organize/seasons/spring/"]:
            assert organizer.get(page).status_code == 200
        assert "Go to" in phone.get("/play/").text
        assert len(readings) == expected
        player(f"Newcomer {expected}")


def test_a_slice_takes_no_query_and_is_the_same_in_any_language(db):
    season = SeasonFactory(reporting="approved")
    visits = [a_table_and_a_match(season, list("ABCD")), visit_as("B", season)]
    running = drawn_field(season, list("WXYZ"))
    field.put_out(running, player("Z").pk, by=BY)
    visits += [visit_as(name, season) for name in "WZ"]
    reports.report_out(visits[2], running.pk, 1)

    def slices(language):
        with translation.override(language):
            now, found = read_afresh(), []
            rows = list(map(row_of, visits))
            assert queries(lambda: found.extend(slice_for(now, row) for row in rows)) == 0
        return found

    english, japanese = slices("en-gb"), slices("ja")
    assert [len(mine.cases) for mine in english] == [2, 1, 1, 0]
    assert (english, repr(english)) == (japanese, repr(japanese))


def test_a_seasons_new_settings_reach_its_phones(season):
    visit = visit_as("A", season)
    before = slice_for(tonight.current(), row_of(visit))
    SeasonFactory()
    assert slice_for(tonight.current(), row_of(visit)) == before
    Season.objects.update(players_start_tables=True)
    assert slice_for(tonight.current(), row_of(visit)) != before
