import http.client
import os
import pty
import re
import sqlite3
import ssl
import subprocess
import time
from contextlib import closing, suppress

import pytest

from tests import needs
from tests.processes.finals_night import made_up_results
from tests.processes.harness import League, Visitor, free_port


@pytest.mark.unmigrated
def test_the_first_run(on_sqlite):
    server = on_sqlite.serve("--demo")
    visitor = server.visitor()
    assert "Demo League" in visitor.ask("/").text
    for file in ["css/theme.css", "admin/css/base.css"]:
        assert visitor.ask(f"/static/{file}").status == 200
    assert "There is no such page" in visitor.ask("/nowhere/").text  # So DEBUG is off.
    kept = [on_sqlite.folder, on_sqlite.folder / "secret_key", *on_sqlite.folder.glob("*.sqlite3")]
    assert [oct(path.stat().st_mode)[-3:] for path in kept] == ["700", "600", "600"]
    assert "is already in use" in on_sqlite.refusal("serve", "--port", server.port)

    organizer = server.organizer()
    organizer.ask("/organize/remove-demo/", {})
    server.kill()
    server.start()
    assert "Set up a season" in (page := organizer.ask("/organize/").text)
    assert "Demo League" not in page
    assert server.log.read_text().count("/join/") == 1


def test_an_import_on_a_terminal_has_a_progress_bar(on_sqlite, saved):
    screen, terminal = pty.openpty()
    on_sqlite.environment["TERM"] = "xterm"
    words = ["import_results", saved(made_up_results(20)), "--season", "club"]
    assert "Imported 20 tables" in on_sqlite.start(*words, stderr=terminal).communicate()[0]
    assert b"100%" in os.read(screen, 100_000)
    os.close(screen), os.close(terminal)


def test_sqlite_is_copied_before_it_is_migrated(on_sqlite, saved):
    on_sqlite.run("import_results", saved(made_up_results(20)), "--season", "club")
    on_sqlite.run("migrate", "brackets", "zero")
    assert on_sqlite.serve().visitor().ask("/").status == 200
    [copy] = (on_sqlite.folder / "backups").glob("*.sqlite3")
    with closing(sqlite3.connect(copy)) as database:
        assert database.execute("SELECT count(*) FROM league_result").fetchone() == (80,)


@needs.long_run
def test_a_league_moves_to_postgresql_and_two_servers_agree(on_sqlite, on_postgres, saved):
    on_sqlite.run("import_results", saved(made_up_results(20)), "--season", "club")
    on_sqlite.run("backup", path := on_sqlite.folder / "league.backup")
    on_postgres.environment["LEAGUENIGHT_SECRET_KEY"] = "shared by both"
    on_postgres.run("restore", path)
    with League(on_postgres.folder.with_name("other")) as elsewhere:
        elsewhere.environment = on_postgres.environment | {"LEAGUENIGHT_DATA_DIR": elsewhere.folder}
        one, other = on_postgres.serve(), elsewhere.serve()
        results = other.visitor().ask("/seasons/club/results.csv").text
        assert results == "\ufeff" + on_sqlite.run("export_results", "club")
        organizer = Visitor(other.port, one.organizer().cookies)
        assert "Newcomer" not in one.visitor().ask("/seasons/club/").text
        organizer.ask("/organize/seasons/club/check-in/", {"name": "Newcomer"})
        assert "Newcomer" in one.visitor().ask("/seasons/club/").text


def test_behind_nginx_as_the_manual_sets_it_up(on_sqlite, tmp_path):
    nginx, port = needs.program("nginx", also_in=["/usr/sbin"]), free_port()
    on_sqlite.environment["LEAGUENIGHT_URL"] = url = f"https://localhost:{port}"
    assert "no issues" in on_sqlite.run("check", "--deploy", "--fail-level", "WARNING")
    on_sqlite.shorten_waits()
    server = on_sqlite.serve()
    certificate = (
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -out cert.pem -keyout key.pem"
    )
    subprocess.run([needs.program("openssl"), *certificate.split()], cwd=tmp_path, check=True)
    site = re.search(r"```nginx(.*?)```", (needs.ROOT / "docs/hosting.md").read_text(), re.S)[1]
    site = site.replace("443", f"127.0.0.1:{port}").replace(":8000;", f":{server.port};")
    buffers = [f"{kind}_temp_path t;" for kind in "client_body proxy fastcgi uwsgi scgi".split()]
    site = f"access_log off; {' '.join(buffers)} {site.replace('/etc/ssl/league/', '')}"
    (tmp_path / "nginx.conf").write_text(f"pid pid; events {{}} http {{ {site} }}")

    class Secure(Visitor):
        def connect(self):
            trust = ssl.create_default_context(cafile=tmp_path / "cert.pem")
            return http.client.HTTPSConnection("localhost", port, context=trust, timeout=20)

    flags = ["-p", tmp_path, "-c", "nginx.conf", "-e", "stderr", "-g", "daemon off;"]
    with subprocess.Popen([nginx, *flags]) as proxy:
        try:
            visitor, answer = Secure(port), None
            while not answer and proxy.poll() is None:
                time.sleep(0.05)
                with suppress(ConnectionRefusedError):
                    answer = visitor.ask("/organize/sign-in/")
            assert "Secure" in answer.headers["Set-Cookie"]
            assert answer.headers["Strict-Transport-Security"]
            visitor.join(server.first_run_link, Origin=url)
            assert "Start a season" in visitor.ask("/organize/").text
            with closing(Secure(port).listen("/")) as stream:
                assert stream.next() == "changed"
                on_sqlite.shell("SeasonFactory()")
                assert stream.news() == ["changed"]
            assert server.visitor().ask("/").headers["Location"].startswith("https://")
        finally:
            proxy.terminate()
