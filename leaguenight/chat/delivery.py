"""What runs inside `AppriseProcess`, on lines of JSON. No other module imports Apprise."""

import json
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from email.utils import parsedate_to_datetime
from typing import Any

import requests
from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat
from apprise.plugins import url_to_dict

from leaguenight.chat.apprise_process import Answer, Fault

# The desktop, the system's log, a lamp, a printer and files.
LOCAL_SCHEMES = {
    *("dbus", "kde", "qt", "glib", "gio", "gnome", "macosx", "windows", "growl"),
    *("syslog", "rsyslog", "blink1", "cups", "cupss", "ipp", "ipps", "file"),
}
# Each of these names a file, which Apprise would read and might send.
FILE_OPTIONS = {"template", "keyfile", "subfile", "attach", "pgp", "pgpkey", "pgppub", "pgpprv"}
TIMEOUT_SECONDS = 10.0
# Discord's test builds copy a webhook's address with their own host.
DISCORD = re.compile(r"^https://(?:ptb\.|canary\.)?discord(?:app)?\.com/api/(?:v\d+/)?", re.I)
LONGEST_WAIT = 3600.0
ASSET = AppriseAsset(app_id="League Night", app_desc="League Night", image_url_mask="")


class Stopped(BaseException):
    """No `Exception`, which Apprise would catch."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer


def _as_apprise_spells_it(address: str) -> str:
    if DISCORD.match(address):
        address = DISCORD.sub("https://discord.com/api/", address)
        return re.sub(r"(?<=[?&])thread_id=", "thread=", address)
    return address


def _give_text(slack: Any) -> None:
    """Apprise puts the words in an attachment, but a phone's notification shows only `text`."""
    send = slack._send

    def with_text(url: str, payload: dict[str, Any], **options: Any) -> Any:
        plain = dict(payload)
        for attachment in plain.pop("attachments", []):
            plain["text"] = attachment["text"]
        return send(url, plain, **options)

    slack.use_blocks, slack._send = False, with_text


def _service(address: str) -> NotifyBase:
    if address.partition(":")[0].strip().lower() in LOCAL_SCHEMES:
        raise Stopped(Answer(Fault.LOCAL))
    parts = url_to_dict(_as_apprise_spells_it(address))  # type: ignore[no-untyped-call]
    if not parts:
        raise Stopped(Answer(Fault.UNKNOWN))
    if parts["schema"] in LOCAL_SCHEMES or FILE_OPTIONS & set(parts.get("qsd", ())):
        raise Stopped(Answer(Fault.LOCAL))
    service = Apprise.instantiate(parts, asset=ASSET)
    if service is None:
        raise Stopped(Answer(Fault.UNKNOWN))
    service.socket_connect_timeout = service.socket_read_timeout = TIMEOUT_SECONDS
    if parts["schema"] == "slack":
        _give_text(service)
    return service


def _pause_asked(response: requests.Response) -> float:
    """By HTTP's own header, by Discord's, or in the body as Telegram does."""
    headers, asked = response.headers, [0.0]
    with suppress(KeyError, ValueError):
        asked.append(float(headers["Retry-After"]))
    with suppress(KeyError, ValueError):
        asked.append(parsedate_to_datetime(headers["Retry-After"]).timestamp() - time.time())
    with suppress(KeyError, ValueError):
        if headers["X-RateLimit-Remaining"] == "0":
            asked.append(float(headers["X-RateLimit-Reset-After"]))
    with suppress(KeyError, ValueError, TypeError):
        asked.append(float(response.json()["parameters"]["retry_after"]))
    return min(max(asked), LONGEST_WAIT)


def _heard(response: requests.Response) -> Answer:
    """What this response means, if Apprise then says that the post failed."""
    status = response.status_code
    if status == 429:
        fault = Fault.LIMITED
    elif status >= 500 or status == 408:
        fault = Fault.FAILED
    else:
        fault = Fault.REFUSED
    return Answer(fault, status, _pause_asked(response))


@contextmanager
def _listening() -> Iterator[list[Answer]]:
    """Apprise tells only whether a post went through, so this listens to its requests."""
    heard = [Answer(Fault.FAILED)]  # For a service that is not spoken to over HTTP.
    send = requests.Session.send

    def listen(session: requests.Session, request: Any, **options: Any) -> requests.Response:
        try:
            response = send(session, request, **options)
        except requests.RequestException as error:
            is_silent = isinstance(error, requests.ReadTimeout)
            heard.append(Answer(Fault.SILENT if is_silent else Fault.UNREACHABLE))
            raise
        heard.append(_heard(response))
        if heard[-1].fault == Fault.LIMITED:  # Apprise would sleep on it, or send the next part.
            raise Stopped(heard[-1])
        return response

    requests.Session.send = listen  # type: ignore[method-assign,assignment]
    try:
        yield heard
    finally:
        requests.Session.send = send  # type: ignore[method-assign]


def answer(address: str, text: str | None) -> Answer:
    """With no text, it only reads the address."""
    try:
        service = _service(address)
        if text is None:
            return Answer(service=str(service.service_name))
        with _listening() as heard:
            is_posted = service.notify(body=text, body_format=NotifyFormat.TEXT, overflow="split")
        return Answer(wait=heard[-1].wait) if is_posted else heard[-1]
    except Stopped as stopped:
        return stopped.answer
    except Exception:  # Each service's plugin can raise anything.
        return Answer(Fault.UNKNOWN if text is None else Fault.FAILED)


def main() -> None:
    """Ends when its server does, since that closes the pipe."""
    for line in sys.stdin:
        with redirect_stdout(sys.stderr):
            said = answer(*json.loads(line))
        print(json.dumps(said), flush=True)
