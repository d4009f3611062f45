"""Adding, renaming, merging and deleting players."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from league.actions import players
from league.errors import Refused
from league.models import Merge, Player, Season
from league.rules import names
from league.web.access import organizer_page, who
from league.web.fields import NamesField, posted
from league.web.forms import SavingForm, refusals_on
from league.web.picking import SearchesPlayers, search_in
from league.web.previews import with_preview
from league.web.responses import form_page, page_or_part, paged
from league.web.saving import Gone, saving

RECENT_MERGES = 3


def _seasons_of(*people: Player) -> list[Season]:
    return list(Season.objects.filter(standings__player__in=people).distinct())


def listed_player(pk: int) -> Player:
    player: Player | None = Player.objects.filter(pk=pk).first()
    if not player:
        raise Gone(gettext("That player is no longer there."), reverse("players"))
    if player.merged_into:
        message = gettext("%(player)s has been merged into %(kept)s.")
        raise Gone(message % {"player": player, "kept": player.merged_into}, reverse("players"))
    return player


@organizer_page
def player_list(request: HttpRequest) -> HttpResponse:
    search = names.bare(request.GET.get("q", ""))
    found = Player.listed().filter(bare_name__contains=search)
    merges = Merge.objects.select_related("kept", "merged").order_by("-id")[:RECENT_MERGES]
    context = {"page": paged(request, found), "merges": merges}
    return page_or_part(request, "organize/players.html", "found", context)


class NewPlayersForm(SavingForm):
    names = NamesField(
        label=_("Names"),
        help_text=_("A name a line. Those who are already listed stay as they are."),
    )


@organizer_page
def add(request: HttpRequest) -> HttpResponse:
    form = NewPlayersForm(posted(request))
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            before = Player.objects.count()
            players.find_or_add(form.cleaned_data["names"], by=who(request))
            if not (count := Player.objects.count() - before):
                raise Refused(gettext("There is no new name here, so nobody was added."))
            said = ngettext("%(count)s player is added.", "%(count)s players are added.", count)
            return done(said % {"count": count}, "players")
    context = {
        "form": form,
        "title": _("Add players"),
        "button": _("Add the players"),
        "back": reverse("players"),
    }
    return form_page(request, "organize/form.html", context)


class PlayerForm(SavingForm, forms.ModelForm):
    replaceable = True

    class Meta:
        model = Player
        fields = ["name"]


@organizer_page
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    player = listed_player(pk)
    title = player.name  # Checking the form puts the typed name on the player.
    form = PlayerForm(posted(request), instance=player, shows=player)
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            alias = player.namesake()
            players.rename(player, form.cleaned_data["name"], by=who(request))
            if alias and alias.merged_into != player:
                warning = gettext("In a file, that name no longer stands for %(kept)s.")
                done.warn(warning % {"kept": alias.merged_into})
            return done(gettext("The name is now %(player)s.") % {"player": player}, "players")
    context = {
        "form": form,
        "title": title,
        "button": _("Rename"),
        "back": reverse("players"),
        "player": player,
        "below": "organize/parts/player.html",
        "merges": Merge.objects.filter(kept=player),
        "has_nothing": players.has_nothing(player),
    }
    return form_page(request, "organize/form.html", context)


@organizer_page
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    player = listed_player(pk)
    form = SavingForm(posted(request), shows=player)
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            players.delete(player, by=who(request))
            return done(gettext("%(player)s is deleted.") % {"player": player}, "players")
    context = {
        "form": form,
        "title": gettext("Delete %(player)s") % {"player": player},
        "lead": _("The name leaves every season and every list. No total moves."),
        "button": _("Delete the player"),
        "back": reverse("edit_player", args=[pk]),
    }
    return form_page(request, "organize/form.html", context)


def _offer_closed_seasons(form: SavingForm, player: Player) -> None:
    """A club's history may be twenty of them, which nobody should have to reopen one by one."""
    if any(season.is_closed for season in _seasons_of(player)):
        form.fields["even_closed"] = forms.BooleanField(
            label=_("Change closed seasons too"),
            help_text=_("They stay closed. Their standings, and so their champions, may change."),
            required=False,
        )


class MergeForm(SearchesPlayers):
    picks = "kept"

    kept = forms.ModelChoiceField(
        Player.offered(),
        label=_("Is the same person as"),
        empty_label=_("Choose a player"),
        help_text=_("This name is the one that stays."),
        error_messages={
            "invalid_choice": _("That player has been merged, anonymized or deleted. Choose again.")
        },
    )


@organizer_page
def merge(request: HttpRequest, pk: int) -> HttpResponse:
    player = listed_player(pk)
    form = MergeForm(posted(request), shows=player)
    form.offer(Player.offered(), search_in(request))
    _offer_closed_seasons(form, player)

    def action() -> None:
        kept, even_closed = form.cleaned_data["kept"], form.cleaned_data.get("even_closed", False)
        players.merge(player, kept, by=who(request), even_closed=even_closed)

    return with_preview(
        request,
        form,
        action,
        lambda: _seasons_of(player, form.cleaned_data["kept"]),
        success=gettext("%(player)s is merged. You can undo that below.") % {"player": player},
        title=gettext("Merge %(player)s") % {"player": player},
        lead=_(
            "Their tables, adjustments and bracket entries go to the other name, and each "
            "season is worked out again. It can be undone."
        ),
        button=_("Merge them"),
        back=reverse("players"),
    )


@organizer_page
def undo_merge(request: HttpRequest, pk: int) -> HttpResponse:
    if not (merged := Merge.objects.filter(pk=pk).first()):
        raise Gone(gettext("That merge has already been undone."), reverse("players"))
    both = {"merged": merged.merged, "kept": merged.kept}
    form = SavingForm(posted(request), shows=merged)
    _offer_closed_seasons(form, merged.kept)

    def action() -> None:
        even_closed = form.cleaned_data.get("even_closed", False)
        players.undo_merge(merged, by=who(request), even_closed=even_closed)

    return with_preview(
        request,
        form,
        action,
        lambda: _seasons_of(merged.kept),
        success=gettext("%(merged)s and %(kept)s are two players again.") % both,
        title=gettext("Separate %(merged)s from %(kept)s") % both,
        lead=gettext("%(merged)s gets back what was theirs before the merge.") % both,
        button=_("Undo the merge"),
        back=reverse("players"),
    )
