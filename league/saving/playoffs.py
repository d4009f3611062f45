from typing import Any

from django import forms
from django.utils.html import escape
from django.utils.translation import gettext_lazy as _

from league import names, privacy
from league.actions import seasons
from league.models import Season
from league.saving.form import SavingForm


class HidesPlayoffs(SavingForm):
    """For a season's form: offers to hide its brackets with it."""

    instance: Season
    hide_playoffs = forms.BooleanField(
        label=_("If it is private, hide its brackets too"), required=False
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk and (playoffs := privacy.public_brackets_of(self.instance)):
            field = self.fields["hide_playoffs"]
            field.initial = self.instance.is_public  # Otherwise, they were left public on purpose.
            help_text = _("Anyone can read %(brackets)s, with the season's players.")
            field.help_text = escape(help_text % {"brackets": names.listed(playoffs)})
        else:
            del self.fields["hide_playoffs"]

    def hide_playoffs_if_asked(self, *, by: str) -> None:
        if self.cleaned_data.get("hide_playoffs") and not self.cleaned_data["is_public"]:
            seasons.hide_brackets(self.instance, by=by)
