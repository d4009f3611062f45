"""The page where an organizer connects the club's chat."""

from datetime import timedelta
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from league.actions.conflicts import ChangedMeanwhile
from league.models.history import subject_of
from league.web.access import organizer_page, who
from league.web.fields import posted
from league.web.forms import SavingForm, refusal_as_error, refusals_on
from league.web.saving import saving
from leaguenight.chat import actions
from leaguenight.chat.actions import explained
from leaguenight.chat.models import (
    LONGEST_ADDRESS,
    Chat,
    Connection,
    Kind,
    Message,
    Permit,
    private_hosts,
)

NO_CHAT = "none"  # The version of a page that showed none.
OVERDUE = timedelta(minutes=1)
TOPICS = {
    "seatings": _("Seatings: who plays where, as each round is seated"),
    "calls": _("Calls: each match that is called to a station"),
    "results": _("Results, and corrections to them"),
    "recap": _("The recap of each night, and a bracket's final ranks"),
}


class ChatForm(SavingForm):
    # A password's control is never given its value back. This one shows what is pasted.
    address = forms.CharField(
        label=_("The webhook's address"),
        max_length=LONGEST_ADDRESS,
        widget=forms.PasswordInput({"type": "text", "autocomplete": "off", "spellcheck": "false"}),
        help_text=_("Anyone who has it can post to your chat, so it is never shown again."),
    )
    topics = forms.MultipleChoiceField(
        label=_("What is posted"),
        choices=list(TOPICS.items()),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    private = forms.MultipleChoiceField(
        label=_("Private seasons and brackets"),
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text=_("These post nothing unless you tick them."),
    )

    def __init__(self, data: Any, chat: Chat | None) -> None:
        initial = {
            "version": NO_CHAT,
            "topics": chat.topics if chat else list(TOPICS),
            "private": [subject_of(host) for host in Permit.hosts()],
        }
        super().__init__(data, shows=chat, initial=initial)
        self.hosts = {subject_of(host): host for host in private_hosts()}
        choices = [(subject, str(host)) for subject, host in self.hosts.items()]
        self.fields["private"].choices = choices  # type: ignore[attr-defined]
        if chat:
            self.fields["address"].required = False
            self.fields["address"].label = _("Another address, to replace the saved one")

    def clean_address(self) -> actions.Address | None:
        text = self.cleaned_data["address"]
        with refusal_as_error():
            return actions.read_address(text) if text else None

    def shown_now(self) -> Chat | None:
        return Chat.current()


def _progress() -> dict[str, Any]:
    if not (connection := Connection.objects.first()):
        return {}
    # A bracket's ranks are looked for after each match, and are seldom a message.
    waiting = Message.due().exclude(kind=Kind.FINAL_RANKS)
    long_ago = timezone.now() - OVERDUE
    is_free = max(connection.free_at, connection.retry_at) < long_ago
    return {
        "connection": connection,
        "error": explained(connection.fault, connection.status) if connection.fault else "",
        "waiting": waiting.count(),
        "is_unattended": is_free and waiting.filter(due_at__lt=long_ago).exists(),
    }


@organizer_page
def settings(request: HttpRequest) -> HttpResponse:
    if "progress" in request.GET:
        return render(request, "chat/settings.html#progress", _progress())
    chat = Chat.current()
    form = ChatForm(posted(request), chat)
    if form.is_valid():
        entered = form.cleaned_data
        private = [form.hosts[subject] for subject in entered["private"]]
        with refusals_on(form), saving(request, form) as done:
            actions.change(entered["address"], entered["topics"], private, by=who(request))
            return done(gettext("The chat's settings are saved."), "chat")
    return render(request, "chat/settings.html", {"form": form, "chat": chat, **_progress()})


@organizer_page
@require_POST
def trial(request: HttpRequest) -> HttpResponse:
    with saving(request) as done:
        actions.ask_for_trial(by=who(request))
        return done(gettext("A trial message is in the outbox. See below how it goes."), "chat")


@organizer_page
@require_POST
def disconnect(request: HttpRequest) -> HttpResponse:
    with saving(request) as done:
        chat = Chat.current()
        if chat and request.POST.get("version", "") != chat.version:
            raise ChangedMeanwhile(chat)
        actions.disconnect(by=who(request))
        return done(gettext("The chat is disconnected, and its address is forgotten."), "chat")
