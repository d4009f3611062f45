"""A form with a list of players that can be searched."""

from typing import Any

from django.forms.utils import ErrorDict
from django.http import HttpRequest

from league.picking import Picker
from league.saving.form import SavingForm


def search_in(request: HttpRequest) -> str:
    return request.POST.get("q", request.GET.get("q", ""))


class SearchesPlayers(SavingForm):
    """Without scripts, Search sends the form. It comes back as it was, unchecked and unsaved."""

    picker: Picker
    # The field that `organize/parts/picker.html` draws, when the picker cannot list everyone.
    picks = ""

    @property
    def is_searching(self) -> bool:
        return "search" in self.data

    @property
    def errors(self) -> ErrorDict:
        return ErrorDict() if self.is_searching else super().errors

    def is_valid(self) -> bool:
        return not self.is_searching and super().is_valid()

    def offer(self, among: Any, search: str, **options: Any) -> None:
        self.fields[self.picks].queryset = among  # type: ignore[attr-defined]
        sent = self[self.picks].value()
        self.picker = Picker(among, search, sent if isinstance(sent, list) else [sent], **options)
