"""Starting a season, its rules, its adjustments and its end."""

from typing import Any

from django import forms
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from league import standings
from league.actions import nights, players, seasons, tables
from league.models import RULE_NAMES, Player, Season, Table, writing
from league.saving import SavingForm, refusals_on
from league.scoring import FEWEST_SEATS, MOST_SEATS
from league.views.access import organizer_page, season_or_404, who
from league.views.organize.forms import MomentField, NamesField, free_slug, posted
from league.views.organize.previews import with_preview
from league.views.responses import done, form_page, paged

USUAL_PLAYOFF = 8


class SeasonForm(SavingForm, forms.ModelForm):
    class Meta:
        model = Season
        fields = ["name", "is_public", "playoff_size", *RULE_NAMES]


class NewSeasonForm(SeasonForm):
    returning = forms.ModelMultipleChoiceField(
        Player.objects.none(), required=False, widget=forms.CheckboxSelectMultiple
    )
    others = NamesField(
        required=False,
        help_text="A name a line. You can also add them on the night.",
    )

    def __init__(self, data: Any) -> None:
        last = Season.objects.filter(is_demo=False).order_by("id").last()
        theirs = Player.listed().none()
        initial: dict[str, Any] = {"playoff_size": USUAL_PLAYOFF}
        if last:
            theirs = Player.listed().filter(
                Q(pk__in=last.standings.values("player")) | Q(pk__in=last.members.values("player"))
            )
            initial = {name: getattr(last, name) for name in ["playoff_size", *RULE_NAMES]}
        super().__init__(data, initial=initial | {"returning": theirs})
        self.last = last
        self.fields["returning"].queryset = theirs  # type: ignore[attr-defined]
        self.fields["returning"].label = f"Players from {last}"
        self.fields["others"].label = "Other players" if theirs else "Players"

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if Season.objects.filter(name=name).exists():  # Which is also what a double tap meets.
            raise forms.ValidationError("There is already a season with this name.")
        return name

    def rule_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ["playoff_size", *RULE_NAMES]]


@organizer_page
def start(request: HttpRequest) -> HttpResponse:
    form = NewSeasonForm(posted(request))
    if form.is_valid():
        with writing():
            season = form.instance
            season.slug = free_slug(Season, season.name)
            others = players.find_or_add(form.cleaned_data["others"], by=who(request))
            seasons.start(season, [*form.cleaned_data["returning"], *others], by=who(request))
        return done(request, f"{season} has started.", "tonight", season.slug)
    return form_page(request, "organize/new_season.html", {"form": form})


@organizer_page
def settings(request: HttpRequest, slug: str) -> HttpResponse:
    form = SeasonForm(posted(request), instance=season_or_404(request, slug))
    return with_preview(
        request,
        form,
        lambda: seasons.change(form.instance, form.changed_data, by=who(request)),
        lambda: [form.instance],
        success="The settings are saved.",
        title="Name and rules",
        lead="Changing a rule works the whole season out again, as if it had always held.",
        button="Save",
        back=reverse("tonight", args=[slug]),
    )


class AdjustmentForm(SavingForm):
    player = forms.ModelChoiceField(Player.objects.none(), empty_label="Choose a player")
    points = forms.DecimalField(max_digits=9, decimal_places=2, help_text="Negative for a penalty.")
    reason = forms.CharField(max_length=200, help_text="Shown on the player's public page.")
    played_at = MomentField(label="When", help_text="Empty means right now.")


@organizer_page
def adjustments(request: HttpRequest, slug: str) -> HttpResponse:
    season, form = season_or_404(request, slug), AdjustmentForm(posted(request))
    at_hand = Player.objects.filter(pk__in=[player.pk for player in nights.at_hand(season)])
    form.fields["player"].queryset = at_hand  # type: ignore[attr-defined]
    return with_preview(
        request,
        form,
        lambda: tables.adjust(season, **form.cleaned_data, by=who(request)),
        lambda: [season],
        success="The adjustment is added.",
        title="Adjustments",
        lead="Points added or removed by hand, such as a penalty or a balance carried over.",
        button="Add it",
        back=reverse("tonight", args=[slug]),
        below="organize/parts/adjustments.html",
        page=paged(request, season.adjustments.select_related("player").reverse()),
        season=season,
    )


@organizer_page
def cancel_adjustment(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    season = season_or_404(request, slug)
    adjustment = get_object_or_404(season.adjustments, pk=pk)
    return with_preview(
        request,
        SavingForm(posted(request)),
        lambda: tables.cancel_adjustment(pk, by=who(request)),
        lambda: [season],
        success="The adjustment is cancelled.",
        title="Cancel an adjustment",
        lead=adjustment.describe(),
        button="Cancel the adjustment",
        back=reverse("adjustments", args=[slug]),
    )


class QualifiersForm(SavingForm):
    """Asks the organizer, when players are level at the cut and no tiebreak decides."""

    chosen = forms.TypedMultipleChoiceField(
        coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )

    def offer_choice(self, season: Season | None, size: Any) -> None:
        size = int(size) if str(size).isdecimal() and len(str(size)) < 6 else 0
        cut = standings.playoff_cut(season, size) if season and size else None
        if cut and cut.level:
            field = self.fields["chosen"]
            field.choices = [(line.player_id, line.name) for line in cut.level]  # type: ignore[attr-defined]
            field.label = f"These are level at the cut. Choose {cut.places_left}"
        else:
            del self.fields["chosen"]


class FinalTableForm(QualifiersForm):
    size = forms.IntegerField(label="Seats", min_value=FEWEST_SEATS, max_value=MOST_SEATS)
    field_order = ["size"]


@organizer_page
def end(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    size = season.playoff_size or USUAL_PLAYOFF
    form = FinalTableForm(posted(request), initial={"size": min(size, season.max_seats)})
    form.offer_choice(season, form["size"].value())
    if form.is_valid():
        with refusals_on(form):
            entered = form.cleaned_data
            seasons.seat_final_table(
                season, entered["size"], entered.get("chosen", []), by=who(request)
            )
            return done(request, "The final table is seated.", "tonight", slug)
    final = season.tables.filter(is_final=True).exclude(status=Table.Status.VOID).last()
    finalists = {seat.player_id: seat.player.name for seat in final.seats} if final else {}
    context = {
        "season": season,
        "form": form,
        "cut": standings.playoff_cut(season, size),
        "unfinished": seasons.unfinished(season),
        "final": final,
        "notice": seasons.qualifying_notice(season, finalists),
    }
    return form_page(request, "organize/end.html", context)


@organizer_page
@require_POST
def close(request: HttpRequest, slug: str, reopen: bool = False) -> HttpResponse:
    season = season_or_404(request, slug)
    seasons.set_closed(season, not reopen, by=who(request))
    return done(request, f"{season} is {'open again' if reopen else 'closed'}.", "season_end", slug)
