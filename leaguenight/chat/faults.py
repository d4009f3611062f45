"""The courier's faults, in words."""

from django.utils.translation import gettext as _

from leaguenight.chat.courier import Fault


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
