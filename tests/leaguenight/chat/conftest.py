import socket
from datetime import UTC, datetime

import pytest
import time_machine

from leaguenight.chat import sending
from leaguenight.chat.wording import GAP
from tests.factories import connected_chat
from tests.stand_in import StandIn


@pytest.fixture
def service():
    with StandIn() as service:
        yield service


@pytest.fixture
def only_loopback(monkeypatch):
    """For tests that give Apprise a real service's kind of address, in this process."""
    look_up = socket.getaddrinfo

    def guarded(host, *rest, **options):
        if host != "127.0.0.1":
            pytest.fail(f"A test tried to reach {host}.")
        return look_up(host, *rest, **options)

    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture
def clock():
    with time_machine.travel(datetime(2026, 1, 5, 19, tzinfo=UTC), tick=False) as clock:
        yield clock


@pytest.fixture(scope="session")
def apprise():
    yield sending.apprise
    sending.apprise.close()


@pytest.fixture
def posted(db, service, clock, apprise):
    """Connects the stand-in. Each call sends what is due, and gives the new posts as they read."""
    connected_chat(service.address)

    def posted():
        earlier = len(service.posts)
        clock.shift(sending.PACE_SECONDS)
        while sending.post_next():
            clock.shift(sending.PACE_SECONDS)
        return [post.replace(GAP, "") for post in service.posts[earlier:]]

    return posted
