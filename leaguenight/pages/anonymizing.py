"""The page that takes a player's name out of the league, and out of its kept backups."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from league.actions import anonymizing
from league.actions.anonymizing import Anonymizing, Leftover
from league.errors import Refused
from league.models.versions import digest
from league.rules import names
from league.views.organize.players import listed_player
from league.web.access import organizer_page, who
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.responses import form_page
from league.web.saving import Gone, saving
from leaguenight.backups import storage

MOST_LEFTOVERS = 200
PHONE_COLUMNS = 30


class AnonymizeForm(SavingForm):
    """A field for each text that would still hold a part of the name."""

    def __init__(self, data: Any, leftovers: list[Leftover], **kwargs: Any) -> None:
        super().__init__(None if data is None else data.copy(), **kwargs)
        self.leftovers = {f"text-{digest(left.text)}": left for left in leftovers}
        self.has_unseen = False
        for name, left in self.leftovers.items():
            self.fields[name] = forms.CharField(
                label=capfirst(left.where),
                initial=left.would_be,
                max_length=left.most,
                widget=forms.Textarea(attrs={"rows": 2 + len(left.would_be) // PHONE_COLUMNS}),
            )
            if self.is_bound and name not in self.data:
                self.data[name] = left.would_be  # type: ignore[index]
                self.has_unseen = True
        if count := storage.count_all():
            label = ngettext(
                "Replace the %(count)s kept backup, which holds the name, with a new one",
                "Replace the %(count)s kept backups, which hold the name, with a new one",
                count,
            )
            self.fields["replace_backups"] = forms.BooleanField(
                label=label % {"count": count}, initial=True, required=False
            )

    def clean(self) -> None:
        for name in self.leftovers.keys() & self.cleaned_data.keys():
            if names.is_blank(self.cleaned_data[name]):
                self.add_error(name, self.fields[name].error_messages["required"])

    def edits(self) -> dict[str, str]:
        if self.has_unseen:
            raise Refused(
                gettext("Another text now holds a part of the name. Read them again, then go on.")
            )
        return {left.text: self.cleaned_data[name] for name, left in self.leftovers.items()}


def _anonymizing_lead(count: int) -> str:
    lead = [
        gettext(
            "Their name is replaced on every page, in the history and in what people have typed. "
            "No total moves, and it cannot be undone. Backups that you have downloaded still hold "
            "the name, and so does any spreadsheet that you go on importing."
        )
    ]
    if count:
        said = ngettext(
            "%(count)s text may still give them away. It stays as you leave it below.",
            "%(count)s texts may still give them away. They stay as you leave them below.",
            count,
        )
        lead.append(said % {"count": count})
    if count > MOST_LEFTOVERS:
        lead.append(gettext("Only the first %(most)s can be shown.") % {"most": MOST_LEFTOVERS})
    return " ".join(lead)


def _replace_backups(request: HttpRequest) -> None:
    """Only after the commit, or the new backup would hold the name too."""
    try:
        storage.replace_all()
    except Refused as refusal:
        messages.warning(request, str(refusal))


@organizer_page
def anonymize(request: HttpRequest, pk: int) -> HttpResponse:
    player = listed_player(pk)
    if player.is_anonymous and not player.aliases.filter(is_anonymous=False).exists():
        message = gettext("That player is already anonymous, as %(player)s.")
        raise Gone(message % {"player": player}, reverse("players"))
    leftovers = Anonymizing(player).leftovers()
    form = AnonymizeForm(posted(request), leftovers[:MOST_LEFTOVERS], shows=player)
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            anonymizing.anonymize(player, by=who(request), edits=form.edits())
            answer = done(gettext("That player is now %(player)s.") % {"player": player}, "players")
        if not form.errors:
            if form.cleaned_data.get("replace_backups"):
                _replace_backups(request)
            return answer
    context = {
        "form": form,
        "title": gettext("Anonymize %(player)s") % {"player": player},
        "lead": _anonymizing_lead(len(leftovers)),
        "button": _("Anonymize for good"),
        "back": reverse("edit_player", args=[pk]),
    }
    return form_page(request, "organize/form.html", context)
