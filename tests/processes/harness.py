"""The product as its users run it: real processes on loopback, spoken to over HTTP."""

import http.client
import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from functools import cached_property
from http.cookies import SimpleCookie
from random import SystemRandom
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit
from uuid import uuid4

from tests.needs import ROOT

PASSWORD = "felt and gold"
# The rules that a new season's form sends.
RULES = {"system": "stakes", "points_per_seat": 3.75, "opening_share": 25, "minimum_share": 10}
RULES |= {"min_seats": 4, "max_seats": 8, "qualifying_tables": 0, "playoff_size": 0}
RULES |= {"side_size": 1, "table_size": 9, "reporting": "off"}
GONE = (OSError, http.client.HTTPException)
RUN_EACH = """
import io, json
from django.core.management import call_command

printed = []
for words in {commands!r}:
    call_command(*words, stdout=(out := io.StringIO(newline=None)))
    printed.append(out.getvalue())
print(json.dumps(printed))
"""


def free_port():
    """Below those that the system hands out, which another test could get first."""
    for port in SystemRandom().sample(range(11000, 32000), 100):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("No port is free.")


def eventually(found, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := found()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str

    def json(self):
        assert self.status == 200, self.text
        return json.loads(self.text)

    def field(self, name):
        return re.search(rf'name="{name}" value="([^"]*)"', self.text)[1]


class Stream:
    """A live page's events. It hears nothing until it is asked to."""

    def __init__(self, connection):
        self.connection = connection

    @cached_property
    def answer(self):
        return self.connection.getresponse()

    def close(self):
        if "answer" in vars(self):  # It may have taken the socket over.
            self.answer.close()
        self.connection.close()

    def next(self):
        """The next event's name, or None once the stream has ended."""
        if not (line := self.answer.readline().decode()):
            return None
        assert [self.answer.readline(), self.answer.readline()] == [b"data:\n", b"\n"]
        return re.fullmatch(r"event: (changed|heartbeat)\n", line)[1]

    def news(self):
        """What it has said, or says of all that has been done so far. None is its end."""
        # A heartbeat that had to be waited for is new, and the next follows a look begun since.
        heard, fresh = [], 0
        while fresh < 2 and None not in heard:
            began, event = time.monotonic(), self.next()
            if event != "heartbeat":
                heard.append(event)
            elif time.monotonic() - began > 0.02:
                fresh += 1
        return heard


class Visitor:
    def __init__(self, port, cookies=None):
        self.port, self.cookies = port, dict(cookies or {})

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    @property
    def cookie(self):
        return "; ".join(f"{name}={value}" for name, value in self.cookies.items())

    def listen(self, path):
        connection = self.connect()
        headers = {"Accept": "text/event-stream", "Cookie": self.cookie}
        connection.request("GET", path, headers=headers)
        return Stream(connection)

    def ask(self, path, form=None, **headers):
        headers["Cookie"] = self.cookie
        if form is not None:
            form = urlencode(
                {"token": uuid4()} | form | {"csrfmiddlewaretoken": self.cookies["csrftoken"]},
                doseq=True,
            )
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        with closing(self.connect()) as connection:
            connection.request("GET" if form is None else "POST", path, form, headers)
            answer = connection.getresponse()
            for line in answer.headers.get_all("Set-Cookie", []):
                self.cookies |= {name: c.value for name, c in SimpleCookie(line).items()}
            return Answer(answer.status, answer.headers, answer.read().decode(errors="replace"))

    def join(self, link, **headers):
        path = urlsplit(link).path
        self.ask(path)
        account = {"username": "olive", "password1": PASSWORD, "password2": PASSWORD}
        assert self.ask(path, account, **headers).status == 302
        return self


class League:
    """A data folder, and perhaps a PostgreSQL database, with the servers started on them."""

    manage = sys.executable, ROOT / "manage.py"

    def __init__(self, folder, **environment):
        # Without its bytecode, each process would compile the whole project again.
        ours = ("LEAGUENIGHT_", "DJANGO_", "DATABASE_URL", "PYTHONDONTWRITEBYTECODE")
        self.folder, self.servers = folder, []
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
        self.environment |= {"LEAGUENIGHT_DATA_DIR": str(folder), "LEAGUENIGHT_TIME_ZONE": "UTC"}
        self.environment |= environment

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for server in self.servers:
            server.kill()

    def shorten_waits(self):
        self.environment["DJANGO_SETTINGS_MODULE"] = "tests.processes.impatient"

    def start(self, *words, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        command = [*self.manage, *map(str, words)]
        return subprocess.Popen(command, env=self.environment, **options)

    def run(self, *words):
        process = self.start(*words)
        out, errors = process.communicate(timeout=600)
        assert process.returncode == 0, errors
        return out

    def shell(self, script):
        """With the tests' factories at hand."""
        return self.run("shell", "--no-imports", "-c", f"from tests.factories import *\n{script}")

    def run_each(self, commands):
        """What each command prints. They share one process, whose start is most of their time."""
        script = RUN_EACH.format(commands=commands)
        return json.loads(self.run("shell", "--no-imports", "-c", script))

    def refusal(self, *words):
        process = self.start(*words)
        out, errors = process.communicate(timeout=600)
        assert (bool(process.returncode), out, "Traceback" in errors) == (True, "", False), errors
        return errors

    def serve(self, *flags, **options):
        self.servers.append(server := Server(self, flags))
        server.start(**options)
        return server

    def open(self, *flags, **options):
        """As a double click does. Its port is `server.port`, unless that is taken."""
        self.servers.append(server := Server(self, flags, command="open"))
        server.start(**options)
        return server


class Server:
    def __init__(self, league, flags, command="serve"):
        self.league, self.flags, self.command, self.port = league, flags, command, free_port()
        self.log = league.folder.with_name(f"serve-{self.port}.log")

    def launch(self, **options):
        with self.log.open("a") as log:
            words = [self.command, "--port", self.port, *self.flags]
            options |= {"stdout": log, "stderr": log, "process_group": 0}
            self.process = self.league.start(*words, **options)

    def start(self, **options):
        self.launch(**options)
        deadline = time.monotonic() + 90
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(*GONE):
                if self.visitor().ask("/healthz").status == 200:
                    return
            time.sleep(0.05)
        raise AssertionError(f"The server did not start:\n{self.log.read_text()}")

    def kill(self, workers_too=True):
        if self.process.returncode is None:
            (os.killpg if workers_too else os.kill)(self.process.pid, signal.SIGKILL)
            self.process.wait()
            # Only a refusal will do. One worker may drop a request while another still serves.
            with suppress(ConnectionRefusedError):
                for _ in range(500):
                    with suppress(ConnectionResetError):
                        socket.create_connection(("127.0.0.1", self.port)).close()
                    time.sleep(0.01)
                raise AssertionError("A worker has outlived its server.")

    def workers(self):
        found = subprocess.run(["pgrep", "-P", str(self.process.pid)], capture_output=True)
        return [int(pid) for pid in found.stdout.split()]

    def visitor(self):
        return Visitor(self.port)

    @property
    def first_run_link(self):
        return re.findall(r"http\S+/join/\S+", self.log.read_text())[-1]

    def organizer(self):
        return self.visitor().join(self.first_run_link)
