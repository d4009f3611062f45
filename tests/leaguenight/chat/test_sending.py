"""A service that fails, and the organizer's page."""

import gzip
import io
from datetime import timedelta

import pytest

from league.actions import tables
from leaguenight.backups import archive
from leaguenight.chat import sending
from leaguenight.chat.apprise_process import Answer, Fault
from leaguenight.chat.models import Chat, Connection, Message
from leaguenight.play.actions import codes
from tests.factories import SeasonFactory, connected_chat
from tests.forms import form_on, send
from tests.helpers import changes_nothing, words
from tests.leaguenight.chat.test_news import correct, enter
from tests.stand_in import SECRET, StandIn

PAGE = "/organize/chat/"


def tries_within(seconds, service, clock):
    """The second of each try."""
    tries = []
    for second in range(seconds):
        heard = len(service.heard)
        sending.post_next()
        tries += [second] * (len(service.heard) - heard)
        clock.shift(1)
    return tries


def test_a_failing_service_is_tried_ever_more_seldom_and_loses_nothing(
    posted, service, season, clock
):
    service.status = 503
    enter(season)
    assert tries_within(120, service, clock) == [0, 5, 20, 50, 110]
    service.status = 200
    clock.shift(120)
    assert len(posted()) == 1
    assert posted() == []


def test_retries_end(posted, service, season, clock):
    connected_chat(service.address, ["results"])
    service.status = 400
    enter(season)
    assert tries_within(120, service, clock) == [0, 5, 20]
    service.status = 503
    enter(season)
    posted()
    clock.shift(timedelta(hours=25))
    service.status = 200
    assert (posted(), Message.objects.count(), Connection.objects.get().given_up) == ([], 0, 2)


def test_a_rate_limit_is_waited_out_even_by_a_trial(posted, service, season, clock, organizer):
    service.status, service.headers = 429, {"Retry-After": 40}
    enter(season)
    sending.post_next()
    service.status, service.headers = 200, {}
    organizer.post(f"{PAGE}trial/")
    assert tries_within(50, service, clock) == [40, 43]


def test_a_service_that_drips_is_cut_off(apprise, service, monkeypatch):
    assert apprise.post(service.address, "Ada") == Answer()
    with monkeypatch.context() as patch:
        patch.setattr("leaguenight.chat.apprise_process.DEADLINE_SECONDS", 0.5)
        service.hangs = service.drips = True
        assert apprise.post(service.address, "Ada") == Answer(Fault.SILENT)
    with StandIn() as gone:
        pass
    assert apprise.post(gone.address, "Ada") == Answer(Fault.UNREACHABLE)


def test_while_one_posts_another_does_not_and_a_correction_is_kept(
    posted, season, apprise, monkeypatch
):
    table, post = enter(season), apprise.post

    def post_slowly(*asked):
        monkeypatch.setattr(apprise, "post", post)
        assert not sending.post_next()
        correct(table, "Dario Cleo Bram Ada")
        return post(*asked)

    monkeypatch.setattr(apprise, "post", post_slowly)
    first, second = posted()
    assert "1. Ada" in first
    assert "Correction: Round 1: 1. Dario" in second


def test_what_a_dead_sender_claimed_is_posted_by_the_next(posted, season, clock):
    enter(season)
    assert sending._claim()
    assert posted() == []
    clock.shift(sending.CLAIM)
    assert len(posted()) == 1


@pytest.fixture
def stop(posted, service, clock, monkeypatch):
    """Stops the server, and gives what that posted."""
    monkeypatch.setattr(sending.time, "sleep", clock.shift)

    def stop():
        earlier = len(service.posts)
        sending.send_at_closing()
        return service.posts[earlier:]

    return stop


def test_the_recap_goes_as_the_server_stops_and_never_again(posted, stop, season, clock):
    enter(season)
    posted()
    enter(season)
    recap, result = stop()
    assert ("Table winners: Ada" in recap, "results" in result) == (True, True)
    assert stop() == []
    clock.shift(timedelta(hours=15))
    assert posted() == []


def test_a_stop_posts_no_recap_of_a_night_without_results(posted, stop, season):
    assert stop() == []
    tables.set_void(enter(season), True, by="olive")
    posted()
    assert stop() == []
    assert not Message.objects.exists()


def test_nor_of_one_that_was_ended(posted, stop, season):
    enter(season)
    codes.end_night(codes.open_night(season, by="olive"), by="olive")
    assert "Table winners" in posted()[-1]
    assert stop() == []


def test_ending_a_night_whose_recap_has_gone_posts_only_news(posted, stop, season):
    def end_the_night():
        codes.end_night(codes.open_night(season, by="olive"), by="olive")
        return [post for post in posted() if "Table winners" in post]

    enter(season)
    posted()
    assert "Table winners" in stop()[0]
    assert end_the_night() == []
    enter(season)
    assert [len(end_the_night()), len(end_the_night())] == [1, 0]


def test_a_stop_tries_once_and_keeps_what_did_not_go(posted, stop, service, season, caplog):
    service.status = 503
    enter(season)
    posted()
    assert (stop(), len(service.heard)) == ([], 2)
    assert "recap could not be posted" in caplog.text
    service.status = 200
    assert "Table winners" in stop()[0]


def test_a_stop_takes_over_no_post_that_may_have_gone(posted, stop, service, season):
    enter(season)
    assert sending._claim()
    assert (stop(), service.heard) == ([], [])


def test_an_organizer_connects_tries_and_disconnects(organizer, service, apprise, clock, caplog):
    hidden = SeasonFactory(name="Back room", is_public=False)
    form = form_on(organizer.get(PAGE), "Save")
    form.enter({"address": f" {service.address} ", "private": f"league.season {hidden.pk}"})
    assert send(organizer, form).status_code == 200
    assert "Posted though private: Back room" in words(organizer.get("/organize/history/"))

    service.status = 404
    send(organizer, form_on(organizer.get(PAGE), "Send a trial"))
    clock.shift(timedelta(minutes=2))
    assert "1 message is waiting. Nothing is sending" in words(organizer.get(f"{PAGE}?progress"))
    sending.post_next()
    failed = organizer.get(PAGE)
    assert "Has its webhook been deleted? (HTTP 404)" in words(failed)

    archive.write(file := io.BytesIO())
    history = organizer.get("/organize/history/")
    told = [failed.text, history.text, caplog.text, gzip.decompress(file.getvalue()).decode()]
    assert [SECRET in text for text in told] == [False] * 4

    service.status = 200
    clock.shift(sending.PACE_SECONDS)  # A trial does not wait for the next retry.
    send(organizer, form_on(failed, "Send a trial"))
    sending.post_next()
    assert service.posts == ["This is a trial message from League Night."]
    assert "alert-danger" not in organizer.get(PAGE).text

    send(organizer, form_on(organizer.get(PAGE), "Disconnect"))
    assert Chat.current() is None


def test_an_address_on_the_servers_own_machine_is_refused_and_not_shown(organizer):
    with changes_nothing():
        answer = organizer.post(PAGE, {"address": f"syslog://{SECRET}"})
    assert "would act on the server's own machine" in words(answer)
    assert (SECRET in answer.text, Chat.current()) == (False, None)
