"""Every kind of write, for test_never_stale.py. To add one, mark a function with @write.

A write is given the `Club`. It may `yield` to have the pages checked before it goes on. If the
league refuses it, or has nothing for it to change, it is tried again with other dice.
"""

import io
from datetime import datetime, time, timedelta
from decimal import Decimal
from uuid import uuid4

from django.utils import timezone

from brackets import actions as brackets
from brackets.models import Bracket, Entrant
from league import ledger
from league.actions import nights, players, seasons, tables
from league.actions.nights import Night
from league.errors import Refused
from league.models import Adjustment, CheckIn, Member, Player, Result, Season, Table, writing
from league.models.table import night_of, this_night
from leaguenight import backup
from tests.conftest import signed_in
from tests.factories import (
    AdjustmentFactory,
    BracketFactory,
    OrganizerFactory,
    SeasonFactory,
    TableFactory,
    player,
)
from tests.forms import form_on, send

BY = "A test"
WRITES = []
AUTUMN = {
    "slug": "autumn",
    "system": "own",
    "place_points": "5,2,0,-2",
    "formula": "knockouts + min(all_rebuys, 1)",
    "best_results": 1,
}


def write(function):
    WRITES.append(function)
    return function


def at(nights_ago, clock):
    day = this_night() - timedelta(days=nights_ago)
    return datetime.combine(day, clock, timezone.get_default_timezone())


class Club:
    """Two seasons that share three players, a playoff and a free bracket.

    Autumn has its own points, and only each player's best result counts there.
    """

    def __init__(self, dice, clock):
        self.dice, self.clock = dice, clock
        self.account = OrganizerFactory()
        spring, autumn = SeasonFactory(slug="spring", playoff_size=4), SeasonFactory(**AUTUMN)
        for season, nights_ago, places in [
            (spring, 14, "Ada Bram Cleo Dario"),
            (spring, 7, "Elif Ada=Bram Femi"),
            (spring, 0, "Cleo Femi Dario Elif"),
            (autumn, 7, "Gus Cleo Bram Ada"),
        ]:
            TableFactory(season=season, played_at=at(nights_ago, time(19)), places=places)
        AdjustmentFactory(season=spring, player=player("Femi"), played_at=at(7, time(21)))
        playoff = Bracket(name="Playoff", slug="playoff", season=spring)
        playoff.qualifiers = [line.player_id for line in seasons.qualifiers(spring, 4)]
        brackets.create(playoff, brackets.top_of(spring, 4), by=BY)
        BracketFactory(slug="free", entrants=["Gus", "Ada", "A guest"], single=True)

    def any(self, rows):
        if not (rows := list(rows.order_by("pk") if hasattr(rows, "order_by") else rows)):
            raise Refused("There is none.")
        return self.dice.choice(rows)

    def season(self):
        return self.any(Season.objects.filter(is_closed=False))

    def table(self):
        return self.any(Table.objects.filter(status="finished", is_final=False))

    def player(self, not_at=None):
        seated = not_at.results.values("player") if not_at else []
        return self.any(Player.offered().exclude(pk__in=seated))

    def bracket(self):
        return self.any(Bracket.objects.all())

    def places(self, ids=None):
        ids = ids or self.dice.sample(list(Player.offered().values_list("pk", flat=True)), 4)
        return {pk: place for place, pk in enumerate(self.dice.sample(ids, len(ids)), 1)}

    def moment(self):
        """In a round that exists, between two, at midnight, or after it."""
        clock = self.any([time(19), time(19), time(20), time(0), time(0, 30)])
        return at(self.any([0, 0, 6, 7, 13, 14, 20]), clock)

    def name(self):
        return f"{self.any(['Aa', 'Mo', 'Zy'])}{self.dice.randrange(10**6)}"

    def press(self, address, *buttons, **entered):
        client = signed_in(self.account)
        page = client.get(address)
        for button in buttons:
            page = send(client, form_on(page, button), **entered)
        if not page.redirect_chain:
            raise Refused(f"{address} did not save.")


def saved(row, **fields):
    row.refresh_from_db()
    for name, value in fields.items():
        setattr(row, name, value)
    row.save()


def room(season):
    return f"/organize/seasons/{season.slug}/"


def in_admin(row, page="change"):
    return f"/admin/{row._meta.app_label}/{row._meta.model_name}/{row.pk}/{page}/"


def seated_at(table):
    return [seat.player_id for seat in table.seats]


@write
def enter_the_newest_table(club):
    tables.enter(club.season(), timezone.now(), club.places(), uuid4(), by=BY)


@write
def backdate_a_table(club):
    tables.enter(club.season(), club.moment(), club.places(), uuid4(), by=BY)


@write
def enter_tables_around_midnight(club):
    season = club.season()
    for clock in (time(0), time(0, 30)):
        tables.enter(season, at(6, clock), club.places(), uuid4(), by=BY)
        yield


@write
def correct_a_table_on_its_page(club):
    table = club.table()
    places = {f"place-{pk}": place for pk, place in club.places(seated_at(table)).items()}
    club.press(f"{room(table.season)}tables/{table.pk}/", "Save", **places)


@write
def correct_who_played_and_when(club):
    table = club.table()
    tables.report(table, club.moment(), club.places(), table.version, by=BY)


@write
def move_a_table_to_another_round(club):
    table = club.table()
    saved(table, played_at=table.played_at + timedelta(minutes=club.any([-10, 10])))


@write
def move_a_table_to_another_night(club):
    table = club.table()
    table.played_at = club.moment()
    table.save(update_fields=["played_at"])


@write
def move_a_table_to_another_season(club):
    table = club.table()
    other = club.any(Season.objects.exclude(pk=table.season_id))
    club.press(in_admin(table), "Save", season=other.pk)


@write
def label_a_table(club):
    club.press(in_admin(club.table()), "Save", label=club.name())


@write
def void_and_restore_a_table(club):
    table = club.table()
    club.press(f"{room(table.season)}tables/{table.pk}/void/", "Preview the change", "Void it")
    yield
    tables.set_void(table, False, by=BY)


@write
def delete_a_table(club):
    club.table().delete()


@write
def delete_a_table_in_the_admin(club):
    club.press(in_admin(club.table(), "delete"), "Yes")


@write
def delete_a_whole_night(club):
    table = club.table()
    table.season.tables.filter(night=table.night).delete()


@write
def replace_a_results_player(club):
    table = club.table()
    saved(club.any(table.seats), player=club.player(not_at=table))


@write
def remove_and_add_a_seat(club):
    table = club.table()
    club.any(table.seats).delete()
    yield
    table.results.create(player=club.player(not_at=table), place=1)


@write
def update_results_in_bulk(club):
    table = club.table()
    other = club.player(not_at=table)
    with writing():
        ledger.touch(table.season_id, table.played_at)
        Result.objects.filter(pk=club.any(table.seats).pk).update(player=other, place=1)


@write
def update_tables_in_bulk(club):
    table, moment = club.table(), club.moment()
    for fields in ({"label": club.name()}, {"played_at": moment, "night": night_of(moment)}):
        with writing():
            ledger.touch(table.season_id, min(moment, table.played_at))
            Table.objects.filter(pk=table.pk).update(**fields)
        yield


@write
def create_a_table_in_bulk(club):
    season, moment = club.season(), club.moment()
    with writing():
        ledger.touch(season.pk, moment)
        new = Table(season=season, played_at=moment, night=night_of(moment))
        [table] = Table.objects.bulk_create([new])
        places = club.places().items()
        Result.objects.bulk_create(Result(table=table, player_id=p, place=n) for p, n in places)


@write
def run_a_round(club):
    season = club.season()
    for person in Player.offered():
        nights.check_in(season, person, "here", by=BY)
    yield
    nights.open_round(season, [Night(season).free[:4]], uuid4(), by=BY)
    yield
    night = Night(season)
    leaver, stand_in = night.round[0].seats[0].player, club.any(night.free)
    nights.check_in(season, leaver, "away", by=BY)
    nights.seat_stand_in(season, leaver.pk, stand_in, repr(night.seated), by=BY)
    yield
    table = Night(season).round[0]
    tables.report(table, table.played_at, club.places(seated_at(table)), table.version, by=BY)


@write
def play_a_final(club):
    final = seasons.seat_final_table(club.season(), 2, (), by=BY)
    yield
    final.refresh_from_db()
    tables.report(final, final.played_at, club.places(seated_at(final)), final.version, by=BY)
    yield
    saved(final, status="void")


@write
def close_and_reopen_a_season(club):
    season = club.season()
    seasons.set_closed(season, True, by=BY)
    yield
    seasons.set_closed(season, False, by=BY)


@write
def adjust_on_its_page(club):
    entered = {"player": club.player().pk, "points": -5, "reason": "Late"}
    club.press(
        f"{room(club.season())}adjustments/", "Preview the change", "Add the adjustment", **entered
    )


@write
def change_an_adjustment(club):
    made = AdjustmentFactory(season=club.season(), player=club.player(), played_at=club.moment())
    yield
    saved(made, reason=club.name())
    yield
    saved(made, player=club.player(), season=club.season(), played_at=club.moment())


@write
def cancel_an_adjustment(club):
    tables.cancel_adjustment(club.any(Adjustment.objects.all()).pk, by=BY)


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
    first = club.any(bracket.draw().open)
    club.press(f"/organize/brackets/{bracket.slug}/matches/{first.number}/", "Seed")
    yield
    brackets.report(bracket, first.number, first.players[1].id, by=BY)


@write
def crown_a_playoffs_champion(club):
    bracket = club.any(Bracket.objects.exclude(season=None))
    while waiting := bracket.draw().open:
        brackets.report(bracket, waiting[0].number, club.any(waiting[0].players).id, by=BY)
    yield
    bracket.reports.order_by("number").last().delete()


@write
def withdraw_and_return(club):
    entrant = club.any(Entrant.objects.all())
    brackets.set_withdrawn(entrant.bracket, entrant.pk, True, by=BY)
    yield
    saved(entrant, withdrawn=False)


@write
def reseed(club):
    bracket = club.bracket()
    bracket.reports.all().delete()
    yield
    brackets.reseed(bracket, [club.name(), *map(str, bracket.entrants.all()[1:])], by=BY)


@write
def make_and_delete_a_playoff(club):
    season = club.season()
    bracket = Bracket(name=club.name(), slug="late", season=season)
    brackets.create(bracket, brackets.top_of(season, 2), by=BY)
    yield
    club.press(in_admin(bracket, "delete"), "Yes")


@write
def restore_a_backup(club):
    backup.write(file := io.BytesIO())
    enter_the_newest_table(club)
    rename_in_the_shell(club)
    yield
    backup.restore(io.BytesIO(file.getvalue()), replace=True, by=BY)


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
