"""The Dockerfile, compose.yaml and the Caddyfile, as far as they can be run with no Docker engine.

The image's steps run in a clean folder, and each container is a process on loopback.
"""

import http.client
import json
import os
import re
import shlex
import socket
import ssl
import subprocess
from contextlib import ExitStack, closing, suppress
from string import Template

import pytest

from tests import needs
from tests.installs.source import copy_from_the_project, sent_to_docker
from tests.processes.harness import GONE, Visitor, eventually, free_port

# Caddy signs the certificates itself, and changes nothing on this machine.
ON_LOOPBACK = """{
    admin off
    local_certs
    skip_install_trust
    default_bind 127.0.0.1
    http_port %d
}
"""


class Image:
    def __init__(self, root, tools):
        self.root, self.environment, self.user = root, {"PATH": f"{tools}:/usr/bin:/bin"}, {}
        for line in (needs.ROOT / "Dockerfile").read_text().splitlines():
            step, _, rest = re.sub(r"/(?=opt/|data\b)", f"{root}/", line).partition(" ")
            match step:
                case "FROM":
                    assert (tools / f"python{re.match(r'python:([0-9.]+)', rest)[1]}").exists()
                case "COPY":
                    copy_from_the_project(sent_to_docker(), root / rest.removeprefix(". "))
                case "RUN":
                    subprocess.run(rest, shell=True, check=True, env=os.environ | self.environment)
                case "ENV":
                    pairs = shlex.split(Template(rest).substitute(self.environment))
                    self.environment |= dict(pair.split("=") for pair in pairs)
                case "USER":
                    user, group = map(int, rest.split(":"))
                    self.user = {"user": user, "group": group, "extra_groups": []}
                case "HEALTHCHECK":
                    self.health_check = rest.partition(" CMD ")[2]
                case "CMD":
                    self.command = json.loads(rest)
                case _:
                    assert step in ("#", "VOLUME", "EXPOSE"), f"{step} is not run here."


class Container:
    def __init__(self, image, service, folder):
        [volume] = service["volumes"]
        assert f"{image.root}{volume['target']}" == image.environment["LEAGUENIGHT_DATA_DIR"]
        self.image, self.port, self.volume = image, free_port(), image.root / volume["source"]
        subprocess.run(["cp", "--archive", image.root / "data", self.volume], check=True)
        self.log, self.url = folder / f"{self.port}.log", service["environment"]["LEAGUENIGHT_URL"]
        environment = service["environment"] | {"LEAGUENIGHT_DATA_DIR": self.volume}
        self.options = {"env": image.environment | environment, "cwd": "/", **image.user}

    def start(self):
        on_loopback = [*self.image.command, "--host", "127.0.0.1", "--port", str(self.port)]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(on_loopback, stdout=log, stderr=log, **self.options)
        eventually(lambda: self.process.poll() is not None or self.is_healthy(), seconds=300)
        assert self.process.poll() is None, self.log.read_text()

    def is_healthy(self):
        check = json.loads(self.image.health_check.replace(":8000", f":{self.port}"))
        return subprocess.run(check, capture_output=True, **self.options).returncode == 0

    def exec(self, *words):
        return subprocess.run(words, check=True, **self.options)

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)


class OverHttps(Visitor):
    def __init__(self, url, authority):
        super().__init__(int(url.rpartition(":")[2]))
        self.host, self.authority = url.removeprefix("https://"), authority

    def connect(self):
        trust = ssl.create_default_context(cafile=self.authority)
        connection = http.client.HTTPSConnection(self.host, context=trust)
        plain = socket.create_connection(("127.0.0.1", self.port), timeout=60)
        connection.sock = trust.wrap_socket(plain, server_hostname=connection.host)
        return connection

    def is_answered(self):
        with suppress(*GONE):
            return self.ask("/healthz").status == 200


def in_the_manual(language):
    manual = (needs.ROOT / "docs/hosting.md").read_text()
    return re.search(rf"```{language}\n(.*?)```", manual, re.S)[1]


@pytest.fixture
def store(open_folder, tools, tmp_path):
    """The manual's store, with its two leagues. Gives each one's container and a visitor."""
    if os.geteuid() != 0:
        needs.missing("root, to become the image's user")
    port, image = free_port(), Image(open_folder / "image", tools)

    def here(text):
        return text.replace(".example.org", f".localhost:{port}")

    copy_from_the_project(["compose.yaml"], tmp_path)
    (tmp_path / ".env").write_text(here(in_the_manual("dotenv")))
    (tmp_path / "compose.override.yaml").write_text(here(in_the_manual("yaml")))
    compose = [tools / "docker-compose", "config", "--format", "json"]
    services = json.loads(subprocess.check_output(compose, cwd=tmp_path))["services"]
    caddy_environment = services.pop("caddy")["environment"] | {"HOME": tmp_path}
    sites = (needs.ROOT / "Caddyfile").read_text() + here(in_the_manual("caddyfile"))
    authority = tmp_path / ".local/share/caddy/pki/authorities/local/root.crt"

    with ExitStack() as running:
        leagues = {}
        for name, service in services.items():
            container = Container(image, service, tmp_path)
            running.callback(container.stop)
            container.start()
            sites = sites.replace(f"{name}:8000", f"127.0.0.1:{container.port}")
            leagues[name] = container, OverHttps(container.url, authority)
        (tmp_path / "Caddyfile").write_text(ON_LOOPBACK % free_port() + sites)
        caddy = subprocess.Popen(
            [needs.program("caddy"), "run"], cwd=tmp_path, env=caddy_environment
        )
        running.enter_context(caddy)
        running.callback(caddy.kill)
        eventually(lambda: all(visitor.is_answered() for _, visitor in leagues.values()))
        yield leagues


def test_two_leagues_on_https_with_live_updates(store):
    (league, organizer), (_, at_the_other) = store["league"], store["mahjong"]
    signing_in = organizer.ask("/organize/sign-in/")
    assert "Secure" in signing_in.headers["Set-Cookie"]
    assert signing_in.headers["Strict-Transport-Security"]
    assert organizer.ask("/static/css/theme.css").status == 200
    link = re.search(rf"{league.url}/organize/join/\S+", league.log.read_text())[0]
    organizer.join(link, Origin=league.url)

    results = "table,played_at,player,place\n" + "".join(
        f"1,2026-01-05,{name},{place}\n" for place, name in enumerate("ABCD", 1)
    )
    (league.volume / "results.csv").write_text(results)
    league.exec("leaguenight", "import_results", league.volume / "results.csv", "--season", "club")
    assert at_the_other.ask("/seasons/club/").status == 404

    with closing(organizer.listen("/seasons/club/")) as stream:
        assert stream.next() == "changed"  # Every stream begins so.
        eventually(lambda: stream.next() == "heartbeat")
        organizer.ask("/organize/seasons/club/check-in/", {"name": "Newcomer"}, Origin=league.url)
        eventually(lambda: stream.next() == "changed")

    assert league.stop() == 0
    assert not league.is_healthy()
    [owner] = {path.stat().st_uid for path in league.volume.glob("backups/daily-*.backup")}
    assert owner != 0
    league.start()
    assert "Newcomer" in organizer.ask("/seasons/club/").text
    assert organizer.ask("/organize/").status == 200
