"""Writes to players, seasons, playoffs and the league as a whole."""

import io
from datetime import time, timedelta
from decimal import Decimal

from django.utils import timezone

from brackets.actions import making, results, seeding
from brackets.actions.making import top_of
from brackets.actions.results import set_withdrawn
from brackets.models import Bracket, Entrant
from league.actions import nights, players, seasons
from league.models import CheckIn, Member, Season, writing
from leaguenight.backups import archive
from tests.factories import (
    TableFactory,
    player,
)
from tests.leaguenight.writes.club import (
    BY,
    at,
    in_admin,
    room,
    saved,
    write,
)
from tests.leaguenight.writes.tables import enter_the_newest_table


@write
def check_a_newcomer_in_and_out(club):
    season, name = club.season(), club.name()
    club.press(f"{room(season)}check-in/", "Add", name=name, new=name)
    yield
    nights.check_in(season, player(name), "sitting out", by=BY)
    yield
    CheckIn.objects.filter(season=season).delete()


@write
def add_and_remove_a_member(club):
    newcomer = player(club.name())
    yield
    member = Member.objects.create(season=club.season(), player=newcomer)
    yield
    member.delete()
    yield
    newcomer.delete()


@write
def rename_on_its_page(club):
    club.press(f"/organize/players/{club.player().pk}/", "Rename", name=club.name())


@write
def rename_in_the_shell(club):
    saved(club.player(), name=club.name())


@write
def update_in_bulk_what_moves_no_points(club):
    for row in (club.player(), club.season(), club.bracket()):
        with writing():
            type(row).objects.filter(pk=row.pk).update(name=club.name())
        yield


@write
def merge_and_undo(club):
    double, season = club.name(), club.season()
    TableFactory(season=season, played_at=club.moment(), places=f"{double} Ada Bram Cleo")
    yield
    merge = players.merge(player(double), player("Gus"), by=BY)
    yield
    players.undo_merge(merge, by=BY)


@write
def anonymize(club):
    club.press(f"/organize/players/{club.player().pk}/anonymize/", "Anonymize")


@write
def change_the_rules(club):
    points, season = Decimal(club.dice.randrange(100, 900)) / 100, club.season()
    rule = {"stakes": "points_per_seat", "own": "place_points"}[season.system]
    club.press(f"{room(season)}settings/", "Preview the change", "Save", **{rule: points})


@write
def change_who_qualifies(club):
    season = club.season()
    saved(season, playoff_size=club.any([2, 3, 5]))
    yield
    saved(season, qualifying_tables=2 - season.qualifying_tables)


@write
def rename_a_season(club):
    club.press(in_admin(club.season()), "Save", name=club.name())


@write
def hide_and_show(club):
    for row in (club.season(), club.bracket()):
        saved(row, is_public=False)
        yield
        saved(row, is_public=True)
        yield


@write
def give_an_address_to_another(club):
    for model in (Season, Bracket):
        one, other = model.objects.order_by("pk")[:2]
        first, second = one.slug, other.slug
        with writing():
            saved(one, slug="meanwhile")
            saved(other, slug=first)
            saved(one, slug=second)
        yield


@write
def start_and_delete_a_season(club):
    season = Season(name=club.name(), slug="winter")
    seasons.start(season, [club.player()], by=BY)
    TableFactory(season=season, played_at=club.moment())
    yield
    season.delete()


@write
def play_and_correct_a_bracket(club):
    bracket = club.bracket()
    first = club.any(bracket.tournament().open)
    club.press(f"/organize/brackets/{bracket.slug}/matches/{first.number}/", "Seed")
    yield
    results.report(bracket, first.number, first.players[1].id, by=BY)


@write
def crown_a_playoffs_champion(club):
    bracket = club.any(Bracket.objects.exclude(season=None))
    while waiting := bracket.tournament().open:
        results.report(bracket, waiting[0].number, club.any(waiting[0].players).id, by=BY)
    yield
    bracket.reports.order_by("number").last().delete()


@write
def withdraw_and_return(club):
    entrant = club.any(Entrant.objects.all())
    set_withdrawn(entrant.bracket, entrant.pk, True, by=BY)
    yield
    saved(entrant, withdrawn=False)


@write
def reseed(club):
    bracket = club.bracket()
    bracket.reports.all().delete()
    yield
    seeding.reseed(bracket, [club.name(), *map(str, bracket.entrants.all()[1:])], by=BY)


@write
def make_and_delete_a_playoff(club):
    season = club.season()
    bracket = Bracket(name=club.name(), slug="late", season=season)
    making.create(bracket, top_of(season, 2), by=BY)
    yield
    club.press(in_admin(bracket, "delete"), "Yes")


@write
def restore_a_backup(club):
    archive.write(file := io.BytesIO())
    enter_the_newest_table(club)
    rename_in_the_shell(club)
    yield
    archive.restore(io.BytesIO(file.getvalue()), replace=True, by=BY)


@write
def let_the_night_end(club):
    season = club.season()
    nights.check_in(season, club.player(), "here", by=BY)
    TableFactory(season=season, played_at=timezone.now(), status="open")
    club.clock.move_to(at(-1, time(4, 59)))
    yield
    club.clock.shift(timedelta(minutes=2))
    yield
    club.clock.shift(timedelta(hours=17))
