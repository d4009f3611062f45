"""What the pages that change a bracket share."""

from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _

from brackets.actions import WouldClear
from brackets.models import Bracket
from league.errors import Refused
from league.web.forms import SavingForm
from league.web.saving import Gone


def bracket_or_gone(slug: str) -> Bracket:
    bracket: Bracket | None = Bracket.objects.filter(slug=slug).first()
    if not bracket:
        message = _("That bracket is not there. It may have been deleted, or have a new address.")
        raise Gone(message, reverse("organize"))
    return bracket


class ConfirmingForm(SavingForm):
    """Asks before results are cleared, or the champion changes. `parts/warning.html` draws that."""

    warning: WouldClear | None = None

    def consent(self) -> dict[str, Any]:
        """For an action."""
        return {"confirm": self.confirmed, "guard_champion": True}

    def refuse(self, refusal: Refused) -> None:
        if isinstance(refusal, WouldClear):
            self.warning = refusal
        else:
            super().refuse(refusal)
