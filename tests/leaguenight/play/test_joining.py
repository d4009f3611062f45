"""From the scan to being checked in, and every way in which a phone's access ends."""

import io
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.test import Client

from league.actions import nights, players
from league.actions.anonymizing import anonymize
from league.ledger import standings
from league.models import Change, Player, Receipt
from league.models.moments import this_night
from league.web import picking
from leaguenight.backups import archive
from leaguenight.play.actions import codes, limits, phones
from leaguenight.play.models import PersonalLink, Phone, PhoneAccess
from leaguenight.play.views.doors import COOKIE
from leaguenight.server import pools
from tests.clients import Browser
from tests.factories import (
    BracketFactory,
    SeasonFactory,
    TableFactory,
    crowd,
    open_table,
    phone_of,
    player,
)
from tests.forms import form_on, send
from tests.helpers import HTMX, changes_nothing, words

BY = "A test"


@pytest.fixture
def night(season):
    TableFactory(season=season, places="Ada Bram Cleo Dario")
    return codes.open_night(season, by=BY)


def scan(night, phone=None):
    phone = phone or Browser()
    phone.page = send(phone, form_on(phone.get("/play/in/"), "Go in"), code=night.code)
    return phone


def choose(phone, **entered):
    return phone.post("/play/name/", entered, follow=True)


def not_me(phone):
    return send(phone, form_on(phone.get("/play/"), "I am not"))


def playing_as(phone):
    visit = phones.visit_of(Phone.with_secret(phone.cookies[COOKIE].value))
    return visit.player.name if visit else None


def here(night):
    return sorted(night.season.check_ins.values_list("player__name", flat=True))


def test_a_player_taps_their_name_or_types_one_and_makes_no_session(night):
    ada, newcomer = scan(night), scan(night)
    send(ada, form_on(ada.page, "Check in"), who=player("Ada").pk)
    send(newcomer, form_on(newcomer.page, "Join"), name="Quill")
    assert [playing_as(ada), playing_as(newcomer)] == here(night) == ["Ada", "Quill"]
    assert not Session.objects.exists()


def test_the_code_can_be_typed_loosely_and_a_wrong_one_is_told(night, client):
    assert "not tonight's" in words(client.post("/play/in/", {"code": night.screen_code}))
    assert not Phone.objects.exists()
    typed = f" {night.code[:4]}-{night.code[4:]}".lower().replace("o", "0")
    assert "Who are you?" in words(client.post("/play/in/", {"code": typed}, follow=True))


def test_a_phone_is_remembered_for_next_week_but_needs_its_code(night):
    ada = phone_of("Ada", night.season)
    PhoneAccess.objects.update(night=this_night() - timedelta(days=7))
    tonight = codes.open_night(night.season, by=BY)
    assert playing_as(ada) is None
    send(ada, form_on(scan(tonight, ada).page, "Check in"))
    assert here(tonight) == ["Ada"]


@pytest.mark.parametrize("was_here", [False, True])
def test_not_me_takes_back_only_its_own_check_in(night, was_here):
    if was_here:
        nights.check_in(night.season, player("Ada"), "here", by=BY)
    choose(phone := scan(night), who=player("Ada").pk)
    assert "Who are you?" in words(not_me(phone))
    assert (playing_as(phone), here(night)) == (None, ["Ada"] * was_here)


def test_a_typed_name_that_is_like_one_on_the_list_is_asked_about(night):
    phone = scan(night)
    with changes_nothing():
        assert "That name is on the list" in words(choose(phone, name="ada"))
        asked = choose(phone, name="Darío")
    send(phone, form_on(asked, "No, I am new"))
    assert playing_as(phone) == "Darío"


def test_names_of_another_private_season_are_not_shown(night):
    TableFactory(season=SeasonFactory(is_public=False), places="Hush Mum Quiet Still")
    TableFactory(season=SeasonFactory(), places="Ada Bram Cleo Famous")
    players.merge(player("Alias"), player("Quiet"), by=BY)
    phone = scan(night)
    assert "Famous" in phone.page.text
    answers = [phone.page, phone.get("/play/name/?q=hus"), choose(phone, who=player("Hush").pk)]
    answers += [choose(scan(night), name=name) for name in ("hush", "Húsh", "Alias")]
    assert not any(name in answer.text for answer in answers for name in ("Hush", "Quiet"))
    choose(phone, name="Mum")
    assert playing_as(phone) == "Mum"


def test_a_long_list_is_searched(night):
    crowd(night.season, 450)
    phone = scan(night)
    assert phone.page.text.count('name="who"') < 150
    assert "Guest 449" in phone.get("/play/name/?q=449").text


@pytest.mark.parametrize(("button", "holders"), [("Yes", [None, "Ada"]), ("No", ["Ada", None])])
def test_a_held_name_needs_the_organizers_yes(night, scorekeeper, button, holders):
    old, new = phone_of("Ada", night.season), scan(night)
    assert "the organizer must say yes" in words(choose(new, who=player("Ada").pk))
    assert new.get("/play/answer/", headers=HTMX).status_code == 304
    assert (playing_as(new), here(night)) == (None, [])
    send(scorekeeper, form_on(scorekeeper.get(f"/organize/nights/{night.pk}/names/"), button))
    assert [playing_as(old), playing_as(new)] == holders
    assert new.get("/play/answer/", headers=HTMX)["HX-Redirect"] == "/play/"
    assert here(night) == ["Ada"] * (button == "Yes")


def test_a_personal_link_works_once_and_only_its_digest_is_kept(night, scorekeeper):
    old, new, late = phone_of("Ada", night.season), Browser(), Browser()
    page = scorekeeper.get(f"/organize/nights/{night.pk}/names/")
    secret = send(scorekeeper, form_on(page, "Link Ada")).context["qr_url"].split("#")[1]
    kept = [list(model.objects.values()) for model in (PersonalLink, Receipt, Change)]
    assert secret not in str(kept)
    new.post("/play/link/", {"code": secret})
    assert "has been used" in words(late.post("/play/link/", {"code": secret}))
    assert [playing_as(phone) for phone in (old, new, late)] == [None, "Ada", None]


@pytest.mark.parametrize("door", ["/play/link/", "/play/in/"])
def test_a_used_link_or_an_old_code_leads_a_phone_that_is_in_back_to_its_page(night, door):
    ada, used = Browser(), {"code": phones.make_link(night, player("Ada"), by=BY)}
    ada.post("/play/link/", used)
    assert "This phone is still Ada" in words(ada.post(door, used))
    assert "Ada" not in words(Browser().post(door, used))


def test_taking_a_guests_name_makes_them_that_player(night):
    bracket = BracketFactory(entrants=["Ada", "Visitor"], is_public=False)
    phone = scan(codes.open_night(bracket, by=BY))
    assert "Bram" not in phone.page.text
    guest = bracket.entrants.get(guest_name="Visitor")
    choose(phone, who=f"guest-{guest.pk}")
    assert bracket.entrants.get(pk=guest.pk).player.name == playing_as(phone) == "Visitor"


def restore(night):
    archive.write(file := io.BytesIO())
    file.seek(0)
    archive.restore(file, replace=True, by=BY)


ENDINGS = {
    "ended": lambda night: codes.end_night(night, by=BY),
    "replaced": lambda night: codes.replace_code(night, by=BY),
    "released": lambda night: phones.release(player("Ada"), by=BY),
    "anonymized": lambda night: anonymize(player("Ada"), by=BY),
    "restored": restore,
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_access_ends(night, ending):
    ada, secret = phone_of("Ada", night.season), phones.make_link(night, player("Ada"), by=BY)
    form = form_on(ada.get("/play/welcome/"), "Check in")
    ENDINGS[ending](night)
    with changes_nothing():
        assert "Nothing was saved" in words(send(ada, form))
        assert "has been used" in words(Browser().post("/play/link/", {"code": secret}))
    assert ada.get("/play/", headers=HTMX)["HX-Redirect"] == "/play/"
    assert ("Who are you?" in words(scan(night).page)) == (ending in ("released", "anonymized"))


def test_a_phone_follows_a_rename_a_merge_and_its_undoing(night):
    phone = phone_of("Addy", night.season)
    players.rename(player("Addy"), "Addie", by=BY)
    assert playing_as(phone) == "Addie"
    merge = players.merge(player("Addie"), player("Ada"), by=BY)
    assert playing_as(phone) == "Ada"
    players.undo_merge(merge, by=BY)
    assert playing_as(phone) == "Addie"


def test_a_phone_does_not_keep_an_unused_player(night):
    phone = phone_of("Passing", night.season)
    players.delete_unused(Player.objects.filter(name="Passing"))
    assert playing_as(phone) is None


def test_a_phone_may_add_and_ask_for_only_so_many_names(night):
    adder, asker = scan(night), scan(night)
    for name in ["Kit", "Lorenzo", "Mo", "Nadia", "Oz"]:
        choose(adder, name=name, new=name)
        not_me(adder)
        phone_of(name, night.season)
        nights.check_in(night.season, player(name), "here", by=BY)
        choose(asker, who=player(name).pk)
    with changes_nothing():
        assert "has added 5 names" in words(choose(adder, name="Quill"))
        assert "has asked for 5 names" in words(choose(asker, who=player("Kit").pk))
    assert playing_as(scan(night)) is None
    choose(adder, who=player("Ada").pk)
    assert playing_as(adder) == "Ada"


def test_a_night_lets_in_only_so_many_phones_until_its_code_is_replaced(night):
    scan(night)
    night.tallies.update(count=limits.NEW_PHONES.a_night)
    assert "has let in 5000 phones" in words(scan(night).page)
    codes.replace_code(night, by=BY)
    assert "Who are you?" in words(scan(PhoneAccess.objects.get()).page)


def test_a_resend_shows_a_phone_nothing_of_the_history(night):
    phone = scan(night)
    form = form_on(phone.page, "Join")
    send(phone, form, name="Quill")
    changed = words(send(phone, form, name="Xanthe"))
    assert "Already saved. What you have changed since then was not saved." in changed


@pytest.mark.parametrize("of_bracket", [False, True])
def test_the_tv_shows_a_private_night_and_its_code_until_its_link_is_replaced(db, of_bracket):
    host = BracketFactory(is_public=False) if of_bracket else SeasonFactory(is_public=False)
    night, tv = codes.open_night(host, by=BY), Browser()
    assert "not tonight's code for the TV" in words(tv.post("/play/tv/", {"code": night.code}))
    tv.post("/play/tv/", {"code": night.screen_code})
    codes.replace_code(night, by=BY)
    night.refresh_from_db()
    page = tv.get("/play/screen/")
    assert night.code in page.text.replace("-", "")
    assert "no-store" in page["Cache-Control"]
    codes.replace_code(night, by=BY, screen_too=True)
    assert tv.get("/play/screen/").url == "/play/tv/"


def test_no_public_page_has_a_code(night, client):
    for path in ["/", "/play/", "/play/tv/", "/seasons/spring/", "/seasons/spring/screen/"]:
        text = client.get(path).text.replace("-", "")
        assert night.code not in text
        assert night.screen_code not in text


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_phones_do_not_share_the_organizers_threads(method):
    asked = {"REQUEST_METHOD": method, "HTTP_COOKIE": "sessionid=1"}
    phone, organizer = (
        pools.pool_for(asked | {"PATH_INFO": at}) for at in ("/play/", "/organize/")
    )
    assert phone is not organizer


OLD, NEW = "192.168.1.20", "10.0.0.7"  # The made-up laptop has only the second.


def at(address, night, name):
    """A browser that scans a code with this address in it, and taps a name."""
    phone = scan(night, Client(headers={"Host": f"{address}:8000"}))
    phone.page = send(phone, form_on(phone.page, "Check in"), who=player(name).pk)
    return phone


def next_week(night):
    PhoneAccess.objects.update(night=this_night() - timedelta(days=7))
    return codes.open_night(night.season, by=BY)


def test_a_name_that_was_held_under_a_lost_address_is_a_tap_away(night):
    old = at(OLD, night, "Ada")
    new = at(NEW, tonight := next_week(night), "Ada")
    assert (playing_as(new), here(tonight)) == ("Ada", ["Ada"])
    assert "Who are you?" in words(scan(tonight, old).page)
    assert "must say yes" in words(at(OLD, tonight, "Ada").page)


@pytest.mark.parametrize(
    ("held_at", "asked_at"),
    [(OLD, OLD), (NEW, OLD), ("172.17.0.1", NEW), ("localhost", NEW), ("league.example", NEW)],
)
def test_a_name_whose_phone_can_still_come_needs_a_yes(night, settings, held_at, asked_at):
    settings.HOST_NAMES = [*settings.HOST_NAMES, "league.example"]
    at(held_at, night, "Ada")
    assert "must say yes" in words(at(asked_at, next_week(night), "Ada").page)


def test_a_name_in_use_tonight_needs_a_yes_until_the_code_is_replaced(night):
    ada = at(OLD, night, "Ada")
    assert (playing_as(at(NEW, night, "Ada")), playing_as(ada)) == (None, "Ada")
    codes.replace_code(night, by=BY)
    assert playing_as(at(NEW, PhoneAccess.objects.get(), "Ada")) == "Ada"


def yet_to_play(night):
    return [line.name for line in standings.yet_to_play(night.season)]


@pytest.mark.parametrize("scans_again", [False, True])
def test_a_name_that_a_phone_made_and_gave_up_is_deleted(night, scans_again):
    choose(phone := scan(night), name="Qiull")
    assert yet_to_play(night) == ["Qiull"]
    if scans_again:
        codes.replace_code(night, by=BY)
        scan(PhoneAccess.objects.get(), phone)
    not_me(phone)
    assert not Player.objects.filter(name="Qiull").exists()
    assert Change.objects.first().what == "Deleted a player"


def test_not_me_takes_a_wrong_tap_off_the_leaderboard_and_deletes_nobody_known(night):
    TableFactory(season=SeasonFactory(), places="Ada Bram Cleo Famous")
    night.season.members.create(player=player("Expected"))
    known, phone = [player(name) for name in ("Famous", "Expected", "Listed")], scan(night)
    for entered in ({"who": known[0].pk}, {"who": known[1].pk}, {"name": "Listed"}):
        choose(phone, **entered)
        assert len(here(night)) == 1
        not_me(phone)
    assert yet_to_play(night) == ["Expected"]
    assert len(Player.objects.in_bulk([one.pk for one in known])) == 3


@pytest.mark.parametrize("since", ["seated", "merged"])
def test_not_me_keeps_a_name_that_has_been_built_on(night, since):
    choose(phone := scan(night), name="Quill")
    if since == "seated":
        open_table(night.season, ["Quill", "Ada", "Bram", "Cleo"])
    else:
        players.merge(player("Quill"), player("Kept"), by=BY)
    before = Player.objects.count()
    not_me(phone)
    assert Player.objects.count() == before


@pytest.mark.parametrize(
    ("happening", "told"),
    [
        (ENDINGS["released"], "has released your name"),
        (ENDINGS["anonymized"], "no longer in the league"),
        (ENDINGS["replaced"], "has replaced the code"),
        (ENDINGS["ended"], "has ended the night"),
        (lambda night: player("Ada").delete(), "no longer in the league"),
        (
            lambda night: phones.use_link(phones.make_link(night, player("Ada"), by=BY), "x"),
            "Another phone",
        ),
    ],
)
def test_a_phone_is_told_why_its_name_or_its_night_went(season, happening, told):
    ada = phone_of("Ada", season)
    happening(PhoneAccess.objects.get())
    assert told in words(ada.get("/play/", follow=True))
    choose(scan(codes.open_night(season, by=BY), ada), name="Quill")
    assert told not in words(ada.get("/play/", follow=True))


def test_a_long_list_has_those_who_came_without_a_phone_and_still_knows_the_rest(
    night, monkeypatch
):
    monkeypatch.setattr(picking, "LISTED_WHOLE", 5)
    monkeypatch.setattr(picking, "MOST_SHOWN", 4)
    nights.check_in(night.season, player("Yolanda"), "here", by=BY)
    choose(scan(night), name="Zacharias")
    phone = scan(night)
    listed = phone.get("/play/name/").text
    assert [name in listed for name in ("Ada", "Yolanda", "Zacharias")] == [True, True, False]
    assert "I am Zacharias" in choose(phone, name="Zacharia").text
