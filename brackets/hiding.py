"""A season's brackets are hidden with it, under Organize and in the admin."""

from typing import Any

from django import forms
from django.utils.html import escape
from django.utils.translation import gettext_lazy as _

from brackets import events
from brackets.models import Bracket
from league.models import Season, log
from league.privacy import in_public
from league.rules import names
from league.web.forms import SavingForm


def public_brackets_of(season: Season) -> list[Bracket]:
    """Its playoffs and its weekly brackets. They show its players, and mostly its name."""
    return [*season.brackets.filter(in_public()), *season.weeklies.filter(in_public())]


class HidesBrackets(SavingForm):
    """For a season's form."""

    instance: Season
    hide_playoffs = forms.BooleanField(
        label=_("If it is private, hide its brackets too"), required=False
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk and (brackets := public_brackets_of(self.instance)):
            field = self.fields["hide_playoffs"]
            field.initial = self.instance.is_public  # Otherwise, they were left public on purpose.
            help_text = _("Anyone can read %(brackets)s, with the season's players.")
            field.help_text = escape(help_text % {"brackets": names.listed(brackets)})
        else:
            del self.fields["hide_playoffs"]

    def hide_brackets_if_asked(self, *, by: str) -> None:
        """Call under the write lock."""
        if self.cleaned_data.get("hide_playoffs") and not self.cleaned_data["is_public"]:
            for bracket in public_brackets_of(self.instance):
                before, bracket.is_public = bracket.state(), False
                bracket.save()
                log(by, events.BRACKET_HIDDEN(), bracket, before=before, after=bracket.state())
