"""The organizer's pages that span seasons and brackets."""

import tempfile

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from brackets.models import Bracket
from league.models import Season
from league.saving import Gone, saving
from league.views.access import organizer_page, scorekeeper_page, who
from leaguenight import backup, demo


@scorekeeper_page
def home(request: HttpRequest) -> HttpResponse:
    seasons = Season.objects.order_by("is_closed", "is_demo", "-id")
    brackets = Bracket.objects.order_by("-id")
    has_demo = demo.is_there()
    return render(
        request,
        "organize/home.html",
        {"seasons": seasons, "brackets": brackets, "has_demo": has_demo},
    )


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
    backup.write(file)
    file.seek(0)
    name = f"league-{timezone.localtime():%Y-%m-%d-%H%M}.backup"
    return FileResponse(file, as_attachment=True, filename=name)
