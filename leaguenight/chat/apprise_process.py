"""Runs `delivery` in a process of its own.

Apprise needs too much memory to load in every worker. A process can also be killed when a service
hangs, and its log, which may hold the secret address, is thrown away.
"""

import json
import math
import subprocess
import sys
import threading
import time
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

# For a whole request, however slowly the service answers.
DEADLINE_SECONDS = 40.0
IDLE_SECONDS = 15 * 60
# It works from a clone too, whatever the current folder. A terminal or systemd signals it along
# with the server, but a post that is cut short might be sent twice.
PROGRAM = """
import signal, sys
for name in {"SIGINT", "SIGTERM", "SIGHUP"} & set(dir(signal)):
    signal.signal(getattr(signal, name), signal.SIG_IGN)
sys.path.insert(0, sys.argv[1])
from leaguenight.chat import delivery
delivery.main()
"""


class Fault(StrEnum):
    UNKNOWN = "unknown"  # Apprise cannot read the address.
    LOCAL = "local"  # It would act on this machine, or read its files.
    UNREACHABLE = "unreachable"
    SILENT = "silent"
    LIMITED = "limited"
    REFUSED = "refused"
    FAILED = "failed"
    CRASHED = "crashed"


class Answer(NamedTuple):
    """It holds none of the service's words, which may quote the address."""

    fault: str = ""
    status: int = 0
    wait: float = 0  # The seconds for which the service asks to be left alone.
    service: str = ""


class AppriseProcess:
    """For one thread. Its process starts with the first request, and stays for the next."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._used_at = 0.0

    def check(self, address: str) -> Answer:
        """Reads an address, without any connection."""
        return self._ask(address, None, DEADLINE_SECONDS)

    def post(self, address: str, text: str, seconds: float = math.inf) -> Answer:
        return self._ask(address, text, min(seconds, DEADLINE_SECONDS))

    def _running(self) -> "subprocess.Popen[str]":
        if not self._process or self._process.poll() is not None:
            self.close()
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", PROGRAM, Path(__file__).parents[2]],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
            )
        return self._process

    def _ask(self, address: str, text: str | None, seconds: float) -> Answer:
        began = self._used_at = time.monotonic()
        with suppress(OSError, ValueError):
            process = self._running()
            assert process.stdin
            assert process.stdout
            deadline = threading.Timer(seconds, process.kill)
            deadline.daemon = True
            deadline.start()
            try:
                print(json.dumps([address, text]), file=process.stdin, flush=True)
                return Answer(*json.loads(process.stdout.readline()))
            finally:
                deadline.cancel()
        self.close()
        is_late = time.monotonic() - began >= seconds
        return Answer(Fault.SILENT if is_late else Fault.CRASHED)

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:  # Leaving it closes the pipes, and waits.
                process.kill()

    def close_if_idle(self) -> None:
        if time.monotonic() - self._used_at > IDLE_SECONDS:
            self.close()
