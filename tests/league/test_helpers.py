"""Accounts: one-time links and signing in."""

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from league.actions import helpers
from league.models import Invitation
from tests.factories import PASSWORD, OrganizerFactory, ScorekeeperFactory
from tests.helpers import words

ACCOUNT = {"username": "nia", "password1": PASSWORD, "password2": PASSWORD}


def link(organizer, **asked):
    return organizer.post("/organize/helpers/", asked).context["qr_url"]


def sign_in(name, password):
    return Client().post("/organize/sign-in/", {"username": name, "password": password})


@pytest.mark.parametrize("role", ["scorekeeper", "organizer"])
def test_a_link_makes_one_account(organizer, client, role):
    url = link(organizer, invite=role)
    assert "Welcome, nia." in words(client.post(url, ACCOUNT, follow=True))
    assert User.objects.get(username="nia").is_superuser == (role == "organizer")
    assert Client().post(url, ACCOUNT | {"username": "eve"}).status_code == 404


def test_a_link_expires(organizer, client):
    url = link(organizer, invite="scorekeeper")
    assert client.get(url).status_code == 200
    Invitation.objects.update(expires_at=timezone.now())
    assert "no longer works" in words(client.post(url, ACCOUNT))


def test_the_first_run_link_dies_once_there_is_an_organizer(db, client):
    url = f"/organize/join/{helpers.invite(helpers.Kind.FIRST, by='A test')}/"
    assert client.get(url).status_code == 200
    OrganizerFactory()
    assert client.get(url).status_code == 404


def test_a_reset_sets_the_password_and_signs_out_the_old_phone(organizer, scorekeeper, client):
    url = link(organizer, reset=User.objects.get(username="sam").pk)
    client.post(url, dict.fromkeys(["new_password1", "new_password2"], "a fresh deck"))
    assert sign_in("sam", "a fresh deck").status_code == 302
    assert scorekeeper.get("/organize/").status_code == 302


def test_an_organizer_removes_others_but_not_themselves(organizer, scorekeeper):
    for user in User.objects.all():
        organizer.post("/organize/helpers/", {"remove": user.pk})
    assert [user.username for user in User.objects.all()] == ["olive"]


def test_wrong_passwords_lock_one_account_and_not_the_venue(db):
    guessed, other = ScorekeeperFactory.create_batch(2)
    for _ in range(5):
        sign_in(guessed.username, "guess")
    assert "Too many tries" in words(sign_in(guessed.username, PASSWORD))
    assert sign_in(other.username, PASSWORD).status_code == 302
