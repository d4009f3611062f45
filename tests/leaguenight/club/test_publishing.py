import io
import threading
from pathlib import Path
from zipfile import ZipFile

import pytest
import time_machine
from django.core.management import CommandError
from django.db import connection
from django.utils import timezone
from filelock import FileLock

from brackets.models import Bracket
from brackets.views import public
from league.actions import anonymizing, players
from league.models import Season
from leaguenight.club.publishing import folder as folders
from leaguenight.club.publishing import pages, rewriting
from leaguenight.play.actions import codes
from tests.factories import (
    BracketFactory,
    SeasonFactory,
    TableFactory,
    crowd,
    day,
    named_league,
    open_table,
    player,
)
from tests.helpers import changes_nothing, command, words
from tests.leaguenight.club.copies import broken_links, files, published, soup
from tests.leaguenight.routes import AWKWARD_NAMES, addresses


@pytest.fixture
def site(tmp_path, settings, db):
    settings.DATA_DIR = tmp_path
    return tmp_path / "our site"


def holding(copy, text):
    sought = text.lower().encode()
    return [name for name in copy if sought in copy[name].lower() + name.lower().encode()]


def test_a_copy_is_whole_and_needs_no_server(site, settings):
    addresses()
    settings.PUBLIC_URL = "https://laptop.example"
    season = Season.objects.get()
    open_table(season, AWKWARD_NAMES)
    code = codes.open_night(season, by="olive").code
    with changes_nothing():
        copy = published(site)

    assert broken_links(site) == []
    assert {
        "index.html",
        "house-rules/index.html",
        "seasons/spring/index.html",
        "seasons/spring/nights/2026-01-05/index.html",
        "seasons/spring/standings.csv",
        f"seasons/spring/players/{player('Dario').pk}/index.html",
        "brackets/cup/index.html",
        "brackets/cup/bracket.svg",
        "look/7a1f3d.css",
        "look/banner.png",
        "static/vendor/inter/inter-latin.woff2",
        "static/vendor/inter/LICENSE",
    } <= set(copy)
    drawn = {name: content for name, content in copy.items() if not name.startswith("static/")}
    for text in [code, "laptop.example", "localhost", "10.0.0.7", "csrf", "olive", "sign in"]:
        assert holding(drawn, text) == [], text
    for text in ["hx-", "htmx", "<form", "data-live", "Playing now", "There is no such page"]:
        assert holding(drawn, text) == [], text
    for name in filter(lambda name: name.endswith(".html"), copy):
        assert b"Published on" in copy[name], name
        assert b"<b>Al" not in copy[name], name
    assert "<b>Al</b>" in soup(copy["seasons/spring/index.html"]).text


def test_the_copy_and_the_server_keep_their_pages_apart(site, season, client):
    TableFactory(season=season)
    before = client.get("/seasons/spring/").text
    assert "<form" in before
    assert b"Published on" in published(site)["seasons/spring/index.html"]
    assert client.get("/seasons/spring/").text == before
    assert "Published on" not in words(client.get("/seasons/spring/rules/"))


def test_it_is_in_the_leagues_language_and_dates_tonight(site):
    with time_machine.travel(day(7), tick=False):
        named_league()
        page = soup(published(site)["index.html"])
        assert "Monday 12 January" in page.text
        assert "Tonight" not in page.text
        assert page.select_one("footer time")["datetime"] == timezone.localtime().isoformat()
        named_league(language="de")
        page = soup(published(site)["index.html"])
    assert page.html["lang"] == "de"
    assert "Montag" in page.text


def test_paged_lists_are_whole(site, season):
    crowd(season, 52, rounds=["finished", "finished"])
    copy = published(site)
    assert broken_links(site) == []
    board = [soup(copy[f"seasons/spring/{name}.html"]) for name in ("index", "page-2")]
    listed = [link.text for page in board for link in page.select(".standings .who > a")]
    assert sorted(listed) == sorted(f"Guest {n}" for n in range(52))
    assert board[0].select_one("[rel=next]")["href"] == "page-2.html"
    assert board[1].select_one("[rel=prev]")["href"] == "index.html"
    assert all(f"seasons/spring/tables/{t.pk}/index.html" in copy for t in season.tables.all())


def test_a_large_bracket_has_its_page_for_printing(site, monkeypatch):
    monkeypatch.setattr(public, "MOST_PRINTED_UNASKED", 2)
    BracketFactory(slug="cup")
    copy = published(site)
    assert soup(copy["brackets/cup/index.html"]).select("a[href='print.html']")
    assert soup(copy["brackets/cup/print.html"]).select("[data-print]")


def test_nothing_private_is_in_the_folder_or_in_an_organizers_zip(site, season, organizer):
    TableFactory(season=season)
    hidden = SeasonFactory(slug="hush", is_public=False)
    TableFactory(season=hidden, places="Ada Bram Cleo Zebedee")
    BracketFactory(slug="hush-cup", entrants=["Ada", "Yolanda"], is_public=False, season=season)
    with time_machine.travel(timezone.now(), tick=False):
        copy = published(site)
        answer = organizer.get("/organize/publish/site.zip")
    archive = ZipFile(io.BytesIO(answer.getvalue()))
    assert {name: archive.read(name) for name in archive.namelist()} == copy
    assert holding(copy, "Cleo")
    assert [holding(copy, text) for text in ("hush", "Zebedee", "Yolanda")] == [[], [], []]


def test_publishing_again_removes_what_has_gone_and_only_that(site, season):
    TableFactory(season=season, places="Ada Bram Cleo Zebedee")
    autumn = TableFactory(season__slug="autumn").season
    BracketFactory(slug="shield", entrants=["Ada", "Bram"])
    BracketFactory(slug="cup", entrants=["Ada", "Zebedee"])
    theirs = {"CNAME": b"club.example", ".git/HEAD": b"ref", "seasons/photo.jpg": b"..."}
    for name, content in theirs.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_bytes(content)
    gone = ["Zebedee", "autumn", "shield"]
    copy = published(site)
    assert all(holding(copy, text) for text in gone)

    anonymizing.anonymize(player("Zebedee"), by="olive")
    for made_private in (autumn, Bracket.objects.get(slug="shield")):
        made_private.refresh_from_db()
        made_private.is_public = False
        made_private.save()
    copy = published(site)
    assert [holding(copy, text) for text in gone] == [[], [], []]
    assert not (site / "seasons/autumn").exists()
    assert theirs.items() <= copy.items()
    assert broken_links(site) == []


@pytest.mark.parametrize("name", ["index.html", "seasons/spring/index.html", "static"])
def test_a_file_that_is_not_ours_is_not_overwritten(site, season, name):
    (site / name).parent.mkdir(parents=True)
    (site / name).write_text("Mine")
    with pytest.raises(CommandError, match=f"{name} is in the way"):
        command("publish", site)
    assert files(site) == {name: b"Mine"}


def test_nothing_outside_the_folder_is_touched(site, season, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (elsewhere / "notes").write_text("Mine")
    site.mkdir()
    (site / folders.LIST).write_text(f"../elsewhere/notes\n{elsewhere}/notes\nstatic/notes\n\0\n")
    (site / "static").symlink_to(elsewhere)
    with pytest.raises(CommandError, match="is in the way"):
        command("publish", site)
    (site / "static").unlink()
    command("publish", site)
    assert files(elsewhere) == {"notes": b"Mine"}


def test_a_file_for_a_folder_and_a_second_run_are_refused(site, tmp_path):
    with FileLock(tmp_path / "publish.lock"), pytest.raises(CommandError, match="already"):
        command("publish", site)
    site.write_text("Mine")
    with pytest.raises(CommandError, match="is a file"):
        command("publish", site)


@pytest.mark.parametrize("step", ["write_bytes", "rename"])
@pytest.mark.parametrize("is_first", [True, False])
def test_a_failure_leaves_the_folder_as_it_was(site, season, monkeypatch, step, is_first):
    if not is_first:
        command("publish", site)
    before, calls, real = sorted(site.rglob("*")), [], getattr(Path, step)
    contents = files(site)
    SeasonFactory(slug="autumn")

    def fails_once(path, other):
        calls.append(path)
        if len(calls) == 12:
            raise OSError(28, "No space left on device")
        return real(path, other)

    monkeypatch.setattr(Path, step, fails_once)
    with pytest.raises(CommandError, match="No space left"):
        command("publish", site)
    assert (sorted(site.rglob("*")), files(site)) == (before, contents)
    assert site.exists() != is_first


def test_links_in_the_house_rules_lead_somewhere_or_become_text(site, season):
    TableFactory(season=season)
    double = player("Adda")
    players.merge(double, player("Ada"), by="olive")
    targets = [f"/seasons/spring/players/{double.pk}/", "/seasons/none/", "/organize/", "nowhere"]
    targets += ["/static/%2e%2e/manage.py", "/static/css/", "/seasons/spring/?q=ada", "/api/v1/"]
    named_league(house_rules="\n".join(f"- [Go]({target})" for target in targets))
    copy = published(site)
    assert broken_links(site) == []
    rules = soup(copy["house-rules/index.html"]).article
    assert (rules.text.count("Go"), len(rules.select("a"))) == (8, 2)
    assert b"Ada" in copy[f"seasons/spring/players/{double.pk}/index.html"]
    assert b"no such page" in copy["seasons/none/index.html"]


def test_a_control_that_leads_nowhere_goes_and_a_sentence_keeps_its_words():
    page = """<nav><a href="/x">A</a></nav><form><div><input></div></form><a class="btn" href="/x">
        B</a><p hx-get="/x">See <a href="/x">C &amp; D</a><br><a href="/y">&lt;E</a></p>"""
    assert rewriting.page(page, {"/y": "y.html"}.get) == (
        '<p>See C &amp; D<br><a href="y.html">&lt;E</a></p>'
    )


def test_a_result_saved_meanwhile_neither_waits_nor_shows(transactional_db):
    season, copy = TableFactory(season__slug="spring").season, {}

    def save_a_result():
        TableFactory(season=season, played_at=day(1), places="Ada Bram Cleo Zebedee")
        connection.close()

    def keep(name, content):
        if not copy:
            writer = threading.Thread(target=save_a_result)
            writer.start()
            writer.join()
        copy[name] = content

    pages.render_all(keep)
    assert season.tables.count() == 2
    assert holding(copy, "Dario")
    assert holding(copy, "Zebedee") == []
