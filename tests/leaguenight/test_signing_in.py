from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection
from django.urls import reverse
from django.utils import timezone

from league.web.responses import PROBE
from tests.factories import PASSWORD, OrganizerFactory

pytestmark = pytest.mark.django_db


@pytest.fixture
def sign_in(client, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    OrganizerFactory(username="olive")

    def send(password=PASSWORD):
        return client.post(reverse("login"), {"username": "olive", "password": password})

    return send


def test_the_lockout_lasts_five_minutes_whatever_is_tried_meanwhile(sign_in, time_machine):
    for _ in range(5):
        sign_in("a typo")
    for password in (PASSWORD, "a typo", PASSWORD, "a typo"):
        time_machine.shift(timedelta(seconds=74))
        assert sign_in(password).status_code == 429
    time_machine.shift(timedelta(seconds=5))
    assert sign_in().status_code == 302


def test_use_extends_a_sign_in_and_disuse_ends_it(client, sign_in, time_machine):
    sign_in()
    for _ in range(3):
        time_machine.shift(timedelta(days=13))
        page = client.get("/organize/")
        assert page.cookies["sessionid"]["max-age"] == 14 * 24 * 3600
    time_machine.shift(timedelta(days=14, seconds=1))
    assert client.get("/organize/").url.startswith(reverse("login"))


def test_polls_renew_a_sign_in_once_a_day(client, season, sign_in, time_machine):
    sign_in()
    ends = set()
    for _ in range(8):
        time_machine.shift(timedelta(hours=7))
        client.get(season.get_absolute_url(), headers={"HX-Request": "true"})
        ends.add(Session.objects.get().expire_date)
    assert len(ends) == 3


def test_a_probe_leaves_the_renewal_to_a_browser(client, season, sign_in, time_machine):
    sign_in()
    time_machine.shift(timedelta(days=2))
    assert client.get(season.get_absolute_url(), **{PROBE: True}).status_code == 204
    assert "sessionid" in client.get(season.get_absolute_url()).cookies


def test_a_renewal_that_cannot_be_saved_leaves_the_page(client, season, sign_in, time_machine):
    def full_disk(execute, sql, *rest):
        if sql.startswith("UPDATE"):
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    sign_in()
    time_machine.shift(timedelta(days=2))
    with connection.execute_wrapper(full_disk):
        assert client.get(season.get_absolute_url()).status_code == 200
    assert "sessionid" in client.get(season.get_absolute_url()).cookies
