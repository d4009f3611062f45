"""Who is answered in which language, and what never changes with it."""

import re
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import pytest
from babel.messages import Message
from bs4 import BeautifulSoup
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from brackets import weekly
from league.formats import signed, thousands
from league.models import Change, Season, when
from league.models.moments import this_night
from league.rules import formula
from leaguenight.club.actions import change_identity
from tests import catalogs
from tests.factories import TableFactory
from tests.forms import form_on, send
from tests.league.importing import samples
from tests.leaguenight import pseudo, routes
from tests.leaguenight.test_translation import SHOWN_ATTRIBUTES

BOARD, TV, EMBED = (f"/seasons/spring/{page}" for page in ("", "screen/", "embed/"))
GERMAN = {"Accept-Language": "de"}


def league_speaks(code):
    change_identity({"language": code}, by="olive")


def language_of(answer):
    return re.search(r'<html lang="([\w-]+)"', answer.text)[1]


@pytest.mark.parametrize(
    ("accepted", "chosen"),
    [
        ("de-AT,de;q=0.9,en;q=0.8", "de"),
        ("pt", "pt-br"),
        ("pt-PT", "pt-br"),
        ("da,en-US;q=0.7,de;q=0.5", "en-gb"),
        ("de;q=0,da", "ja"),
        ("*", "ja"),
        ("", "ja"),
        ("; not a header" * 99, "ja"),
    ],
)
def test_the_browser_chooses_and_otherwise_the_league(client, season, accepted, chosen):
    league_speaks("ja")
    for address in [BOARD, "/organize/sign-in/", "/play/", "/nowhere/"]:
        assert language_of(client.get(address, headers={"Accept-Language": accepted})) == chosen


def test_a_visitor_switches_by_a_link_and_it_is_remembered(client, season):
    page = BeautifulSoup(client.get(f"{BOARD}?q=al", headers=GERMAN).text, "html.parser")
    link = page.select_one("footer a[hreflang=ja]")["href"]
    assert link == "?q=al&lang=ja"
    assert page.select_one("footer a[hreflang=en-gb]").text == "English"
    assert language_of(client.get(BOARD + link, headers=GERMAN)) == "ja"
    assert language_of(client.get("/", headers=GERMAN)) == "ja"
    assert language_of(client.get("/?lang=xx%00", headers=GERMAN)) == "ja"
    assert language_of(Client().get(f"{BOARD}?q=al")) == "en-gb"


def test_the_admin_can_be_switched_too(organizer):
    assert language_of(organizer.get("/admin/league/player/?lang=de")) == "de"


def test_the_tv_follows_the_league_and_not_its_browser(client, season):
    client.get("/?lang=de")
    assert language_of(client.get(TV, headers=GERMAN)) == "en-gb"
    league_speaks("ja")
    assert language_of(client.get(TV, headers=GERMAN)) == "ja"
    assert language_of(client.get(f"{TV}?lang=pt-BR")) == "pt-br"


def test_an_embed_keeps_its_language_as_it_polls_and_sets_no_cookie(client, season):
    TableFactory(season=season)
    assert not client.get(f"{EMBED}?lang=de").cookies
    poll = {"HX-Request": "true", "HX-Current-URL": f"http://testserver{EMBED}?lang=de"}
    assert re.search(r"\d,\d\d<", client.get(EMBED, headers=poll).text)


def test_the_page_cache_keeps_languages_apart(client, season):
    english, german = client.get(BOARD), client.get(BOARD, headers=GERMAN)
    assert [language_of(each) for each in (english, german)] == ["en-gb", "de"]
    assert client.get(BOARD).text == english.text
    assert client.get(BOARD, headers=GERMAN | {"If-None-Match": english["ETag"]}).status_code == 200
    same = client.get(BOARD, headers=GERMAN | {"If-None-Match": german["ETag"]})
    assert same.status_code == 304
    assert {"Accept-Language", "Cookie"} <= set(same["Vary"].split(", "))


def test_a_poll_in_the_leagues_language_takes_two_queries(client, season):
    league_speaks("de")
    etag = client.get(TV)["ETag"]
    with CaptureQueriesContext(connection) as queries:
        assert client.get(TV, headers={"If-None-Match": etag}).status_code == 304
    assert len(queries) == 2


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("en-gb", ["5 Mar 2026, 19:30", "−1234.50", "1,500", "max(0.5, score)"]),
        ("de", ["5. März 2026, 19:30", "−1234,50", "1.500", "max(0,5; score)"]),
        ("pt-br", ["05/03/2026, 19:30", "−1234,50", "1.500", "max(0,5; score)"]),
        ("ja", ["2026年3月5日 19:30", "−1234.50", "1,500", "max(0.5, score)"]),
    ],
)
def test_dates_and_numbers_match_the_language(code, expected):
    moment = datetime(2026, 3, 5, 18, 30, tzinfo=UTC)
    with translation.override(code):
        found = [when(moment), signed(-123450), thousands(1500), formula.written("max(.5,score)")]
    assert found == expected


def machine_read(answer):
    """Each attribute that holds a number and no prose: ids, values, addresses and coordinates."""
    return [
        (tag.name, name, value)
        for tag in BeautifulSoup(answer.text, "html.parser").select("body *")
        for name, value in tag.attrs.items()
        if name not in SHOWN_ATTRIBUTES and re.fullmatch(r"[-\d.,:/% TMhHVL]*\d%?", str(value))
        if tag.get("type") != "text" or name != "value"  # The admin's dates, which it reads back.
        if name != "textlength" and not tag.find_parent("text")  # These fit the words.
    ]


def test_numbers_that_a_browser_reads_are_not_localised(organizer):
    for client, address in routes.every_page(organizer):
        if "/admin/" not in address:
            english, german = (client.get(f"{address}?lang={code}") for code in ("en", "de"))
            assert machine_read(german) == machine_read(english), address


@pytest.mark.parametrize("code", ["de", "pt-br", "ja"])
def test_a_form_sent_back_as_it_was_drawn_changes_nothing(organizer, season, code):
    change_identity({"night": datetime(2100, 3, 5, tzinfo=UTC).date()}, by="olive")
    table = TableFactory(season=season, multiplier=Decimal("1.125"))
    admin = [f"/admin/league/season/{table.season_id}/change/"]
    admin += [f"/admin/league/table/{table.pk}/change/"]
    changes = Change.objects.count()
    for address in ["/organize/league/", *admin]:
        answer = organizer.get(f"{address}?lang={code}")
        with translation.override(code):
            form = form_on(answer, translation.gettext("Save"))
        assert send(organizer, form).redirect_chain, address
    assert Change.objects.count() == changes


def test_downloads_and_the_api_stay_english(db):
    addresses = routes.addresses()
    files = [addresses[name] for name in ["export", "bracket_svg", "bracket_json", "api:matches"]]
    files += ["/api/v1/seasons/nowhere", "/api/v1/seasons?limit=0"]
    english = [Client().get(address).content for address in files]
    with pseudo.language() as code:
        league_speaks(code)
        client = Client(headers={"Accept-Language": code})
        client.get(f"/?lang={code}")
        assert [client.get(address).content for address in files] == english


def test_commands_stay_english(season, capsys):
    TableFactory(season=season)
    call_command("standings", "spring")
    english = capsys.readouterr().out
    league_speaks("de")
    Client().get(BOARD)
    call_command("standings", "spring")
    assert capsys.readouterr().out == english


def test_nothing_stored_is_in_the_writers_language(db):
    with pseudo.language() as code, translation.override(code):
        routes.addresses()
        routes.with_reports()
        name = weekly.name_for(Season.objects.first(), this_night(), 0, "en-gb")
    assert re.findall("[Ａ-ｚ年月]+", pseudo.stored() + name) == []


def test_a_file_is_known_again_in_another_language():
    export = (Path(__file__).parents[1] / "league/importing/files/bgstats.json").read_text()
    with_a_fault = re.sub(r'"score": ?"[^"]*"', '"score": "lots"', export).encode()
    english = samples.read(with_a_fault)
    assert "is not a score" in repr(english)
    with pseudo.language() as code, translation.override(code):
        assert samples.read(with_a_fault).digest == english.digest


@pytest.mark.parametrize(
    ("original", "translated", "faults"),
    [
        ("%(a)s beat <b>%(b)s</b>", "<b>%(b)s</b> < %(a)s", ["adds the sign <"]),
        ("%(a)s won", "%(b)s", ["lacks %(a)s", "adds %(b)s"]),
        ("{time} ago", "{Zeit}", ["lacks {time}", "adds {Zeit}"]),
        ('<a href="%(url)s">Go</a>', '<a href="%(url)s">Los', ["changes the tags"]),
        ("%(share)s%%", "%(share)s %", ["lacks %%", "adds the sign %"]),
        (("One table", "%(n)s tables"), ("%(n)s Tisch", "%(n)s Tische"), []),
        (("One table", "%(n)s tables"), ("卓",), ["lacks %(n)s"]),
    ],
)
def test_what_is_a_fault_in_a_translation(original, translated, faults):
    assert list(catalogs.faults(Message(original, translated))) == faults


@pytest.mark.parametrize("locale", catalogs.LOCALES)
def test_all_that_is_marked_is_translated(locale):
    entries = catalogs.entries(catalogs.updated(locale))
    missing = [each.id for each in entries if not catalogs.is_translated(each)]
    assert missing == [], "Run `make messages`, and fill these in."


@pytest.mark.parametrize("locale", catalogs.LOCALES)
def test_translations_have_no_faults_and_are_compiled(locale):
    catalog = catalogs.read(locale)
    translated = filter(catalogs.is_translated, catalogs.entries(catalog))
    assert [(each.id, fault) for each in translated for fault in catalogs.faults(each)] == []
    compiled = catalogs.po_file(locale).with_suffix(".mo").read_bytes()
    assert compiled == catalogs.compiled(catalog), "Run `make messages`."
