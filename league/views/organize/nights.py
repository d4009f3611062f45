"""The night's own page, and changes to the seats of a round that is being played."""

from datetime import datetime
from typing import NamedTuple

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from league.actions import nights
from league.errors import Refused
from league.models import RoundClock, Season, Table, rounds
from league.models.moments import this_night
from league.rules import names
from league.tonight import Night, Rearrangement
from league.web.access import scorekeeper_page, season_or_404, who
from league.web.cache import any_write, cached_page
from league.web.forms import SavingForm
from league.web.responses import page_or_part
from league.web.saving import Gone, saving


class Named(NamedTuple):
    id: int
    name: str


def open_season(request: HttpRequest, slug: str) -> Season:
    """For the pages that run a night. A closed season has none, and its own page says why."""
    season = season_or_404(request, slug)
    try:
        season.require_open()
    except Refused as refusal:
        raise Gone(str(refusal), reverse("tonight", args=[slug])) from refusal
    return season


def _changes(night: Night, proposal: Rearrangement) -> list[str]:
    titles = [table.title for table in proposal.tables]
    labels = night.free_labels(proposal.tables[0].played_at)
    while len(titles) < len(proposal.after):
        titles.append(_("new table %(number)s") % {"number": next(labels)})
    was, now = (
        {player: title for title, table in zip(titles, tables, strict=False) for player in table}
        for tables in (proposal.before, proposal.after)
    )
    said = []
    for player in was | now:
        if player in proposal.leavers:
            change = _("%(name)s leaves %(old)s.")
        elif player not in now:
            change = _("%(name)s loses a seat at %(old)s, and waits for the next round.")
        elif player not in was:
            change = _("%(name)s joins %(new)s.")
        elif was[player] != now[player]:
            change = _("%(name)s moves from %(old)s to %(new)s.")
        else:
            continue
        name = night.name_of[player]
        said.append(change % {"name": name, "old": was.get(player), "new": now.get(player)})
    return said


def _late(slug: str) -> list[tuple[Table, datetime]]:
    """Tonight's open tables whose time is up, with when it was."""
    if not (clock := RoundClock.objects.filter(season__slug=slug).first()):
        return []
    playing = Table.objects.filter(
        season=clock.season_id, night=this_night(), status=Table.Status.OPEN
    )
    now = timezone.now()
    return [(table, due) for table in playing if (due := clock.due(table)) and due <= now]


def _lateness(slug: str) -> list[str]:
    """A table becomes late without a write, so the page's version names those that are."""
    return [f"late {table.pk}" for table, _due in _late(slug)]


@scorekeeper_page
@cached_page(any_write, _lateness)  # For its 304s. A signed-in page is never kept.
def tonight(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    night = Night(season)
    proposals = [] if season.is_closed else night.rearrangements()

    def by_name(players: list[int]) -> list[Named]:
        named = [Named(player, night.name_of[player]) for player in players]
        return sorted(named, key=lambda player: names.bare(player.name))

    seated = [player for table in night.seated for player in table]
    played = [table.night for table in night.tables] + [field.night for field in night.running]
    context = {
        "season": season,
        "night": night,
        "multiplier": season.multiplier_on(night.date),
        "clock": RoundClock.of(season),
        "late": _late(slug),
        "rounds": list(reversed(rounds.grouped(season, night.tables))),
        "public_night": max(played, default=None),
        "proposals": [(one, _changes(night, one), by_name(one.leavers)) for one in proposals],
        "stand_ins": by_name(night.free),
        "waiting": [night.name_of[player] for player in night.unseated],
        "resting": sorted((night.name_of[player] for player in night.sitting_out), key=names.bare),
        "swappable": by_name(seated + night.unseated) if seated and not season.is_closed else [],
    }
    return page_or_part(request, "organize/tonight.html", "tonight", context)


class SeatsForm(SavingForm):
    """A swap, a stand-in or, with neither, the rearrangement that was shown."""

    one = forms.IntegerField(required=False)
    other = forms.IntegerField(required=False)
    leaver = forms.IntegerField(required=False)
    stand_in = forms.IntegerField(required=False)

    def player(self, field: str) -> int:
        player: int | None = self.cleaned_data.get(field)
        if not player:
            raise Refused(_("Choose two players to swap."))
        return player


@scorekeeper_page
@require_POST
def change_seats(request: HttpRequest, slug: str) -> HttpResponse:
    season, form = open_season(request, slug), SeatsForm(request.POST)
    form.is_valid()
    version, by = form.cleaned_data.get("version", ""), who(request)
    with saving(request) as done:
        if "one" in request.POST:
            nights.swap(season, form.player("one"), form.player("other"), version, by=by)
        elif "leaver" in request.POST:
            leaver, stand_in = form.player("leaver"), form.player("stand_in")
            nights.seat_stand_in(season, leaver, stand_in, version, by=by)
        elif not nights.rearrange(season, version, by=by):
            done.warn(_("Nothing was changed: the seats no longer need it."))
            return done("", "tonight", slug)
        return done(_("The seats are changed."), "tonight", slug)
