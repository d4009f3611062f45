"""`leaguenight open`, which is what a double click runs."""

import os
import re
import socket
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests import needs
from tests.processes.finals_night import made_up_results
from tests.processes.harness import Server, Visitor, eventually, free_port

pytestmark = needs.long_run


@pytest.fixture
def pages_opened(on_sqlite, tmp_path):
    """A browser that only notes what it is asked to open."""
    browser, pages = tmp_path / "browser", tmp_path / "pages"
    browser.write_text(f'#!/bin/sh\necho "$1" >> {pages}\n')
    browser.chmod(0o700)
    pages.touch()
    on_sqlite.environment["BROWSER"] = str(browser)
    return lambda: pages.read_text().split()


def double_click(league, *flags):
    """Without a port of the test's choosing. Gives the server once it says where it is."""
    league.servers.append(server := Server(league, flags, command="open"))
    with server.log.open("w") as log:
        server.process = league.start("open", *flags, stdout=log, stderr=log, process_group=0)
    said = eventually(lambda: re.search(r"at http://127.0.0.1:(\d+)/", server.log.read_text()))
    server.port = int(said[1])
    return server


def test_from_the_first_step_to_a_stop_that_makes_the_backup(on_sqlite, pages_opened, saved):
    on_sqlite.environment["WAKEPY_FAKE_SUCCESS"] = "1"
    server = on_sqlite.open()
    [link] = eventually(pages_opened)
    organizer = server.visitor().join(link)
    assert "Set up a season" in (home := organizer.ask("/organize/").text)
    assert "This laptop" in home
    assert "The laptop stays awake" in organizer.ask("/organize/laptop/").text

    assert "is already open" in on_sqlite.run("open")
    assert pages_opened() == [link, f"http://127.0.0.1:{server.port}/organize/"]

    on_sqlite.run("import_results", saved(made_up_results(3)), "--season", "club")
    last_page = organizer.ask("/organize/laptop/", {}).text
    assert server.process.wait(60) == 0
    backup = max((on_sqlite.folder / "backups").glob("daily-*"))
    assert str(backup) in last_page
    results = on_sqlite.run("export_results", "club")
    (on_sqlite.folder / "league.sqlite3").unlink()
    on_sqlite.run("restore", backup)
    assert on_sqlite.run("export_results", "club") == results


def test_a_taken_port_gives_way_to_another_which_is_kept_even_after_a_crash(
    on_sqlite, pages_opened
):
    with socket.create_server(("127.0.0.1", 0)) as other_program:
        taken = other_program.getsockname()[1]
        first = double_click(on_sqlite, "--port", taken)
        eventually(pages_opened)
    assert first.port != taken
    first.kill()
    second = double_click(on_sqlite)
    eventually(lambda: pages_opened()[1:])
    assert second.port == first.port
    assert second.visitor().ask("/").status == 200


@pytest.mark.unmigrated
def test_two_clicks_at_once_start_one_league(on_sqlite, pages_opened):
    port = free_port()
    clicks = [
        on_sqlite.start("open", "--port", port, stdout=subprocess.DEVNULL, stderr=None)
        for _ in range(2)
    ]
    try:
        eventually(lambda: pages_opened()[1:])
        eventually(lambda: {click.poll() for click in clicks} == {None, 0})
        assert [Visitor(port).ask(link).status for link in pages_opened()] == [200, 200]
    finally:
        for click in clicks:
            click.terminate()
            click.wait()


def test_a_newer_release_does_not_upgrade_a_league_that_is_open(on_sqlite):
    on_sqlite.open("--no-browser")
    with closing(sqlite3.connect(on_sqlite.folder / "league.sqlite3")) as database, database:
        database.execute("DELETE FROM django_migrations WHERE app = 'brackets'")
    assert "is already open" in on_sqlite.run("open", "--no-browser")


def test_without_a_browser_it_says_where_to_go(on_sqlite):
    on_sqlite.environment |= {"PATH": "", "BROWSER": ""}
    server = on_sqlite.open()
    said = eventually(lambda: re.search(r"No browser .* go to (\S+)", server.log.read_text()))
    server.visitor().join(said[1])


@pytest.mark.parametrize("was_used", [False, True])
def test_a_read_only_folder_is_named_and_left_as_it_was(on_sqlite, was_used):
    if was_used:
        on_sqlite.open("--no-browser").kill()
    if os.geteuid() == 0:  # Root would write there all the same.
        as_a_user = needs.program("setpriv"), "--bounding-set", "-dac_override"
        on_sqlite.manage = *as_a_user, *on_sqlite.manage
    before = {path: path.read_bytes() for path in on_sqlite.folder.iterdir()}
    on_sqlite.folder.chmod(0o500)
    try:
        assert f"Cannot write in {on_sqlite.folder}" in on_sqlite.refusal("open", "--no-browser")
    finally:
        on_sqlite.folder.chmod(0o700)
    assert {path: path.read_bytes() for path in on_sqlite.folder.iterdir()} == before
