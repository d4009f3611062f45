"""Renaming, merging and anonymizing players."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from league import names
from league.actions import players
from league.models import Merge, Player, Season
from league.saving import SavingForm
from league.views.access import organizer_page, who
from league.views.organize.forms import posted
from league.views.organize.previews import with_preview
from league.views.responses import done, form_page, page_or_part, paged

RECENT_MERGES = 3


def _seasons_of(*people: Player) -> list[Season]:
    return list(Season.objects.filter(standings__player__in=people).distinct())


@organizer_page
def player_list(request: HttpRequest) -> HttpResponse:
    search = names.bare(request.GET.get("q", ""))
    found = [player for player in Player.listed() if search in names.bare(player.name)]
    merges = Merge.objects.select_related("kept", "merged").order_by("-id")[:RECENT_MERGES]
    context = {"page": paged(request, found), "merges": merges}
    return page_or_part(request, "organize/players.html", "found", context)


class PlayerForm(SavingForm, forms.ModelForm):
    class Meta:
        model = Player
        fields = ["name"]


@organizer_page
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    player = get_object_or_404(Player.listed(), pk=pk)
    context = {
        "title": player.name,
        "button": "Rename",
        "back": reverse("players"),
        "player": player,
    }
    form = PlayerForm(posted(request), instance=player)
    if form.is_valid():
        players.rename(player, form.cleaned_data["name"], by=who(request))
        return done(request, f"The name is now {player}.", "players")
    context |= {
        "form": form,
        "below": "organize/parts/player.html",
        "merges": Merge.objects.filter(kept=player),
    }
    return form_page(request, "organize/form.html", context)


class MergeForm(SavingForm):
    kept = forms.ModelChoiceField(
        Player.listed(),
        label="Is the same person as",
        empty_label="Choose a player",
        help_text="This name is the one that stays.",
    )


@organizer_page
def merge(request: HttpRequest, pk: int) -> HttpResponse:
    player, form = get_object_or_404(Player.listed(), pk=pk), MergeForm(posted(request))
    return with_preview(
        request,
        form,
        lambda: players.merge(player, form.cleaned_data["kept"], by=who(request)),
        lambda: _seasons_of(player, form.cleaned_data["kept"]),
        success=f"{player} is merged. You can undo that below.",
        title=f"Merge {player}",
        lead="Their tables, adjustments and bracket entries go to the other name, and each "
        "season is worked out again. It can be undone.",
        button="Merge them",
        back=reverse("players"),
    )


@organizer_page
def undo_merge(request: HttpRequest, pk: int) -> HttpResponse:
    merged = get_object_or_404(Merge, pk=pk)
    return with_preview(
        request,
        SavingForm(posted(request)),
        lambda: players.undo_merge(merged, by=who(request)),
        lambda: _seasons_of(merged.kept),
        success=f"{merged.merged} and {merged.kept} are two players again.",
        title=f"Separate {merged.merged} from {merged.kept}",
        lead=f"{merged.merged} gets back what was theirs before the merge.",
        button="Undo the merge",
        back=reverse("players"),
    )


@organizer_page
def anonymize(request: HttpRequest, pk: int) -> HttpResponse:
    player = get_object_or_404(Player.listed(), pk=pk)
    if request.method == "POST":
        players.anonymize(player, by=who(request))
        return done(request, f"That player is now {player}.", "players")
    context = {
        "form": SavingForm(),
        "title": f"Anonymize {player}",
        "lead": "Their name is replaced on every page, in the history and in adjustments' reasons. "
        "No total moves, and it cannot be undone. Earlier backups still hold the name, and so "
        "does any spreadsheet that you go on importing.",
        "button": "Anonymize for good",
        "back": reverse("edit_player", args=[pk]),
    }
    return form_page(request, "organize/form.html", context)
