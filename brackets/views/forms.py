"""What the organizer's pages of a bracket share."""

from typing import Any

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from brackets.actions.counting import may_be_over
from brackets.actions.storing import WouldClear
from brackets.models import Bracket
from league.errors import Refused
from league.models.moments import this_night
from league.web.forms import SavingForm
from league.web.saving import Gone


def bracket_or_gone(slug: str) -> Bracket:
    bracket: Bracket | None = Bracket.objects.filter(slug=slug).first()
    if not bracket:
        message = _("That bracket is not there. It may have been deleted, or have a new address.")
        raise Gone(message, reverse("organize"))
    return bracket


class State(models.TextChoices):
    """How far a season or a bracket has come, in the order in which they are listed."""

    LIVE = "live", pgettext_lazy("a season or bracket", "Live tonight")
    RUNNING = "running", pgettext_lazy("a season or bracket", "Running")
    NOT_STARTED = "not-started", pgettext_lazy("a season or bracket", "Not started")
    ENDED = "ended", pgettext_lazy("a season or bracket", "Ended")


def state_of(bracket: Bracket) -> State:
    if bracket.table_id:
        return State.ENDED
    under_way = getattr(bracket, "under_way", None)
    if under_way and under_way.night == this_night():
        return State.LIVE
    if not under_way and may_be_over(bracket) and bracket.tournament().is_over:
        return State.ENDED
    return State.RUNNING if bracket.reports.exists() else State.NOT_STARTED


def header(bracket: Bracket) -> dict[str, Any]:
    """The context of parts/organize_header.html."""
    return {"bracket": bracket, "state": state_of(bracket)}


class ConfirmingForm(SavingForm):
    """Shows `WouldClear` as a warning with its own button (`parts/warning.html`), not an error."""

    def refuse(self, refusal: Refused) -> None:
        if isinstance(refusal, WouldClear):
            self.unconfirmed = refusal
        else:
            super().refuse(refusal)
