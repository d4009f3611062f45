"""The laptop that serves the venue: its address, its data, and stopping it."""

import os

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from league.errors import Refused
from league.web.access import organizer_page
from league.web.sharing import invitation_to
from leaguenight import opened
from leaguenight.backups import daily, storage


def _stop(request: HttpRequest) -> HttpResponse:
    """The backup comes first, so that the last page can say whether it was made."""
    if not opened.is_this_server():
        raise Refused(_("This server was not started by a double click. Stop it where it runs."))
    daily.back_up_at_shutdown()
    try:
        opened.end_serving()
    except OSError as error:
        message = _("The data folder cannot be written. To stop, close League Night's window.")
        raise Refused(message) from error
    context = {
        "has_failed": bool(daily.last_failure()),
        "backup": next(iter(storage.kept(storage.DAILY)), None),
    }
    return render(request, "organize/stopped.html", context)


@organizer_page
def page(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _stop(request)
    context = {
        **invitation_to(request, reverse("home")),
        "data_folder": settings.DATA_DIR,
        "can_stop": opened.is_this_server(),
        "is_kept_awake": bool(os.environ.get(opened.KEPT_AWAKE)),
        "trouble": daily.last_failure(),
    }
    return render(request, "organize/laptop.html", context)
