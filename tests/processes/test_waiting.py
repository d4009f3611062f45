"""Whoever has to wait, for a phone, the write lock or a download, waits alone."""

import http.client
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from urllib.parse import urlencode
from uuid import uuid4

import psycopg

from tests.needs import long_run
from tests.processes.finals_night import made_up_results
from tests.processes.harness import Visitor

CHECK_IN = "/organize/seasons/club/check-in/"
FORM_GIVES_UP_AFTER = 20


class Phone(Visitor):
    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=FORM_GIVES_UP_AFTER)


def opened(league, saved):
    league.run("import_results", saved(made_up_results(4)), "--season", "club")
    server = league.serve("--workers", 1)
    return Phone(server.port, server.organizer().cookies)


def check_in(organizer, name, unsent=0):
    """Sends the form, less its last bytes, and leaves its answer to be read."""
    token = organizer.cookies["csrftoken"]
    form = urlencode({"token": uuid4(), "csrfmiddlewaretoken": token, "name": name}).encode()
    headers = {
        "Cookie": "; ".join(map("=".join, organizer.cookies.items())),
        "Content-Type": "application/x-www-form-urlencoded",
        "Content-Length": len(form),
    }
    connection = organizer.connect()
    connection.request("POST", CHECK_IN, form[: len(form) - unsent], headers)
    return closing(connection)


def assert_pages_answer(organizer):
    for path in ["/healthz", "/seasons/club/", "/seasons/club/results.csv"]:
        assert Phone(organizer.port).ask(path).status == 200
    assert organizer.ask("/organize/").status == 200


def leaderboard(organizer):
    return Phone(organizer.port).ask("/seasons/club/").text


@contextmanager
def long_import(league):
    if url := league.environment.get("DATABASE_URL"):
        database = psycopg.connect(url)
    else:
        database = sqlite3.connect(league.folder / "league.sqlite3")
    with closing(database):
        database.execute("UPDATE league_writelock SET token = 'importing'")
        yield


def test_forty_stalled_phones_stop_nobody_and_half_a_form_is_not_saved(on_sqlite, saved):
    organizer = opened(on_sqlite, saved)
    with ExitStack() as stack:
        slow, gone, *_ = [
            stack.enter_context(check_in(organizer, f"Stalled{n:02}xyz", unsent=3))
            for n in range(40)
        ]
        assert_pages_answer(organizer)
        gone.sock.shutdown(socket.SHUT_WR)
        gone.sock.recv(1000)
        slow.send(b"xyz")
        assert slow.getresponse().status == 302
        assert organizer.ask(CHECK_IN, {"name": "Newcomer"}).status == 302
    page = leaderboard(organizer)
    assert ("Stalled00xyz" in page, "Newcomer" in page, "Stalled01" in page) == (True, True, False)


@long_run
def test_a_silent_phone_is_told_that_nothing_was_saved(on_sqlite, saved):
    on_sqlite.shorten_waits()
    with check_in(opened(on_sqlite, saved), "Stalled", unsent=3) as phone:
        answer = phone.getresponse()
        assert (answer.status, b"Nothing was saved" in answer.read()) == (408, True)


def test_reading_goes_on_while_writers_wait(league, saved):
    organizer = opened(league, saved)
    assert_pages_answer(organizer)
    names = ["Ada", "Bartholomew", "Cleo", "Dmitri", "Esther", "Fyodor"]
    with ExitStack() as stack:
        with long_import(league):
            writers = [stack.enter_context(check_in(organizer, name)) for name in names]
            assert_pages_answer(organizer)
        assert [writer.getresponse().status for writer in writers] == [302] * len(names)
    page = leaderboard(organizer)
    assert all(name in page for name in names)


def test_a_form_is_answered_before_its_page_gives_up(settings):
    assert settings.THREAD_WAIT_SECONDS + settings.LOCK_WAIT_SECONDS < FORM_GIVES_UP_AFTER


@long_run
def test_writers_who_wait_too_long_are_told_and_nothing_is_saved(league, saved):
    league.shorten_waits()
    organizer = opened(league, saved)
    with long_import(league), ThreadPoolExecutor(12) as phones:
        answers = list(phones.map(lambda n: organizer.ask(CHECK_IN, {"name": "Late"}), range(12)))
    for answer in answers:
        assert answer.status == 503
        assert "busy with a long job" in answer.text
        assert "was not saved" in answer.text or "nothing was saved" in answer.text
    # Some waited for the lock, and the others for a thread.
    assert {"was not saved" in answer.text for answer in answers} == {True, False}
    assert organizer.ask(CHECK_IN, {"name": "Newcomer"}).status == 302
    assert "Late<" not in leaderboard(organizer)
    assert "Newcomer<" in leaderboard(organizer)


@long_run
def test_downloads_that_cannot_finish_hold_up_no_page(on_postgres, saved):
    organizer = opened(on_postgres, saved)
    with ExitStack() as stack:
        with psycopg.connect(on_postgres.environment["DATABASE_URL"]) as database:
            database.execute("LOCK league_change")  # A backup reads it, and these pages do not.
            downloads = [stack.enter_context(closing(organizer.connect())) for _ in range(6)]
            for download in downloads:
                cookie = f"sessionid={organizer.cookies['sessionid']}"
                download.request("GET", "/organize/backup/", headers={"Cookie": cookie})
            for visitor in [Phone(organizer.port), organizer]:
                assert visitor.ask("/seasons/club/").status == 200
        assert [download.getresponse().status for download in downloads] == [200] * 6


@long_run
def test_postgresql_has_timeouts_that_its_address_can_change(on_postgres):
    show = (
        "from django.db import connection; cursor = connection.cursor(); "
        "print(*(cursor.execute(f'SHOW {name}_timeout').fetchone()[0] "
        "for name in ['lock', 'idle_in_transaction_session']))"
    )
    url = on_postgres.environment["DATABASE_URL"]
    on_postgres.environment["DATABASE_URL"] = f"{url}?options=-c%20lock_timeout%3D7s"
    assert on_postgres.run("shell", "-v0", "-c", show) == "7s 5min\n"
