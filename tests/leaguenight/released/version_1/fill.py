"""Fills a new league through the actions of release 1. It runs on that release's code only."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import count
from unittest.mock import patch
from uuid import UUID

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.utils import timezone
from league.sheets import tables as sheets

from brackets import actions as brackets
from brackets import challonge
from brackets.models import Bracket
from league.actions import helpers, import_plan, importing, nights, players, seasons, tables
from league.models import Player, Season, Upload, writing

BY = "olive"
NAMES = "Ada Quill,Bram Reed,Cleo Marsh,Dario Venn,Émile Roux,Finn Pike,Gita Vale,Jan,蒼太,Ada Q"
AUTUMN = b"""table,played_at,player,place,adjustment,reason
1,2025-10-02,Ada Quill,1,,
1,2025-10-02,Bram Reed,2,,
1,2025-10-02,Cleo Marsh,3,,
1,2025-10-02,Hugo Birch,4,,
2,2025-10-09 19:30,Hugo Birch,1,,
2,2025-10-09 19:30,Cleo Marsh,2,,
2,2025-10-09 19:30,Bram Reed,2,,
2,2025-10-09 19:30,Dario Venn,4,,
,2025-10-10,Dario Venn,,1.50,Brought the cards
"""
tokens = (UUID(int=number) for number in count(1))


class Clock(datetime):
    """It moves only when told to, so that both databases come to hold the same rows."""

    moment = datetime(2026, 1, 15, 18, tzinfo=UTC)

    @classmethod
    def now(cls, tz=None):
        return cls.moment


def wait(**time):
    Clock.moment += timedelta(**time)


def player(name):
    return Player.objects.get(name__startswith=name)


def placed(text):
    """`"Bram Cleo=Finn Jan"` is the places 1, 2, 2, 4."""
    places = {}
    for tied in text.replace("Ada", "Ada_Qu").split():
        ids = [player(name.replace("_", " ")).pk for name in tied.split("=")]
        places |= dict.fromkeys(ids, len(places) + 1)
    return places


def enter(season, places):
    return tables.enter(season, Clock.moment, places, next(tokens), by="sam")


def report(table, text):
    return tables.report(table, table.played_at, placed(text), table.version, by="sam")


def accounts():
    def join(name, kind, by=BY):
        user = User(username=name, password=make_password("felt and gold", name.ljust(22, "x")))
        helpers.accept(helpers.invite(kind, by=by), user)
        return user

    join("olive", helpers.Kind.FIRST, by="The command line")
    sam = join("sam", helpers.Kind.SCOREKEEPER)
    join("orla", helpers.Kind.ORGANIZER)
    helpers.remove(join("tom", helpers.Kind.SCOREKEEPER), by=BY)
    helpers.cancel(helpers.invitation_for(helpers.invite(helpers.Kind.ORGANIZER, by=BY)), by=BY)
    helpers.invite(helpers.Kind.SCOREKEEPER, by=BY)
    helpers.invite(helpers.Kind.RESET, sam, by=BY)


def bring_in(slug, **rules):
    sheet = sheets.read(AUTUMN, sheets.Options(), UTC)
    with writing():
        plan = import_plan.plan(sheet, import_plan.season_for(slug, rules))
        importing.carry_out(plan, f"{slug}.csv", by=BY)
    return plan.season


def spring(everyone):
    season = Season(name="Spring League", slug="spring", playoff_size=4, qualifying_tables=1)
    seasons.start(season, [], by=BY)
    enter(season, placed("Ada Bram Cleo Dario Gita"))
    wait(hours=1, minutes=3, seconds=10)
    enter(season, placed("Émile Ada Finn Jan"))
    wait(seconds=30)  # The same minute, and yet priced after the table before.
    enter(season, placed("Ada Émile=Bram=蒼太"))
    wait(days=7, seconds=20)
    enter(season, placed("Ada=Bram=Cleo=Finn"))
    wait(hours=1)
    enter(season, placed("Cleo=Dario Gita Jan"))
    wait(hours=5)  # Past midnight, on the same night.
    twin = Player.objects.get(name="Ada Q")
    enter(season, placed("Bram Finn Gita") | {twin.pk: 4})
    wait(days=6, hours=17)
    report(enter(season, placed("Jan Gita Finn Émile")), "Gita Jan Finn Émile")
    wait(minutes=30)
    tables.set_void(enter(season, placed("Dario=Cleo=Bram=Jan")), True, by=BY)
    tables.set_void(restored := enter(season, placed("Finn 蒼太 Ada Gita")), True, by=BY)
    tables.set_void(restored, False, by=BY)
    for name, points, reason in [
        ("Gita", "-2", "GITA VALE - late"),
        ("Bram", "0.75", "=Helped Gita Vale to tidy up"),
        ("Jan", "5", "A slip"),
    ]:
        wait(minutes=1)
        when = Clock.moment
        tables.adjust(season, player(name), Decimal(points), reason, when, next(tokens), by=BY)
    tables.cancel_adjustment(season.adjustments.last().pk, by=BY)

    ada = player("Ada Qu")
    players.undo_merge(players.merge(twin, ada, by=BY), by=BY)
    players.merge(twin, ada, by=BY)
    players.rename(player("Finn"), "Finn Harrow", by=BY)

    wait(days=7)
    for comer in everyone[:9]:
        nights.check_in(season, Player.objects.get(pk=comer.pk), "here", by="sam")
    nights.check_in(season, player("蒼太"), "sitting out", by="sam")
    ids = [comer.pk for comer in everyone]
    nights.open_round(season, [ids[:4], ids[4:8]], next(tokens), by="sam")
    nights.swap(season, ids[3], ids[7], repr(nights.Night(season).seated), by="sam")
    wait(hours=1)
    report(nights.Night(season).round[0], "Jan Cleo Ada Bram")
    return season


def autumn():
    season = bring_in("autumn")
    bring_in("autumn", floor_at_zero="yes", minimum_share="10")
    season.refresh_from_db()
    season.is_public = False
    seasons.change(season, ["is_public"], by=BY)
    for closed in (True, False, True):
        seasons.set_closed(season, closed, by=BY)
    final = seasons.seat_final_table(season, 3, (), by=BY)
    places = {seat.player_id: 3 - index for index, seat in enumerate(final.seats)}
    tables.report(final, final.played_at, places, final.version, by="sam")


def bell(everyone):
    season = Season(name="Bell\x07 League", slug="bell", min_seats=2, points_per_seat=Decimal(5))
    seasons.start(season, everyone[:1], by=BY)
    enter(season, placed("Cleo=Dario"))
    wait(minutes=20)
    enter(season, placed("Dario Cleo"))


def win(bracket, number, side, score=""):
    winner = bracket.draw().match(number).players[side]
    brackets.report(bracket, number, winner.id, score, by="sam", confirm=True)


def playoffs(season):
    playoff = Bracket(name="Spring Playoff", slug="spring-playoff", season=season)
    brackets.create(playoff, brackets.top_of(season, 4), by=BY)
    win(playoff, 1, 0, "2-1")
    win(playoff, 2, 0)
    win(playoff, 2, 1, "0-2")

    cup = Bracket(name="Guest\x1b Cup", slug="cup", single=True, third_place=True, is_public=False)
    entrants = ["Ada Quill", "Wim Alder", "Gita Vale", "Zoë <Merrit>"]
    brackets.create(cup, entrants, by=BY)
    brackets.reseed(cup, [*entrants, "Yara Linden", "Jan"], by=BY)
    win(cup, 1, 0, "3-1")
    for name, withdrawn in [("Yara", True), ("Yara", False), ("Wim", True)]:
        entrant = cup.entrants.get(guest_name__startswith=name)
        brackets.set_withdrawn(cup, entrant.pk, withdrawn, by="sam", confirm=True)
    exported = challonge.write("Replayed Playoff", playoff.draw())
    brackets.adopt(*challonge.read(exported.encode()), "replayed", by=BY)


def fill():
    with patch.object(timezone, "datetime", Clock):
        accounts()
        everyone = players.find_or_add(NAMES.split(","), by=BY)
        season = spring(everyone)
        autumn()
        bell(everyone)
        bring_in("mistake")
        importing.undo(importing.last_import().pk, by=BY)
        playoffs(season)
        players.anonymize(player("Gita"), by=BY)
        Upload.objects.create(id=next(tokens), file_name="waiting.csv", content=AUTUMN)
