"""Adds what release 2 brought to release 1's league. It runs on release 2's code only."""

import io
import re
from datetime import date
from decimal import Decimal
from unittest.mock import patch

from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from django.utils import timezone
from league.scoring import DNF, Details
from PIL import Image
from version_1 import fill as first
from version_1.fill import BY, Clock, placed, player, tokens, wait

from brackets import actions as brackets
from brackets.actions import calls
from brackets.models import Bracket
from league import presets
from league.actions import clock, field, nights, seasons, tables, venue
from league.models import Season
from league.models.table import Occasion
from leaguenight.chat import actions as chat
from leaguenight.club import logos
from leaguenight.club.actions import identity
from leaguenight.keys import actions as keys
from leaguenight.play.actions import codes, links, phones, reports

REGULARS = ["Ada Quill", "Bram Reed", "Cleo Marsh", "Dario Venn", "Émile Roux", "Finn Harrow"]


def start(name, slug, preset, **settings):
    season = Season(name=name, slug=slug, **presets.BY_KEY[preset].settings | settings)
    seasons.start(season, [], by=BY)
    return season


def check_in(season, names):
    for name in names:
        nights.check_in(season, player(name), "here", by="sam")
    return [player(name).pk for name in names]


def club():
    picture = io.BytesIO()
    Image.new("RGB", (60, 30), "navy").save(picture, "PNG")
    look = {
        "name": "The Made-Up Club",
        "colour": "#7a1f3d",
        "night": date(2026, 1, 15),
        "repeats": 7,
        "place": "The back room",
        "house_rules": "# Manners\n- Phones face down",
        "links": "Our chat https://chat.example/club",
    }
    identity.change(look, logo=logos.read(io.BytesIO(picture.getvalue())), by=BY)
    venue.choose_address("192.168.1.20", by=BY)
    address = chat.Address("json://127.0.0.1:9/never-posted-to", "JSON")
    chat.change(address, ["results"], [Season.objects.get(slug="autumn")], by=BY)


def riichi():
    season = start("Riichi Club", "riichi", "riichi", best_results=2)
    for order, scores, occasion in [
        ("Ada Bram Cleo Dario", [42300, 30000, 29000, 18700], Occasion(game="East")),
        ("Cleo Ada=Dario Bram", [45000, 28000, 28000, 19000], Occasion(Decimal(2), "South")),
        ("Bram Dario Ada Cleo", [50000, 40000, 31000, -1000], Occasion(venue="The Heron")),
    ]:
        wait(hours=1)
        places = placed(order)
        details = {pk: Details(Decimal(score)) for pk, score in zip(places, scores, strict=True)}
        tables.enter(
            season, Clock.moment, places, next(tokens), by="sam", details=details, occasion=occasion
        )


def poker():
    season = start("Pub Poker", "poker", "poker", table_size=3)
    tables.enter(
        season, Clock.moment, placed("Ada Bram") | {player("Jan").pk: DNF}, next(tokens), by=BY
    )
    wait(minutes=5)
    ids = check_in(season, REGULARS[:4])
    over = field.draw(season, ids, by="sam")
    field.put_out(over, ids[0], by="sam", knocked_out_by=ids[1])
    field.re_enter(over, ids[0], by="sam")
    for out in ids[1:]:
        field.put_out(over, out, by="sam")
    wait(hours=2)
    running = field.draw(season, ids, by="sam")
    field.enter_late(running, player("Finn"), by="sam")
    field.put_out(running, ids[2], by="sam")


def corrected_sheet(folder):
    rows = ["Date,Ada Quill,Bram Reed,Cleo Marsh,Ilse Moor", "2026-01-02,1,2,3,4"]
    for last, flags in [("2026-01-09,4,3,2,1", []), ("2026-01-09,3,4,2,1", ["--take-changed"])]:
        (folder / "sheet.csv").write_text("\n".join([*rows, last]), encoding="utf-8")
        call_command("import_results", folder / "sheet.csv", "--season", "sheet", *flags)


def play(bracket, most=99):
    while most and (waiting := bracket.draw().open):
        brackets.report(bracket, waiting[0].number, waiting[0].players[0].id, "2-1", by="sam")
        most -= 1


def weeklies():
    season = start("Weeklies", "weeklies", "weekly")
    pools = Bracket(name="Week 1", slug="week-1", counts_in=season, single=True)
    pools.opens_with, pools.pools, pools.advance = "round_robin", 2, 2
    brackets.create(pools, REGULARS, by=BY)
    play(pools)
    brackets.start_elimination(pools, by=BY)
    play(pools)
    swiss = Bracket(name="Week 2", slug="week-2", counts_in=season, reporting="confirmed")
    swiss.opens_with, swiss.swiss_rounds = "swiss", 2
    brackets.create(swiss, REGULARS[:5], by=BY)
    calls.name_stations(swiss, "Stage, Corner", by=BY)
    play(swiss)
    brackets.pair_round(swiss, by=BY)
    play(swiss, most=1)


def night_with_phones():
    season = start("Thursdays", "thursdays", "stakes", reporting="approved")
    night = codes.open_night(season, by=BY)
    phone = phones.let_in(night.code, "the secret of a made-up phone")
    phones.join_as(phone, player("Ada Qu"))
    links.make(night, player("Bram"), by=BY)
    nights.open_round(season, [check_in(season, REGULARS[:4])], next(tokens), by="sam")
    clock.set_length(season, 45, by="sam")
    clock.start(season, by="sam")
    phone.refresh_from_db()
    table = season.tables.get()
    reports.report_table(phones.visit_of(phone), table.pk, placed("Ada Cleo Bram Dario"), {})


def receipts():
    """A form that was saved, and a write by the API."""
    browser = Client(HTTP_HOST="localhost")
    browser.force_login(User.objects.get(username=BY), "django.contrib.auth.backends.ModelBackend")
    token = re.search(r'name="token" value="(.*?)"', browser.get("/organize/players/add/").text)[1]
    assert browser.post("/organize/players/add/", {"token": token, "names": "Nora Teal"}).url

    with patch("secrets.token_urlsafe", return_value="made-up"):
        headers = {"Authorization": f"Bearer {keys.make('Desk bot', by=BY)}"}
    answer = Client(HTTP_HOST="localhost", headers=headers | {"Idempotency-Key": "once"}).post(
        "/api/v1/seasons/thursdays/check-ins", {"player": "Jan"}, "application/json"
    )
    assert answer.status_code == 200


def fill(folder):
    first.fill()
    with patch.object(timezone, "datetime", Clock):
        wait(days=1)
        club()
        riichi()
        poker()
        corrected_sheet(folder)
        weeklies()
        night_with_phones()
        receipts()
