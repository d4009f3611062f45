"""A list of entrants, as it is typed, arranged and previewed."""

import random
from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from brackets import actions
from brackets.engine import reordering
from brackets.engine.opening import Opening
from brackets.engine.play import Draw, Entrant
from brackets.engine.stages import StagedDraw
from brackets.engine.structure import Format
from brackets.views import picture
from brackets.views.forms import ConfirmingForm
from league.files import name_lists
from league.rules import names

MOST_PREVIEWED = 256


def as_if_sent(spelled: list[str], entered: dict[str, Any]) -> QueryDict:
    """For a page that opens with its preview."""
    listed = "\n".join(spelled)
    data = QueryDict(mutable=True)
    data.update(entered | {"entrants": listed, "drawn": listed, "token": str(uuid4())})
    return data


def _pictured(draw: Draw) -> dict[str, Any]:
    """The pools, a Swiss's first round, or the winners' side."""
    if not isinstance(draw, StagedDraw):
        return {"panels": picture.panels(draw)[:1]}
    if not draw.opening.is_swiss:
        return {"pools": draw.pools}
    resting = {bye.first for bye in draw.byes}
    byes = [entrant for entrant in draw.entrants if entrant.id in resting]
    return {"first_round": draw.opening_matches, "byes": byes}


class SeedsForm(ConfirmingForm):
    """Bound to a copy of the post, because a preview rewrites its list."""

    data: Any
    entrants = forms.CharField(
        label=_("Entrants"),
        widget=forms.Textarea(attrs={"rows": 8}),
        required=False,
        help_text=_("A name a line, best seed first."),
    )
    # The list as we last drew it. Pasted text is tidied; our own lines are names exactly.
    drawn = forms.CharField(widget=forms.HiddenInput, required=False)

    # Set when this post has come to something that its sender has not seen.
    must_be_shown = False
    # The names can be shown and arranged even if the format does not fit them.
    is_listed = False
    seeded: Sequence[Entrant] = ()

    @property
    def is_confirmed(self) -> bool:
        return "confirm" in self.data and not self.must_be_shown

    @property
    def is_held_back(self) -> bool:
        return "confirm" in self.data and self.must_be_shown

    def typed_names(self) -> list[str]:
        """In the order of the lines, but for those who were given another seed."""
        text = self.cleaned_data["entrants"]
        lines = [names.tidy(line) for line in text.splitlines() if not names.is_blank(line)]
        drawn = set(self.cleaned_data["drawn"].splitlines())
        spelled = lines if drawn.intersection(lines) else name_lists.from_text(text)
        if wanted := self._typed_seeds():
            self.must_be_shown = True
            return reordering.moved(spelled, wanted)
        return spelled

    def _typed_seeds(self) -> dict[str, int]:
        rows = zip(self.cleaned_data["drawn"].splitlines(), self.data.getlist("seed"), strict=False)
        wanted = {}
        for seed, (name, typed) in enumerate(rows, 1):
            if typed.isdecimal() and len(typed) < 6 and int(typed) != seed:
                wanted[name] = int(typed)
        return wanted

    def write_list(self, spelled: list[str]) -> None:
        self.data["entrants"] = self.data["drawn"] = "\n".join(spelled)

    def arrange(
        self, spelled: list[str], format: Format, opening: Opening | None = None
    ) -> dict[str, Any]:
        """Applies a tap on Shuffle or on an arrow, and gives the preview's context."""
        if "shuffle" in self.data:
            random.shuffle(spelled)
        for at in range(1, len(spelled)):
            if self.data.get("up") == str(at):
                spelled[at - 1], spelled[at] = spelled[at], spelled[at - 1]
        if self.must_be_shown:  # So that it is kept, even if a name is refused.
            self.write_list(spelled)
        lineup = actions.lineup_of(spelled)
        self.write_list([entrant.name for entrant in lineup])
        self.is_listed, self.seeded = True, lineup if len(lineup) <= MOST_PREVIEWED else []
        draw = actions.preview(lineup, format, opening)
        return {"draw": draw} | (_pictured(draw) if self.seeded else {})
