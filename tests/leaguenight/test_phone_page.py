"""/play/: what it says, and that a poll is never stale."""

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from brackets.actions.calls import name_stations
from brackets.actions.stages import start_elimination
from league.actions import field, nights, tables
from league.models import Player, Table
from league.web import cache
from leaguenight import demo
from leaguenight.play.actions import codes, phones
from leaguenight.play.models import PhoneAccess
from leaguenight.play.views import page
from tests.clients import Browser
from tests.factories import (
    AdjustmentFactory,
    BracketFactory,
    SeasonFactory,
    TableFactory,
    day,
    drawn_field,
    phone_of,
    player,
)
from tests.forms import form_on, send
from tests.helpers import HTMX, changes_nothing, queries, win, words

BY = "A test"
FOUR = ["Ada", "Bram", "Cleo", "Dario"]
POLL = HTMX | {"HX-Trigger": page.PART}


def come(season, names):
    for name in names:
        nights.check_in(season, player(name), "here", by=BY)


def seat(season, names):
    come(season, names)
    nights.open_round(season, [[player(name).pk for name in names]], by=BY)
    return season.tables.last()


def finish(table):
    places = {seat.player_id: place for place, seat in enumerate(table.seats, 1)}
    tables.report(table, table.played_at, places, Table.objects.get(pk=table.pk).version, by=BY)


def says(phone):
    return words(phone.get("/play/"))


def press(phone, button, address="/play/", **entered):
    return words(send(phone, form_on(phone.get(address), button), **entered))


def parsed(answer):
    part = BeautifulSoup(answer.text, "html.parser")
    for control in part.select("[name=token], [name=csrfmiddlewaretoken]"):
        del control["value"]
    for live in part.select("[data-live]"):
        del live["data-live"]
    return part


class Watcher:
    """Keeps the page as a browser does, from polls alone."""

    def __init__(self, name, host):
        self.phone, self.etag = phone_of(name, host), ""
        self.poll()

    def poll(self):
        """What was sent: nothing, the rank or the page."""
        answer = self.phone.get("/play/", headers=POLL | {"If-None-Match": self.etag})
        self.etag = answer["ETag"]
        if answer.status_code == 304:
            return "nothing"
        if target := answer.get("HX-Retarget"):
            self.shown.select_one(target).replace_with(parsed(answer).select_one(target))
            return "rank"
        self.shown = parsed(answer)
        return "page"

    def is_fresh(self):
        self.poll()
        cache.clear()
        fresh = parsed(self.phone.get("/play/", headers=POLL))
        return str(self.shown).split() == str(fresh).split()


def test_a_table_from_the_call_to_the_result(season):
    TableFactory(season=season, places="Bram Cleo Ada Dario")
    ada = phone_of("Ada", season)
    assert "You are not checked in" in says(ada)
    table = seat(season, ["Cleo", "Ada", "Bram", "Dario"])
    assert "Go to Table 1 Seat 2 1 Cleo 2 Ada 3 Bram 4 Dario" in says(ada)
    stake = Table.objects.get(pk=table.pk).stake
    assert f"1st +{stake / 100:.2f}" in says(ada)
    finish(table)
    paid = table.results.get(player=player("Ada")).change
    assert f"Your results tonight 2nd Table 1 +{paid / 100:.2f}" in says(ada)
    assert "Your rank" in says(ada)


def test_own_points_say_what_each_place_pays(db):
    season = SeasonFactory(system="own", place_points="5,2,0,-2")
    seat(season, FOUR)
    assert "1st +5.00 2nd +2.00 3rd 0.00 4th −2.00" in says(phone_of("Ada", season))


def test_a_private_season_shows_only_tonight(db):
    season = SeasonFactory(is_public=False)
    TableFactory(season=season, label="Long ago")
    finish(seat(season, FOUR))
    answer = phone_of("Ada", season).get("/play/")
    assert "Your results tonight" in words(answer)
    assert not [word for word in ("Your rank", "Long ago", "/seasons/") if word in answer.text]
    assert "no-store" in answer["Cache-Control"]


def test_sitting_out_coming_back_and_leaving(season):
    come(season, ["Ada"])
    ada = phone_of("Ada", season)
    form, stale = (form_on(ada.get("/play/"), button) for button in ("Sit out", "Leave"))
    assert "You are sitting out" in words(send(ada, form))
    with changes_nothing():
        assert "Already saved" in words(send(ada, form))
        assert "Nothing was changed" in words(send(ada, stale))
        assert "Nothing was changed" in press(ada, "Leave", presence="\0")
    assert "You are checked in" in press(ada, "Come back")
    assert "You are not checked in" in press(ada, "Leave")


def test_players_start_a_table_if_the_season_allows_it(season):
    seat(season, ["W", "X", "Y", "Z"])
    come(season, FOUR)
    ada, bram = phone_of("Ada", season), phone_of("Bram", season)
    others = [player(name).pk for name in FOUR[1:]]
    with changes_nothing():
        refused = ada.post("/play/table/", {"others": others}, follow=True)
    assert "the organizer decides" in words(refused)
    season.players_start_tables = True
    season.save()
    form, late = (form_on(phone.get("/play/table/"), "Start") for phone in (ada, bram))
    with changes_nothing():
        assert "no longer free" in words(send(ada, form, others=[*others, player("W").pk]))
        assert "this one has 2" in words(send(ada, form, others=others[:1]))
    assert "Go to Table 2 Seat 1" in words(send(ada, form, others=others))
    with changes_nothing():
        assert "Already saved" in words(send(ada, form, others=others))
        assert "checked in and free" in words(send(bram, late, others=others))


def test_a_field(season):
    running, ada = drawn_field(season, FOUR), phone_of("Ada", season)
    chair = running.play().chairs[player("Ada").pk]
    assert f"Go to Table {chair.table} Seat {chair.seat}" in says(ada)
    field.put_out(running, player("Ada").pk, by=BY)
    assert "You went out 4th Still in: 3 of 4" in says(ada)


def test_a_field_shows_the_stake_that_it_goes_on_to_pay(season):
    TableFactory(season=season, places="Ada Bram Elif Finn")
    running, ada = drawn_field(season, FOUR), phone_of("Ada", season)
    at_first = says(ada)
    AdjustmentFactory(season=season, player=player("Cleo"), points=500)
    shown = says(ada)
    for name in FOUR[1:]:
        field.put_out(running, player(name).pk, by=BY)
    stake = f"The stake is {season.tables.latest('id').stake / 100:.2f}."
    assert stake in shown
    assert stake not in at_first


def test_a_bracket_from_the_queue_to_the_end(db):
    everyone = [player(name).name for name in FOUR]
    cup = BracketFactory(entrants=everyone, single=True)
    ada, bram = phone_of("Ada", cup), phone_of("Bram", cup)
    assert "Play now You v Cleo" in says(bram)
    name_stations(cup, "1", by=BY)
    assert "Go to Station 1 You v Dario" in says(ada)
    assert "You are next in the queue You v Cleo" in says(bram)
    win(cup, 1, "Ada", "2-1")
    assert "Waiting for your opponent You v Winner of 2" in says(ada)
    assert "Lost 1-2" in says(phone_of("Dario", cup))
    assert "You finished 3rd" in press(bram, "Withdraw")
    win(cup, 3, "Ada")
    assert "You are the champion" in says(ada)
    with changes_nothing():
        late = ada.post("/play/withdraw/", {"bracket": cup.pk}, follow=True)
    assert "no matches left" in words(late)


def test_whoever_leaves_is_told_that_their_bracket_still_calls_them(season):
    come(season, FOUR)
    BracketFactory(entrants=FOUR, counts_in=season, began_at=timezone.now())
    ada, warning = phone_of("Ada", season), "You are still in this bracket"
    assert warning not in says(ada)
    assert warning in press(ada, "Leave for tonight")
    assert warning not in press(ada, "Withdraw")


def test_a_swiss_with_a_bye(db):
    everyone = [player(name).name for name in [*FOUR, "Elif"]]
    cup = BracketFactory(entrants=everyone, opens_with="swiss", swiss_rounds=2)
    assert "You have a bye in this round" in says(phone_of("Elif", cup))
    win(cup, 1, "Ada")
    assert "Waiting for the next round" in says(phone_of("Ada", cup))


def writes(season):
    """Each yield follows one write."""
    yield come(season, ["Ada"])
    yield nights.check_in(season, player("Ada"), "sitting out", by=BY)
    yield (table := seat(season, FOUR))
    yield (late := table.results.create(player=player("Elif")))
    yield late.delete()
    yield TableFactory(season=season, played_at=day(1), places="W X Y Z")
    yield AdjustmentFactory(season=season, player=player("X"), points=500)
    yield finish(table)
    yield AdjustmentFactory(season=season, player=player("Y"), points=900, played_at=day(2))
    yield TableFactory(season=season, played_at=timezone.now(), places="Z Y X W")
    yield tables.set_void(table, True, by=BY)
    yield Player.objects.filter(name="Bram").update(name="Bramwell")
    yield (running := drawn_field(season, FOUR))
    for name in FOUR[1:]:
        yield field.put_out(running, player(name).pk, by=BY)
    rules = {"opens_with": "round_robin", "advance": 2, "single": True, "season": season}
    yield (cup := BracketFactory(entrants=["Ada", "Cleo", "Dario"], **rules))
    yield name_stations(cup, "1", by=BY)
    for pairing in cup.tournament().open:
        yield win(cup, pairing.number, min(pairing.labels))
    yield start_elimination(cup, by=BY)
    yield win(cup, 4, "Ada")
    season.is_public = False
    yield season.save()


@pytest.mark.parametrize("rules", [{}, {"system": "own", "place_points": "5,2,0,-2"}])
def test_no_write_leaves_it_stale(db, rules):
    season = SeasonFactory(**rules)
    TableFactory(season=season)
    watchers = [Watcher(name, season) for name in ("Ada", "Dario")]
    for step, _ in enumerate(writes(season)):
        assert all(watcher.is_fresh() for watcher in watchers), step


def test_a_poll_is_sent_only_what_changed_for_that_player(season):
    TableFactory(season=season)
    cup = BracketFactory(entrants=[*FOUR, "E", "F", "G", "H"], season=season)
    ada = Watcher("Ada", season)
    seat(season, ["W", "X", "Y", "Z"])
    win(cup, 4, "Cleo")
    assert ada.poll() == "nothing"
    assert queries(ada.poll) <= 3
    AdjustmentFactory(season=season, player=player("W"), points=900, played_at=timezone.now())
    ada.poll()
    AdjustmentFactory(season=season, player=player("X"), points=900, played_at=timezone.now())
    assert ada.poll() == "rank"
    assert "1st before tonight" in ada.shown.text


@pytest.mark.parametrize("how", ["ended", "replaced", "released"])
def test_an_open_page_leaves_when_its_access_ends(season, how):
    ada = Watcher("Ada", season)
    if how == "released":
        phones.release(player("Ada"), by=BY)
    else:
        (codes.end_night if how == "ended" else codes.replace_code)(
            PhoneAccess.objects.get(), by=BY
        )
    assert ada.phone.get("/play/", headers=POLL | {"If-None-Match": ada.etag})["HX-Refresh"]
    assert "Scan tonight's QR code" in says(ada.phone)


def test_a_visitor_tries_the_demo_until_the_league_is_real(client, db):
    demo.add()
    assert "Try being a player" in words(client.get("/"))
    answer = send(client, form_on(client.get("/play/try/"), "Take a seat"))
    assert "Go to Table 1 Seat 1" in words(answer)
    assert PhoneAccess.objects.get().code not in answer.text + client.get("/").text
    late = form_on((other := Browser()).get("/play/try/"), "Take a seat")
    SeasonFactory()
    assert "Try being a player" not in words(client.get("/"))
    with changes_nothing():
        assert "in real use now" in words(send(other, late))
