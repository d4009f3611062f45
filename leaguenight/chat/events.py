"""The chat's own events. They name its service, and never its address."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.history.phrases import Fact, Phrase, phrase, read

CHAT_CHANGED = Phrase("chat.changed", gettext_noop("Changed the chat's settings"))
CHAT_REMOVED = Phrase("chat.removed", gettext_noop("Disconnected the chat"))
TRIAL_ASKED = Phrase("chat.trial", gettext_noop("Asked for a trial message in the chat"))

topics = {
    "seatings": Phrase("chat_seatings", gettext_noop("Seatings")),
    "calls": Phrase("chat_calls", gettext_noop("Calls")),
    "results": Phrase("chat_results", gettext_noop("Results")),
    "recap": Phrase("chat_recap", gettext_noop("The recap")),
}


@phrase("chat")
def chat_state(service: str, topics: list[Fact], private: list[Fact]) -> str:
    posted = read(topics) or _("Nothing is posted")
    said = f"{service}: {posted}"
    if not private:
        return said
    message = _("%(settings)s. Posted though private: %(names)s")
    return message % {"settings": said, "names": read(private)}
