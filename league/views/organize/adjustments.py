"""Points added or removed by hand."""

from functools import partial

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from league.actions import tables
from league.models import Player
from league.rules import names
from league.web.access import organizer_page, season_or_404, who
from league.web.fields import MomentField, posted
from league.web.forms import SavingForm
from league.web.picking import SearchesPlayers, choosable, likeliest, search_in
from league.web.previews import with_preview
from league.web.responses import paged
from league.web.saving import Gone


class AdjustmentForm(SearchesPlayers):
    picks = "player"

    player = forms.ModelChoiceField(
        Player.objects.none(), label=_("Player"), empty_label=_("Choose a player")
    )
    points = forms.DecimalField(
        label=_("Points"), max_digits=9, decimal_places=2, help_text=_("Negative for a penalty.")
    )
    reason = forms.CharField(
        label=_("Reason"), max_length=200, help_text=_("Shown on the player's public page.")
    )
    played_at = MomentField(label=_("When"), help_text=_("Empty means right now."))

    def clean_reason(self) -> str:
        if names.is_blank(reason := self.cleaned_data["reason"]):
            raise forms.ValidationError(_("Give a reason."))
        return str(reason)


@organizer_page
def adjustments(request: HttpRequest, slug: str) -> HttpResponse:
    season, form = season_or_404(request, slug), AdjustmentForm(posted(request))
    at_hand = partial(likeliest, season)
    form.offer(choosable(season), search_in(request), likeliest=at_hand)

    def adjust() -> None:
        facts = ("player", "points", "reason", "played_at")
        tables.adjust(season, **{name: form.cleaned_data[name] for name in facts}, by=who(request))

    return with_preview(
        request,
        form,
        adjust,
        lambda: [season],
        success=gettext("The adjustment is added."),
        title=_("Adjustments"),
        lead=_("Points added or removed by hand, such as a penalty or a balance carried over."),
        locked=season.is_closed and not form.is_bound,
        button=_("Add the adjustment"),
        back=reverse("tonight", args=[slug]),
        below="organize/parts/adjustments.html",
        page=paged(request, season.adjustments.select_related("player").reverse()),
        season=season,
    )


@organizer_page
def cancel(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    season, back = season_or_404(request, slug), reverse("adjustments", args=[slug])
    season.require_open()
    if not (adjustment := season.adjustments.filter(pk=pk).first()):
        raise Gone(gettext("That adjustment has already been cancelled."), back)
    return with_preview(
        request,
        SavingForm(posted(request), shows=adjustment),
        lambda: tables.cancel_adjustment(pk, by=who(request)),
        lambda: [season],
        success=gettext("The adjustment is cancelled."),
        title=_("Cancel an adjustment"),
        lead=adjustment.describe(),
        button=_("Cancel the adjustment"),
        back=back,
    )
