"""The base of every form that writes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

from django import forms

from league.actions.conflicts import ChangedMeanwhile, Stale, as_stored
from league.errors import Refused, Unconfirmed
from league.models import Stored


class SavingForm(forms.Form):
    """The base of every form that writes. `organize/parts/saving.html` renders its own part.

    The token names one rendering of the form, and the version is that of what it showed. A
    preview or a search is sent without its token, and `saving` refuses a form that has none.
    """

    token = forms.UUIDField(widget=forms.HiddenInput, required=False, initial=uuid4)
    version = forms.CharField(widget=forms.HiddenInput, required=False, initial="")

    # Whether a stale form offers to replace the other change. It should if it holds one thing.
    replaceable = False

    def __init__(self, *args: Any, shows: Stored | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.shows = shows
        self.stale: Stale | None = None
        self.unconfirmed: Unconfirmed | None = None
        if shows:
            self.initial["version"] = shows.version

    def clean_token(self) -> Any:
        return self.cleaned_data["token"] or uuid4()

    def clean_version(self) -> str:
        """The button that replaces another change sends the version that it warned of."""
        version: str = self.data.get("replace") or self.cleaned_data["version"]
        return version

    def shown_now(self) -> Stored | None:
        """What it showed, as it is stored. A form whose first save makes the row has its own."""
        return as_stored(self.shows) if self.shows else None

    def require_current(self) -> None:
        """Call under the write lock."""
        stored = self.shown_now()
        if stored and self.cleaned_data["version"] != stored.version:
            raise ChangedMeanwhile(stored)

    def refuse(self, refusal: Refused) -> None:
        self.add_error(None, str(refusal))
        if isinstance(refusal, Stale):
            self.stale = refusal
        if isinstance(refusal, Unconfirmed):
            self.unconfirmed = refusal

    @property
    def confirmed(self) -> str:
        """The tokens of the questions that have been answered."""
        return str(self.data.get("confirm", ""))


@contextmanager
def refusals_on(form: SavingForm) -> Iterator[None]:
    """Shows an action's refusal on the form, which keeps what was entered."""
    try:
        yield
    except Refused as refusal:
        form.refuse(refusal)


@contextmanager
def refusal_as_error() -> Iterator[None]:
    """For a form's `clean` methods."""
    try:
        yield
    except Refused as refusal:
        raise forms.ValidationError(str(refusal)) from refusal
