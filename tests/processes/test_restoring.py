"""After a restore, the same ids may be other people's, so what began before it must not land."""

import gzip
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from tests.needs import long_run
from tests.processes.harness import PASSWORD, RULES

pytestmark = long_run

REFUSAL = "restored from a backup"
NEW_SEASON = "/organize/new-season/"
# It says when it asks for the lock, which is after it has read all that it will read.
SHELL = """
from django.db import connection
from league.models import Player

def announce(execute, sql, *rest):
    if sql.startswith(("BEGIN", "UPDATE")):
        print("waiting", flush=True)
    return execute(sql, *rest)

with connection.execute_wrapper(announce):
    Player.objects.create(name="Late Shell")
"""


def new_season(visitor, name):
    season = {"name": name, "others": f"{name} Player", "is_public": "on"}
    return visitor.ask(NEW_SEASON, season | RULES)


def pipe(path):
    """A file whose reader waits for as long as the test likes."""
    os.mkfifo(path)
    return path


def contents(league, path):
    league.run("backup", path)
    return gzip.decompress(path.read_bytes())


def test_what_began_before_a_restore_is_refused_and_lands_nothing(league, tmp_path):
    server = league.serve()
    organizer = server.organizer()
    assert new_season(organizer, "Kept").status == 302
    head, rest = contents(league, tmp_path / "before").split(b"\n", 1)
    assert new_season(organizer, "Replaced").status == 302

    restore = league.start("restore", pipe(tmp_path / "backup"), "--replace")
    command = league.start("create_bracket", "late", "--entrants", pipe(tmp_path / "entrants"))
    with ThreadPoolExecutor() as pool, (tmp_path / "entrants").open("w") as entrants:
        with (tmp_path / "backup").open("wb") as backup:
            # This padding is more than a pipe holds, and is read only under the lock.
            padding = gzip.compress(b" " * 2_000_000, compresslevel=0)
            backup.write(gzip.compress(head + b"\n") + padding)
            backup.flush()

            page = pool.submit(new_season, organizer, "Late Page")
            shell = league.start("shell", "--no-imports", "-c", SHELL, stdin=subprocess.DEVNULL)
            assert shell.stdout.readline() == "waiting\n"
            time.sleep(0.2)  # The page has also had all the time that the shell took to start.
            assert not page.done()
            backup.write(gzip.compress(rest))
        assert restore.wait(60) == 0, restore.stderr.read()
        # The command has been running all along, and only now comes to its write.
        entrants.write("Late One\nLate Two\nLate Three\n")

    for process in (shell, command):
        _, errors = process.communicate(timeout=60)
        assert (process.returncode, REFUSAL in errors) == (1, True), errors
    restore.communicate()
    assert REFUSAL in page.result().text
    after = contents(league, tmp_path / "after")
    assert (b"Kept" in after, b"Replaced" in after, b"Late " in after) == (True, False, False)

    visitor = server.visitor()
    visitor.ask("/organize/sign-in/")
    assert (
        visitor.ask("/organize/sign-in/", {"username": "olive", "password": PASSWORD}).status == 302
    )
    assert new_season(visitor, "Afterwards").status == 302
