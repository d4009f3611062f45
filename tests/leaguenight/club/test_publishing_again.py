"""Publishing into the same folder draws only what changed, and gives what a first time gives."""

from contextlib import suppress
from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from league.actions import anonymizing, players, tables
from league.errors import Refused
from league.models import Season
from league.web import cache
from leaguenight.club.publishing import earlier, pages
from tests.factories import AdjustmentFactory, TableFactory, named_league, player
from tests.leaguenight.club.copies import published
from tests.leaguenight.test_never_stale import RUNS, TRIES
from tests.leaguenight.test_never_stale import club as club
from tests.needs import long_run


@pytest.fixture
def site(club, tmp_path, settings):
    settings.DATA_DIR = tmp_path
    published(tmp_path / "site")
    club.clock.shift(timedelta(minutes=1))
    return tmp_path / "site"


@pytest.fixture
def drawn(site, monkeypatch):
    """The files that are drawn from now on."""
    names, draw = [], pages._Crawl._drawn
    monkeypatch.setattr(
        pages._Crawl, "_drawn", lambda crawl, page: names.append(page.file) or draw(crawl, page)
    )
    return names


def fresh():
    """With nothing from an earlier copy, and nothing shared between its pages."""
    copy = {}
    cache.clear()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pages._Crawl, "once", lambda crawl, key, compute: compute())
        pages.render_all(copy.__setitem__)
    return copy


def stale(site):
    copy, right = published(site), fresh()
    del copy[".leaguenight-files"]
    return sorted(name for name in copy.keys() | right.keys() if copy.get(name) != right.get(name))


def spring():
    return Season.objects.get(slug="spring")


def changed(row, **values):
    vars(row).update(values)
    row.save()


def correct_the_first_table():
    table = spring().tables.first()
    places = {seat.player_id: place for place, seat in enumerate(table.seats[::-1], 1)}
    tables.report(table, table.played_at, places, table.version, by="olive")


CHANGES = {
    "a rename": lambda: changed(player("Ada"), name="Adeline"),
    "a merge": lambda: players.merge(player("Gus"), player("Femi"), by="olive"),
    "an anonymizing": lambda: anonymizing.anonymize(player("Bram"), by="olive"),
    "a correction": correct_the_first_table,
    "new rules": lambda: changed(spring(), points_per_seat=Decimal(9)),
    "a private season": lambda: changed(spring(), is_public=False),
    "a new look": lambda: named_league(),
    "a better result": lambda: TableFactory(
        season=Season.objects.get(slug="autumn"),
        played_at=timezone.now(),
        places="Ada Bram Cleo Gus",
    ),
}


@pytest.mark.parametrize(
    "change",
    [pytest.param(one, marks=[] if one == "a correction" else long_run) for one in CHANGES],
)
def test_a_change_reaches_the_copy(site, change):
    CHANGES[change]()
    assert stale(site) == []


@long_run
def test_the_language_the_next_night_and_the_time_zone_reach_it(club, site, settings):
    weekly = {"night": timezone.localdate(), "repeats": 7}
    named_league(**weekly)
    published(site)
    named_league(**weekly, language="de")
    assert stale(site) == []
    club.clock.shift(timedelta(days=9))
    assert stale(site) == []
    settings.TIME_ZONE = "Asia/Tokyo"
    assert stale(site) == []


def test_each_page_of_an_account_follows_what_they_share(site):
    for _ in range(26):
        AdjustmentFactory(season=spring(), player=player("Ada"))
    assert f"seasons/spring/players/{player('Ada').pk}/page-2.html" in published(site)
    changed(player("Elif"), name="Elifsu")  # She is only among Ada's opponents.
    assert stale(site) == []


def test_after_a_night_the_past_is_not_drawn_again(club, site, drawn):
    last_night = spring().tables.last().night
    club.clock.shift(timedelta(days=7))
    new = TableFactory(season=spring(), played_at=timezone.now(), places="Ada Elif Femi Newcomer")
    published(site)
    of_the_past = [name for name in drawn if name.count("/") == 4 and "/players/" not in name]
    assert sorted(of_the_past) == [
        f"seasons/spring/nights/{last_night}/index.html",  # It now links to the night after.
        f"seasons/spring/nights/{new.night}/index.html",
        f"seasons/spring/tables/{new.pk}/index.html",
    ]
    assert f"seasons/autumn/players/{player('Gus').pk}/index.html" not in drawn
    assert stale(site) == []


@long_run
def test_an_upgrade_reaches_it(site, settings, tmp_path):
    (template := tmp_path / "newer/league/explaining/stakes/working.html").parent.mkdir(
        parents=True
    )
    [engine] = settings.TEMPLATES
    for text in ("One release", "The next"):
        template.write_text(text)
        settings.TEMPLATES = [engine | {"DIRS": [tmp_path / "newer", *engine["DIRS"]]}]
        page = published(site)[f"seasons/spring/tables/{spring().tables.first().pk}/index.html"]
        assert text in page.decode()


@long_run
def test_a_spoiled_page_another_folder_and_spoiled_notes_do_no_harm(site, tmp_path):
    first, second = list(site.glob("seasons/spring/tables/*/index.html"))[:2]
    first.write_text("Spoiled")
    second.unlink()
    assert stale(site) == []
    changed(player("Ada"), name="Adeline")
    published(tmp_path / "another")
    assert stale(site) == []
    (notes := tmp_path / earlier.NOTES).write_bytes(notes.read_bytes()[:-9])
    assert stale(site) == []


@long_run
@pytest.mark.parametrize("run", RUNS, ids=lambda run: ",".join(w.__name__ for w in run))
def test_no_write_leaves_the_copy_stale(club, site, run):
    for write in run:
        for _ in range(TRIES):
            club.clock.shift(timedelta(minutes=1))
            with suppress(Refused):
                list(write(club) or ())
                break
        assert stale(site) == [], write.__name__
