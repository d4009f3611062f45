"""The organizer's pages that span seasons and brackets."""

import tempfile

from django.db.models import Count, F, Max, Q
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from brackets.models import Bracket
from brackets.views.forms import State, state_of
from league.models import Season, role_of
from league.web.access import organizer_page, scorekeeper_page, who
from league.web.saving import Gone, saving
from leaguenight import demo
from leaguenight.backups import archive, daily
from leaguenight.pages import progress

RECENT_BRACKETS = 6


def _most_pressing(row: tuple[Season, State]) -> tuple[bool, int]:
    season, state = row
    return season.is_demo, list(State).index(state)


@scorekeeper_page
def home(request: HttpRequest) -> HttpResponse:
    counted = Q(tables__counts=True)
    seasons = Season.objects.annotate(
        nights=Count("tables__night", filter=counted, distinct=True),
        last_night=Max("tables__night", filter=counted),
    ).order_by("-id")
    by_state = sorted(progress.states_of(list(seasons)).items(), key=_most_pressing)
    last_played = F("under_way__night").desc(nulls_last=True)
    brackets = list(Bracket.objects.select_related("under_way").order_by(last_played, "-id"))
    steps = progress.first_steps() if role_of(request.user).organizes else []
    context = {
        "seasons": [(season, state) for season, state in by_state if state != State.ENDED],
        "ended": [(season, state) for season, state in by_state if state == State.ENDED],
        "brackets": [(bracket, state_of(bracket)) for bracket in brackets[:RECENT_BRACKETS]],
        "earlier_brackets": brackets[RECENT_BRACKETS:],
        "steps": steps,
        "next_step": next((step for step in steps if not step.is_done), None),
        "trouble": daily.trouble(),
        "has_demo": demo.is_there(),
    }
    return render(request, "organize/home.html", context)


@organizer_page
@require_POST
def remove_demo(request: HttpRequest) -> HttpResponse:
    with saving(request) as done:
        if not demo.is_there():
            raise Gone(_("The demo league has already been removed."), reverse("organize"))
        demo.remove(by=who(request))
        return done(_("The demo league is gone."), "organize")


@organizer_page
def download_backup(request: HttpRequest) -> FileResponse:
    file = tempfile.TemporaryFile()  # noqa: SIM115 (The response closes it.)
    archive.write(file)
    file.seek(0)
    name = f"league-{timezone.localtime():%Y-%m-%d-%H%M}.backup"
    return FileResponse(file, as_attachment=True, filename=name)
