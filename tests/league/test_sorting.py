"""Leaderboards sort by any column, and keep their ranks."""

import re

import pytest

from league.ledger import standings
from tests.factories import TableFactory, day
from tests.helpers import command, words

pytestmark = pytest.mark.django_db


@pytest.fixture
def played(season):
    for number, places in enumerate(["Dov Bram Cleo Ada", "Dov Cleo Ada Bram", "Eve Ada Dov Bram"]):
        TableFactory(season=season, places=places, played_at=day(number))
    return season


def ranks(page):
    rows = r'class="rank[^>]*>([^<]*)<.*?<a href="[^"]*">(\w+)</a>'
    body = page.content.decode().split("<tbody>")[1].split("</tbody>")[0]
    return {name: rank for rank, name in re.findall(rows, body, re.DOTALL)}


@pytest.mark.parametrize("url", ["/seasons/spring/", "/players/"])
def test_sorting_changes_no_rank(client, played, url):
    usual = ranks(client.get(url))
    for by, first in [
        ("name", "Ada Bram Cleo"),
        ("average_finish", "Eve Dov Cleo"),
        ("wins", "Dov Eve"),
    ]:
        found = ranks(client.get(url, {"by": by}))
        assert found == usual
        assert " ".join(found).startswith(first)
    assert list(ranks(client.get(url, {"by": "tables"})))[-2:] == ["Cleo", "Eve"]
    assert list(ranks(client.get(url, {"by": "__class__"}))) == list(usual)
    lines = sorted(standings.leaderboard(played), key=lambda line: -line.points / line.tables)
    assert list(ranks(client.get(url, {"by": "per_table"}))) == [line.name for line in lines]
    dov = next(line for line in lines if line.name == "Dov")
    assert f"{dov.points / 300:.2f} 1.67" in words(client.get(url))


def test_the_average_follows_a_correction_and_a_past_date(played):
    def dovs(**when):
        lines = standings.leaderboard(played, **when)
        return next(line.average_finish for line in lines if line.name == "Dov")

    assert dovs(after=day(1).date()) == 1
    played.tables.order_by("played_at")[1].delete()
    assert dovs() == 2


def test_the_order_survives_a_refresh_and_a_search(client, played):
    page = client.get("/seasons/spring/?by=wins").content.decode()
    assert 'hx-get="/seasons/spring/?by=wins"' in page
    assert '<input type="hidden" name="by" value="wins">' in page
    assert "No rank yet" not in page


def test_a_published_season_has_one_order(played, tmp_path):
    command("publish", tmp_path / "copy")
    folder = tmp_path / "copy/seasons/spring"
    assert not list(folder.glob("by-*"))
    assert not list(tmp_path.rglob("by-average*"))
    assert "Average finish" in (folder / "index.html").read_text()
