import gc
import sqlite3
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from django.db import connection
from hypothesis import HealthCheck, settings

from league.web import network
from tests.clients import Browser
from tests.factories import OrganizerFactory, ScorekeeperFactory, SeasonFactory

pytest.register_assert_rewrite("tests.helpers", "tests.processes.harness")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")

# Or Python's collector would walk every module and every test, over and over.
gc.set_threshold(50_000)


def signed_in(user):
    client = Browser()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def client():
    return Browser()


@pytest.fixture
def season(db):
    return SeasonFactory(slug="spring")


@pytest.fixture
def organizer(db):
    return signed_in(OrganizerFactory(username="olive"))


@pytest.fixture
def scorekeeper(db):
    return signed_in(ScorekeeperFactory(username="sam"))


@pytest.fixture
def saved(tmp_path):
    """Writes text or bytes to a file, and gives its path."""

    def save(content, name="results.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(autouse=True)
def laptop(monkeypatch):
    """A made-up machine with VirtualBox and Docker, whose default route is over Wi-Fi."""
    addresses = ["127.0.0.1", "192.168.56.1", "172.17.0.1", "10.0.0.7", ("fe80::1", 0, 2)]

    def adapters():
        return [SimpleNamespace(ips=[SimpleNamespace(ip=ip)]) for ip in addresses]

    sockets = MagicMock()
    route = sockets.socket.return_value.__enter__.return_value
    route.getsockname.return_value = ("10.0.0.7", 50000)
    monkeypatch.setattr(network, "socket", sockets)
    monkeypatch.setattr("ifaddr.get_adapters", adapters)
    return SimpleNamespace(addresses=addresses, route=route)


@pytest.fixture
def oldest_sqlite(db):
    """SQLite 3.31, which Django supports, takes 999 values in a query."""
    if connection.vendor != "sqlite":
        yield
        return
    before = connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)
    yield
    connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, before)
