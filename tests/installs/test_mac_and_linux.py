"""install.sh, on a machine that has uv and a Python for it. The Mac is Linux in disguise."""

import configparser
import os
import shlex
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress

import pytest
from uv import find_uv_bin

from tests.installs.source import copy_from_the_project, sent_to_docker
from tests.processes.harness import Visitor, eventually, free_port


class Laptop:
    def __init__(self, home, tools):
        self.home, self.programs, self.pages = home, home / "programs", home / "pages"
        self.download = home / "Downloads/league-night"
        copy_from_the_project([*sent_to_docker(), "install.sh"], self.download)
        self.programs.mkdir()
        self.pages.touch()
        (self.programs / "uv").symlink_to(find_uv_bin())
        self.add_program("browser", 'echo "$1" >>"$HOME/pages"')
        ours = ("XDG_", "LEAGUENIGHT_", "DJANGO_", "DATABASE_URL", "PYTHON")
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(ours)} | {
            "HOME": home,
            "PATH": f"{self.programs}:{tools}:/usr/bin:/bin",
            "BROWSER": "browser",
            "UV_CACHE_DIR": subprocess.check_output([find_uv_bin(), "cache", "dir"]).strip(),
            "UV_PYTHON_DOWNLOADS": "never",
        }

    def add_program(self, name, script):
        (self.programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.programs / name).chmod(0o700)

    @contextmanager
    def window(self, *words):
        """Gives the page that the browser opens, and closes the window afterwards."""
        self.pages.write_text("")
        options = {"env": self.environment, "cwd": self.home, "stdin": subprocess.DEVNULL}
        with subprocess.Popen(words, process_group=0, **options) as window:
            try:
                eventually(lambda: self.pages.read_text() or window.poll() is not None, seconds=300)
                yield self.pages.read_text().strip()
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(window.pid, signal.SIGTERM)

    def shortcut(self, system):
        if system == "Darwin":
            return [self.home / "Desktop/League Night.command"]
        entry = configparser.ConfigParser()
        entry.read(self.home / ".local/share/applications/leaguenight.desktop")
        return shlex.split(entry["Desktop Entry"]["Exec"])


@pytest.fixture
def machine(tmp_path, tools):
    return Laptop(tmp_path / "João Reis", tools)


@pytest.mark.parametrize("system", ["Linux", "Darwin"])
def test_one_line_and_then_a_double_click(machine, system):
    machine.add_program("uname", f"echo {system}")
    port = free_port()
    with machine.window("sh", machine.download / "install.sh", "--port", str(port)) as page:
        organizer = Visitor(port).join(page)
    shutil.rmtree(machine.download)
    eventually(lambda: not (machine.home / ".local/share/leaguenight/serving").exists())
    with machine.window(*machine.shortcut(system)) as page:
        assert page == f"http://127.0.0.1:{port}/organize/"
        assert "This laptop" in organizer.ask("/organize/").text


def test_with_no_network_it_says_that_nothing_was_installed(machine):
    (machine.programs / "uv").unlink()
    machine.add_program("curl", "echo 'Could not resolve host' >&2; exit 6")
    line = ["sh", machine.download / "install.sh"]
    tried = subprocess.run(line, env=machine.environment, capture_output=True, text=True)
    assert tried.returncode != 0
    assert "Could not resolve host\nLeague Night was not installed" in tried.stderr
