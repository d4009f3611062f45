"""The one way for a form to save. docs/architecture.md has the steps for a new form."""

from league.saving.form import SavingForm, refusals_on
from league.saving.sending import Gone, go_to, saves_once, saving

__all__ = ["Gone", "SavingForm", "go_to", "refusals_on", "saves_once", "saving"]
