from typing import Any

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from league.errors import Refused
from league.files.limits import MAX_BYTES, TOO_LARGE
from league.web.forms import SavingForm
from leaguenight.backups import restoring, shelf


class UploadForm(forms.Form):
    """It changes nothing in the league, and only leads to the preview."""

    file = forms.FileField(
        label=_("A backup's file"),
        allow_empty_file=True,
        help_text=_("Up to 50 MB. A larger one goes to the command “leaguenight restore”."),
    )

    def clean_file(self) -> str:
        """Its name in the backups folder."""
        file = self.cleaned_data["file"]
        if file.size > MAX_BYTES:
            raise forms.ValidationError(_(TOO_LARGE))
        try:
            return shelf.receive(file.file).name
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


class RestoreForm(SavingForm):
    def require_current(self) -> None:
        restoring.require_version(self.cleaned_data["version"])


class FirstRestoreForm(RestoreForm, BaseUserCreationForm):
    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields["username"].widget.attrs.pop("autofocus")  # The preview is read first.
        self.fields["username"].help_text = _(
            "One word. If the backup has an account of this name, it gets the password below."
        )

    def validate_unique(self) -> None:
        """The accounts that are here now are about to go."""

    def account(self) -> User:
        user: User = self.save(commit=False)
        return user
