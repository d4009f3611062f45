"""Real servers tell open pages of a change, and tell nobody anything else."""

import resource
import signal
import sqlite3
import time
from contextlib import ExitStack, closing
from functools import partial

import pytest

from leaguenight.chat.sending import FINISHING_SECONDS
from leaguenight.server.live import MOST_PAGES
from tests.needs import long_run
from tests.processes.harness import League, Visitor

pytestmark = long_run

BOARD, NIGHT = "/seasons/spring/", "/organize/seasons/spring/"
CHANGED, NOTHING, ENDED = ["changed"], [], [None]
SET_UP = """
spring = SeasonFactory(slug="spring")
TableFactory(season=spring, places="Ada Bram Cleo Dario")
for name in ["Ada", "Elif"]:
    print(phone_of(name, spring).cookies["phone"].value)
"""
SPRING = "from league.models import Season; spring = Season.objects.get(slug='spring')\n"


class Night:
    def __init__(self, league, stack, *flags, **options):
        league.shorten_waits()
        self.league, self.stack, secrets = league, stack, league.shell(SET_UP).split()
        self.server = league.serve(*flags, **options)
        self.ada, self.elif_ = (Visitor(self.server.port, {"phone": one}) for one in secrets)

    def stream(self, path, visitor=None):
        return self.stack.enter_context(closing((visitor or self.server.visitor()).listen(path)))

    def watching(self, path, visitor=None):
        stream = self.stream(path, visitor)
        assert stream.next() == "changed"  # So that a page catches up with what it missed.
        return stream

    def write(self, script):
        self.league.shell(SPRING + script)


@pytest.fixture
def stack():
    _soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 4096), hard))
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def night(on_sqlite, stack):
    return Night(on_sqlite, stack, "--workers", 1)


def test_a_write_from_the_shell_or_another_worker_reaches_every_worker(league, stack):
    night = Night(league, stack, "--workers", 2)
    organizer = night.server.organizer()
    streams = [night.watching(BOARD) for _ in range(12)]  # Enough for both to have some.
    for write in [
        lambda: night.write("TableFactory(season=spring)"),
        lambda: organizer.ask(f"{NIGHT}check-in/", {"name": "Newcomer"}),
    ]:
        write()
        for stream in streams:
            while (event := stream.next()) == "heartbeat":
                pass
            assert event == "changed"


def test_a_write_on_another_machine_reaches_pages_and_phones(on_postgres, stack):
    on_postgres.environment["LEAGUENIGHT_SECRET_KEY"] = "shared by both"
    night = Night(on_postgres, stack)
    board, phone = night.watching(BOARD), night.watching("/play/", night.elif_)
    with League(on_postgres.folder.with_name("other")) as elsewhere:
        elsewhere.environment = on_postgres.environment | {"LEAGUENIGHT_DATA_DIR": elsewhere.folder}
        elsewhere.serve().organizer().ask(f"{NIGHT}check-in/", {"name": "Elif"})
        assert board.news() == phone.news() == CHANGED


def test_a_write_does_not_wait_for_a_heartbeat(on_sqlite, stack):
    on_sqlite.shell(SET_UP)
    stream = stack.enter_context(closing(on_sqlite.serve().visitor().listen(BOARD)))
    while stream.next() != "heartbeat":
        pass
    with closing(sqlite3.connect(on_sqlite.folder / "league.sqlite3")) as database, database:
        database.execute("UPDATE league_player SET name = 'Adeline' WHERE name = 'Ada'")
        database.execute("UPDATE league_cacheversion SET value = 'new'")
    # A look for a heartbeat would send that too, at the same moment.
    assert stream.next() == "changed"
    stream.connection.sock.settimeout(0.5)
    with pytest.raises(TimeoutError):
        stream.next()


def test_a_database_that_goes_away_ends_streams_and_its_return_needs_no_restart(
    on_postgres, postgres, stack
):
    night = Night(on_postgres, stack, "--workers", 1)
    streams = [night.watching(BOARD), night.watching("/play/", night.ada)]
    postgres.stop()
    try:
        assert [stream.news() for stream in streams] == [ENDED, ENDED]
    finally:
        postgres.start()
    streams = [night.watching(BOARD), night.watching("/play/", night.ada)]
    night.write("open_table(spring, ['Ada', 'Bram', 'Cleo', 'Zoe'])")
    assert [stream.news() for stream in streams] == [CHANGED, CHANGED]
    assert "Traceback" not in night.server.log.read_text()


def test_only_the_phones_whose_slice_changed_are_told(night):
    ada, elif_ = (night.watching("/play/", phone) for phone in (night.ada, night.elif_))
    night.write("open_table(spring, ['Elif', 'F', 'G', 'H'])")
    assert (elif_.news(), ada.news()) == (CHANGED, NOTHING)
    night.write("TableFactory(season=spring, played_at=day(9), places='Bram Cleo Dario Zoe')")
    assert ada.news() == CHANGED  # Only her rank has moved.


def test_an_outsider_hears_nothing_of_a_private_season(night):
    organizer = night.server.organizer()
    night.write("SeasonFactory(slug='secret', is_public=False)")
    outsiders = [night.watching(path) for path in ["/", BOARD, f"{BOARD}screen/"]]
    outsiders.append(night.watching("/play/", night.ada))
    insider = night.watching("/seasons/secret/", organizer)
    night.write("TableFactory(season=Season.objects.get(slug='secret'), places='W X Y Z')")
    assert insider.news() == CHANGED
    assert [stream.news() for stream in outsiders] == [NOTHING] * 4

    refused = ["/seasons/secret/", "/seasons/none/", NIGHT, "/play/", "/play/screen/"]
    refused += [f"{BOARD}results.csv", f"{BOARD}rules/", "/admin/"]
    assert [night.stream(path).answer.status for path in refused] == [204] * len(refused)


def test_whoever_loses_their_access_loses_their_stream(night):
    organizer = night.server.organizer()
    ada, elif_ = (night.watching("/play/", phone) for phone in (night.ada, night.elif_))
    board, desk = night.watching(BOARD), night.watching(NIGHT, organizer)
    night.write("phones.release(player('Ada'), by='A test')")
    assert (ada.news(), elif_.news()) == (ENDED, NOTHING)
    night.write("codes.replace_code(spring.phone_accesses.get(), by='A test')")
    assert elif_.news() == ENDED
    night.write("spring.is_public = False; spring.save()")
    assert board.news() == ENDED
    assert None not in desk.news()
    organizer.ask("/organize/sign-out/", {})
    assert desk.news() == ENDED


def test_past_the_limit_there_is_no_stream_until_one_is_given_up(on_sqlite, stack):
    files = 140  # Room for 30 connections, and so for 10 streams.
    limit = partial(resource.setrlimit, resource.RLIMIT_NOFILE, (files, files))
    night = Night(on_sqlite, stack, "--workers", 1, preexec_fn=limit)
    streams = [night.watching(BOARD) for _ in range(10)]
    assert night.stream(BOARD).answer.status == 204
    assert night.server.visitor().ask(BOARD).status == 200
    streams.pop().close()
    assert streams[0].news() == NOTHING
    night.watching(BOARD)


def test_a_thousand_stalled_streams_stop_nobody_and_the_server_stops_promptly(night):
    organizer = night.server.organizer()
    board = night.watching(BOARD)
    paths = [f"{BOARD}?q={number}" for number in range(MOST_PAGES - 1)]
    stalled = [night.stream(path) for path in [*paths, *[BOARD] * (1000 - len(paths))]]
    assert {stream.answer.status for stream in stalled} == {200}
    assert night.stream("/").answer.status == 204  # That would be one page too many.
    phone = night.watching("/play/", night.elif_)

    assert organizer.ask(f"{NIGHT}check-in/", {"name": "Elif"}).status == 302
    assert phone.news() == board.news() == CHANGED
    assert "Elif" in night.server.visitor().ask(BOARD).text

    began = time.monotonic()
    night.server.process.send_signal(signal.SIGTERM)
    assert board.news() == ENDED
    assert time.monotonic() - began < FINISHING_SECONDS  # After that, a worker is killed.
    assert night.server.process.wait(timeout=60) == 0
    assert "Traceback" not in night.server.log.read_text()
