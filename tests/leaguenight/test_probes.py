"""What the server's watcher asks of each live page, and which of a phone's news is urgent."""

from bs4 import BeautifulSoup
from django.test import Client

from league.actions import field, nights, tables
from league.web.responses import FINGERPRINT, PROBE
from leaguenight.play.actions import codes, phones
from leaguenight.play.phone_slice import is_urgent, shown_on
from leaguenight.play.views.doors import COOKIE, SCREEN_COOKIE
from tests.factories import (
    SeasonFactory,
    TableFactory,
    day,
    drawn_field,
    open_table,
    phone_of,
    player,
)
from tests.helpers import HTMX, queries
from tests.leaguenight import routes

BY = "A test"


def probe(client, address):
    return client.get(address, headers=HTMX, **{PROBE: True}).get(FINGERPRINT)


def live_parts(client, addresses):
    """The address of each of these pages' live part, if it has one."""
    for address in addresses:
        page = client.get(address)
        if page.status_code == 200 and page["Content-Type"].startswith("text/html"):
            parts = BeautifulSoup(page.text, "html.parser").select("[data-live]")
            assert len(parts) <= 1, address  # A page has one stream.
            yield from (part["hx-get"] for part in parts)


def test_every_live_page_answers_a_probe_and_a_visitors_ignores_what_is_private(organizer):
    addresses = [path for name, path in routes.addresses().items() if name not in routes.FILES]
    secret, visitor = SeasonFactory(is_public=False), Client()
    public = {part: probe(visitor, part) for part in live_parts(visitor, addresses)}
    own = {part: probe(organizer, part) for part in live_parts(organizer, addresses)}
    assert (len(public), len(own)) == (10, 15)
    assert all([*public.values(), *own.values()])
    assert own == {part: probe(organizer, part) for part in own}

    TableFactory(season=secret, places="W X Y Z")
    assert public == {part: probe(visitor, part) for part in public}
    ours = {part: probe(visitor, part) for part in own.keys() - public.keys()}
    assert not any(ours.values())


def test_a_probe_renders_a_public_page_for_all_of_its_watchers(client, season):
    before = probe(client, "/seasons/spring/")
    TableFactory(season=season)
    assert probe(client, "/seasons/spring/") != before
    assert queries(lambda: client.get("/seasons/spring/", headers=HTMX)) <= 2


def test_each_private_tv_gets_its_own_page_and_the_newest_code(season):
    accesses = [codes.open_night(host, by=BY) for host in (season, SeasonFactory())]
    screens = [Client(), Client()]
    for screen, access in zip(screens, accesses, strict=True):
        screen.cookies[SCREEN_COOKIE] = access.screen_code

    def codes_shown(screen):
        page = screen.get("/play/screen/", headers=HTMX | {"Host": "192.168.1.20"})
        assert "no-store" in page["Cache-Control"]
        return [access.code in page.text.replace("-", "") for access in accesses]

    assert list(map(codes_shown, screens * 2)) == [[True, False], [False, True]] * 2
    before = probe(screens[0], "/play/screen/")
    codes.replace_code(accesses[0], by=BY)
    assert probe(screens[0], "/play/screen/") not in (before, None)
    assert codes_shown(screens[0]) == [False, False]
    assert not probe(Client(), "/play/screen/")


def test_a_phone_that_asks_for_a_name_is_watched_until_it_is_answered(client, season):
    phone_of("Ada", season)
    client.cookies[COOKIE] = "second"
    asker = phones.let_in(codes.open_night(season, by=BY).code, "second")
    phones.take_name(asker, player("Ada"))
    assert probe(client, "/play/answer/")
    phones.answer_claim(asker, player("Ada"), True, by=BY)
    assert not probe(client, "/play/answer/")


def urgency(season, names, write):
    """For each of their phones: whether the news is urgent, or None if it has none."""
    secrets = [phone_of(name, season).cookies[COOKIE].value for name in names]
    before = shown_on(secrets)
    write()
    after = shown_on(secrets)
    return [None if before[s] == after[s] else is_urgent(before[s], after[s]) for s in secrets]


def test_a_result_is_urgent_for_its_own_table_and_a_rank_can_wait(season):
    TableFactory(season=season, played_at=day(0), places="E F G H")
    nights.check_in(season, player("Z"), "here", by=BY)
    table = open_table(season, "AEBC")
    places = {player(name).pk: place for place, name in enumerate("AEBC", 1)}

    def report():
        table.refresh_from_db()
        tables.report(table, table.played_at, places, table.version, by=BY)

    assert urgency(season, "AFZ", report) == [True, False, None]


def test_a_call_is_urgent(season):
    assert urgency(season, "AZ", lambda: open_table(season, "ABCD")) == [True, None]


def test_how_many_are_still_in_can_wait_at_the_other_tables(db):
    season, names = SeasonFactory(max_seats=18), [f"P{number}" for number in range(18)]
    running = drawn_field(season, names)
    chairs = running.play().chairs
    out = player("P0").pk
    elsewhere = next(name for name in names if chairs[player(name).pk].table != chairs[out].table)
    found = urgency(season, ["P0", elsewhere], lambda: field.put_out(running, out, by=BY))
    assert found == [True, False]
