import errno
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db.utils import ConnectionHandler

from leaguenight import environment


def test_first_starts_agree_on_a_key_without_hard_links_or_modes(tmp_path, monkeypatch):
    def as_on_fat(*args, **kwargs):
        raise OSError(errno.EPERM, "Operation not permitted")

    for name in ("link", "symlink", "chmod", "fchmod"):
        monkeypatch.setattr(os, name, as_on_fat)
    monkeypatch.delenv("DATABASE_URL", raising=False)
    folder = tmp_path / "data"
    with ThreadPoolExecutor(8) as starts:
        [key] = set(starts.map(environment.secret_key, [folder] * 8))
    assert len(key) > 50
    assert environment.database(folder)["NAME"].exists()


@pytest.fixture
def zone(tmp_path, monkeypatch):
    """The zone that a name gives, on a system that has only New York's file."""
    (tmp_path / "America").mkdir()
    (tmp_path / "America" / "New_York").touch()
    monkeypatch.setattr(environment, "SYSTEM_ZONES", tmp_path)

    def chosen(name):
        monkeypatch.setenv("LEAGUENIGHT_TIME_ZONE", name)
        return environment.time_zone()

    return chosen


def test_an_old_zone_name_works_where_the_system_lacks_it(zone):
    assert zone("US/Eastern") == zone("America/New_York") == "America/New_York"


@pytest.mark.parametrize("name", ["US/Pacific", "Europe/Oslo", "US", "Nowhere", "/etc/localtime"])
def test_a_zone_that_cannot_be_used_gets_a_plain_message(zone, name):
    with pytest.raises(ImproperlyConfigured, match="Set LEAGUENIGHT_TIME_ZONE"):
        zone(name)


def test_sqlite_is_asked_to_empty_the_drives_cache(tmp_path, monkeypatch, django_db_blocker):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    sqlite = ConnectionHandler({"default": environment.database(tmp_path)})["default"]
    with django_db_blocker.unblock(), closing(sqlite), sqlite.cursor() as cursor:
        assert cursor.execute("PRAGMA fullfsync").fetchone() == (1,)
