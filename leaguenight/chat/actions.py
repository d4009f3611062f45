"""Connecting the club's chat, trying it and disconnecting it."""

from collections.abc import Collection
from contextlib import closing
from typing import NamedTuple

from django.utils.translation import gettext as _

from league.errors import Refused
from league.models import log, writing
from league.models.history import subject_of
from leaguenight.chat import events
from leaguenight.chat.apprise_process import AppriseProcess, Fault
from leaguenight.chat.models import Chat, Connection, Host, Kind, Message, Permit


class Address(NamedTuple):
    secret: str
    service: str


def explained(fault: str, status: int = 0) -> str:
    sentences: dict[str, str] = {
        Fault.UNKNOWN: _(
            "That is not a chat's address. Copy the whole address of a Discord or Slack webhook, "
            "or give one that Apprise knows."
        ),
        Fault.LOCAL: _("That address would act on the server's own machine, or read its files."),
        Fault.UNREACHABLE: _("The service could not be reached. Is there an internet connection?"),
        Fault.SILENT: _("The service did not answer in time."),
        Fault.LIMITED: _("The service asked for fewer messages, so the next ones wait."),
        Fault.REFUSED: _("The service refused the message. Has its webhook been deleted?"),
        Fault.FAILED: _("The service failed to take the message."),
        Fault.CRASHED: _("Apprise, which posts the messages, could not be run on the server."),
    }
    return f"{sentences[fault]} (HTTP {status})" if status else sentences[fault]


def read_address(text: str) -> Address:
    """It takes a second, so call it outside the lock."""
    if len(text.split()) != 1:
        raise Refused(explained(Fault.UNKNOWN))
    with closing(AppriseProcess()) as apprise:
        answer = apprise.check(text)
    if answer.fault:
        raise Refused(explained(Fault.CRASHED if answer.fault == Fault.SILENT else answer.fault))
    return Address(text, answer.service)


def _connected() -> Chat:
    if chat := Chat.current():
        return chat
    raise Refused(_("No chat is connected. Paste its address first."))


def change(
    address: Address | None, topics: Collection[str], private: Collection[Host] = (), *, by: str
) -> None:
    """With no address, the chat keeps its own. `private` post although they are not public."""
    with writing():
        chat = (Chat.current() or Chat()) if address else _connected()
        before = chat.facts()
        if address and address.secret != chat.address:
            chat.address, chat.service = address
            Connection.objects.all().delete()
            Connection.objects.create()
        chat.topics = [topic for topic in events.topics if topic in topics]
        chat.save()
        Permit.objects.all().delete()
        Permit.objects.bulk_create(Permit(host=subject_of(host)) for host in set(private))
        if chat.facts() != before:
            log(by, events.CHAT_CHANGED(), chat, after=chat.state())


def ask_for_trial(*, by: str) -> None:
    with writing():
        chat = _connected()
        Message.objects.create(kind=Kind.TRIAL)
        log(by, events.TRIAL_ASKED(), f"{subject_of(chat)} trial")


def disconnect(*, by: str) -> None:
    """Forgets the address, and all that was waiting."""
    with writing():
        if chat := Chat.current():
            log(by, events.CHAT_REMOVED(), chat, before=chat.state())
            for model in (Message, Permit, Connection, Chat):
                model.objects.all().delete()
