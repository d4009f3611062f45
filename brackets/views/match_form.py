"""The one form that reports a match of any stage. `parts/match_form.html` shows it."""

from contextlib import suppress
from typing import Any

from django import forms
from django.utils.html import escape
from django.utils.translation import gettext_lazy as _

from brackets import actions
from brackets.engine import scores
from brackets.engine.outcomes import Offer, Outcome, readings
from brackets.engine.play import Pairing
from brackets.models import Bracket
from brackets.views.forms import ConfirmingForm
from league.errors import Refused


class MatchForm(ConfirmingForm):
    """Check `is_ready`, then `save` inside `saving`. `show` fills in a form that is not saved."""

    score = forms.CharField(
        label=_("Another score, if you like"), required=False, max_length=scores.MAX_LENGTH
    )
    version = forms.CharField(widget=forms.HiddenInput)
    winner = forms.IntegerField(required=False)  # Each player's button. None removes the result.
    drawn = forms.BooleanField(required=False)
    result = forms.CharField(required=False)  # A winner and a score in one tap: an outcome's code.
    as_typed = forms.CharField(required=False)  # The same, in answer to the `question`.

    replaceable = True
    question: list[Offer] | None = None
    picked: Offer | None = None
    yours = ""

    def clean(self) -> None:
        sent = self.cleaned_data
        if self.errors:
            return
        try:
            if code := sent["as_typed"] or sent["result"]:
                sent["outcome"] = Outcome.read(code)
            elif sent["drawn"]:
                sent["outcome"] = Outcome(None, sent["score"], drawn=True)
            elif "winner" in self.data:
                sent["outcome"] = Outcome(sent["winner"], sent["score"])
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from refusal

    @property
    def outcome(self) -> Outcome | None:
        outcome: Outcome | None = self.cleaned_data.get("outcome") if self.is_bound else None
        return outcome

    def is_ready(self, bracket: Bracket, number: int) -> bool:
        """Whether there is a result to save, and no `question` about it."""
        if not self.is_valid() or not (said := self.outcome):
            return False
        if said.score and not self.cleaned_data["as_typed"]:
            with suppress(Refused):  # Saving refuses it too, and says why.
                pairing = bracket.open_match(number) or bracket.draw().playable(number)
                meant = readings(said, pairing)
                self.question = [Offer(one.summary(pairing), one.code) for one in meant]
        return not self.question

    def save(self, bracket: Bracket, number: int, *, by: str) -> Pairing:
        said = self.outcome
        assert said
        return actions.report(
            bracket,
            number,
            said.winner,
            said.score,
            drawn=said.drawn,
            as_typed=bool(self.cleaned_data["as_typed"]),
            version=self.cleaned_data["version"],
            by=by,
            **self.consent(),
        )

    def show(self, pairing: Pairing, picked: str = "") -> None:
        """`picked` is the code of a score that was tapped on another page, to be confirmed here."""
        self.initial = {"score": pairing.score, "version": pairing.version}
        first, second = pairing.labels
        hint = _("Such as 2-1: %(first)s, then %(second)s.") % {"first": first, "second": second}
        self.fields["score"].help_text = escape(hint)
        if picked and not (self.is_bound or pairing.report):
            with suppress(Refused):  # The match has other players by now.
                outcome = Outcome.read(picked)
                self.picked = Offer(outcome.summary(pairing), outcome.code)
        if self.outcome and (self.warning or (self.stale and self.stale.version)):
            try:
                self.yours = self.outcome.summary(pairing)
            except Refused as refusal:
                self.yours = str(refusal)

    def sent_again(self) -> list[tuple[str, Any]]:
        """What the next step must carry."""
        names = ("score", "winner", "drawn", "result", "as_typed")
        return [(name, self.data[name]) for name in names if name in self.data]
