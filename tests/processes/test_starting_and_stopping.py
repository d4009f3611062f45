import os
import resource
import signal
import time
from contextlib import ExitStack, closing

import pytest

from tests.needs import long_run
from tests.processes.harness import League, Server

pytestmark = long_run

PHONES = 300


@pytest.mark.parametrize("can_be_raised", [True, False])
def test_more_phones_than_open_files(on_sqlite, can_be_raised):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 1024), hard))  # For our own ends.
    limit = 256, hard if can_be_raised else 256
    server = on_sqlite.serve(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, limit))
    with ExitStack() as stack:
        phones = [stack.enter_context(closing(server.visitor().connect())) for _ in range(PHONES)]
        for phone in phones:
            phone.request("GET", "/static/css/theme.css")
        answers = [phone.getresponse() for phone in phones]
        assert {answer.status for answer in answers} == {200}
        assert {answer.will_close for answer in answers} == {not can_be_raised}
        assert server.visitor().ask("/").status == 200


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_closing_the_terminal_stops_the_server(on_sqlite, send):
    server = on_sqlite.serve(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
    send(server.process.pid, signal.SIGHUP)
    assert server.process.wait(timeout=60) == 0
    with pytest.raises(ConnectionRefusedError):
        server.visitor().ask("/healthz")


def test_under_nohup_it_goes_on(on_sqlite):
    server = on_sqlite.serve(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    workers = server.workers()
    os.killpg(server.process.pid, signal.SIGHUP)
    assert server.visitor().ask("/").status == 200
    assert server.workers() == workers


@pytest.mark.unmigrated  # Like the other, or it would always be first.
def test_of_two_servers_started_together_one_refuses(on_sqlite, tmp_path):
    with League(tmp_path / "other") as other:
        servers = [Server(on_sqlite, ()), Server(other, ())]
        for server in servers:
            server.port = servers[0].port
            server.league.servers.append(server)
            server.launch()
        deadline = time.monotonic() + 90
        while all(server.process.poll() is None for server in servers):
            assert time.monotonic() < deadline, "Both are running."
            time.sleep(0.05)
        [refused] = [server for server in servers if server.process.poll()]
        assert "is already in use" in refused.log.read_text()
