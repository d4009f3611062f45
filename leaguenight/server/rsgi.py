"""What `serve` runs: the WSGI application, behind an event loop that does all of the waiting.

A request gets a thread only once its body is whole, and gives it back before its answer is sent,
so a slow phone holds none.
"""

import asyncio
import io
import sys
from contextlib import closing, suppress
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple

from django.conf import settings
from django.http import HttpResponse
from django.utils import translation
from django.utils.translation import gettext as _
from granian.rsgi import HTTPProtocol, ProtocolClosed, Scope

from leaguenight import wsgi
from leaguenight.api.errors import in_json, is_for_api
from leaguenight.chat import sending
from leaguenight.server import jobs, live, pools
from leaguenight.server.error_pages import explain
from leaguenight.server.language import asked_for
from leaguenight.server.middleware import LARGEST_BODY, too_large

# A larger upload or download waits in a temporary file.
IN_MEMORY = 500_000
# While a long page is rendered, a short request waits this long each time that it needs the GIL.
SWITCH_SECONDS = 0.001

Environ = dict[str, Any]
watcher = live.Watcher()


class Answer(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes
    rest: IO[bytes] | None = None


class TurnedAway(Exception):
    def __init__(self, page: HttpResponse) -> None:
        self.answer = Answer(page.status_code, list(page.items()), page.content)


def _environ(scope: Scope) -> Environ:
    name, _colon, port = scope.server.rpartition(":")
    environ: Environ = {
        "REQUEST_METHOD": scope.method,
        "SCRIPT_NAME": "",
        "PATH_INFO": scope.path.encode().decode("latin-1"),
        "QUERY_STRING": scope.query_string.encode().decode("latin-1"),
        "SERVER_NAME": name,
        "SERVER_PORT": port,
        "SERVER_PROTOCOL": f"HTTP/{scope.http_version}",
        "REMOTE_ADDR": scope.client.rpartition(":")[0].strip("[]"),
        "wsgi.url_scheme": "http",
        "wsgi.input": io.BytesIO(),
        "wsgi.errors": sys.stderr,
        "HAS_STREAMS": True,  # Under another server, a page does not ask for one.
    }
    for header, value in scope.headers.items():
        if "_" in header:  # It would pass for the proxy's header with dashes.
            continue
        key = header.upper().replace("-", "_")
        if key not in ("CONTENT_LENGTH", "CONTENT_TYPE"):
            key = f"HTTP_{key}"
        separator = "; " if header == "cookie" else ","
        environ[key] = environ[key] + separator + value if key in environ else value
    if scope.authority:  # HTTP/2 has no Host header.
        environ.setdefault("HTTP_HOST", scope.authority)
    return environ


def _cut_short() -> TurnedAway:
    message = _("Nothing was saved. Check the connection, then send it again.")
    return TurnedAway(explain(_("The form did not arrive whole"), message, 408))


async def _receive(environ: Environ, protocol: HTTPProtocol, body: IO[bytes]) -> None:
    promised = int(environ.get("CONTENT_LENGTH", 0))
    if promised > LARGEST_BODY:
        raise TurnedAway(too_large())
    chunks = aiter(protocol)
    try:
        with suppress(StopAsyncIteration):
            while body.tell() <= LARGEST_BODY:
                async with asyncio.timeout(settings.SILENCE_SECONDS):
                    body.write(await anext(chunks))
    except (TimeoutError, ProtocolClosed) as error:
        raise _cut_short() from error
    except OSError as error:
        message = _("The server has no room for the file. Free some space, then try again.")
        raise TurnedAway(explain(_("Nothing was changed"), message, 503)) from error
    if body.tell() > LARGEST_BODY:
        raise TurnedAway(too_large())
    if body.tell() < promised:
        raise _cut_short()
    environ["CONTENT_LENGTH"] = str(body.tell())
    environ["wsgi.input"] = body
    body.seek(0)


def _run_django(environ: Environ) -> Answer:
    headers: list[tuple[str, str]] = []
    response: Any = wsgi.application(environ, lambda status, given: headers.extend(given))  # type: ignore[arg-type]
    with closing(response):
        if not response.streaming:
            return Answer(response.status_code, headers, response.content)
        file = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115 (_send closes it.)
        for chunk in response:
            file.write(chunk)
        file.seek(0)
        return Answer(response.status_code, headers, b"", file)


async def _answer(environ: Environ) -> Answer:
    try:
        return await pools.pool_for(environ).run(partial(_run_django, environ))
    except pools.QueueTimeout as error:
        message = _(
            "The server is busy with a long job, such as an import, so nothing was saved. "
            "Wait for it, then try again."
        )
        raise TurnedAway(explain(_("The server is busy"), message, 503)) from error


async def _send(answer: Answer, protocol: HTTPProtocol) -> None:
    if not answer.rest:
        protocol.response_bytes(answer.status, answer.headers, answer.body)
        return
    with answer.rest, suppress(ProtocolClosed):
        stream = protocol.response_stream(answer.status, answer.headers)
        while chunk := answer.rest.read(IN_MEMORY):
            await stream.send_bytes(chunk)


async def application(scope: Scope, protocol: HTTPProtocol) -> None:
    environ = _environ(scope)
    if live.is_asked_for(environ):
        await watcher.serve(environ, protocol)
        return
    try:
        if scope.method not in pools.READS:
            language = asked_for(environ) or settings.LANGUAGE_CODE
            with translation.override(language), SpooledTemporaryFile(IN_MEMORY) as body:
                await _receive(environ, protocol, body)
                answer = await _answer(environ)
            watcher.may_have_written.set()
        else:
            answer = await _answer(environ)
    except TurnedAway as refusal:
        answer = refusal.answer
        if is_for_api(scope.path):
            answer = TurnedAway(in_json(answer.status)).answer
    await _send(answer, protocol)


def _start(loop: asyncio.AbstractEventLoop) -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    jobs.start()
    watcher.start(loop)


# granian calls these in each worker, as it starts and as it stops.
application.__rsgi_init__ = _start  # type: ignore[attr-defined]
application.__rsgi_del__ = lambda loop: sending.finish()  # type: ignore[attr-defined]
