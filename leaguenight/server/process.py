"""What a server needs from the operating system: its port, open files and a signal to stop."""

import errno
import os
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.utils.translation import gettext as _

from league.errors import Refused

CONNECTIONS = 4500
# Its own, one that its page keeps for fetches, and one for whoever has no stream.
CONNECTIONS_PER_STREAM = 3
# Its socket, and perhaps a temporary file with an upload or a download.
FILES_PER_CONNECTION = 2
# For each thread's database connection, and the server's own.
OTHER_FILES = 80


@contextmanager
def _listening_on(host: str, port: int) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        message = _("“%(host)s” is not a host's name or address.")
        raise Refused(message % {"host": host}) from error
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            message = _("Port %(port)s is already in use, perhaps by another League Night.")
            hint = f"another, such as --port {port % 65535 + 1}"
            raise Refused(message % {"port": port}, hint) from error
        message = _("Cannot listen on %(host)s:%(port)s: %(reason)s.")
        raise Refused(message % {"host": host, "port": port, "reason": error.strerror}) from error


def free_address(host: str, port: int) -> str:
    """granian shares a port with any other granian, so a busy one has to be found beforehand."""
    with _listening_on(host, port):
        family, *_details, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server(address, family=family).close()
    return str(address[0])


@contextmanager
def claim(address: str, port: int) -> Iterator[None]:
    """Keeps out a second server that starts before this one listens.

    The lock is the UDP port of the same number, which is never read. Unlike a file, it is the
    same for every user and data folder, and it goes when the process does.
    """
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    with socket.socket(family, socket.SOCK_DGRAM) as lock:
        with _listening_on(address, port):
            lock.bind((address, port))
        yield


def make_room_for_connections() -> int:
    """Raises the limit on open files, and gives how many connections a worker has room for."""
    if sys.platform == "win32":  # It has no such limit on sockets.
        return CONNECTIONS
    import resource

    wanted = CONNECTIONS * FILES_PER_CONNECTION + OTHER_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if allowed <= OTHER_FILES + FILES_PER_CONNECTION:
        message = _("This system allows only %(count)s open files. Raise that with ulimit -n.")
        raise Refused(message % {"count": allowed})
    if soft != resource.RLIM_INFINITY and soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return (allowed - OTHER_FILES) // FILES_PER_CONNECTION


def default_workers() -> int:
    """A second one shares out a large room's call. Each one more would repeat every rendering."""
    return 1 if sys.platform == "win32" else min(os.cpu_count() or 1, 2)


def stopping_with_the_terminal() -> Callable[[], None]:
    """A hook for granian's start, since it would take a closed terminal as a call to reload."""
    if sys.platform == "win32":  # It ends a closed console's programs itself.
        return lambda: None
    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN

    def hook() -> None:
        stop = signal.getsignal(signal.SIGTERM)
        signal.signal(signal.SIGHUP, signal.SIG_IGN if under_nohup else stop)

    return hook


def on_stop_signal(hook: Callable[[], object]) -> None:
    """In a worker. granian's own hook comes only once every answer has ended."""
    granians: dict[int, Any] = {}

    def handler(number: int, frame: object) -> None:
        hook()
        granians[number](number, frame)

    for number in (signal.SIGINT, signal.SIGTERM):
        granians[number] = signal.signal(number, handler)
