from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from leaguenight.club.models import Club


def explain(title: str, message: str, status: int) -> HttpResponse:
    """An error page drawn without the request. One for a fault needs no database either."""
    club = Club.current() if status in (403, 404, 409) else Club()
    page = render_to_string("error.html", {"title": title, "message": message, "club": club})
    return HttpResponse(page, status=status, headers={"Cache-Control": "no-store"})


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = _("Nothing was saved. Reload the page and try again, with cookies allowed.")
    return explain(_("This form has expired"), message, 403)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return explain(
        _("Only an organizer can do this"), _("Ask one of the league's organizers."), 403
    )


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = _("The address may be mistyped, or the page may not be public.")
    return explain(_("There is no such page"), message, 404)


def broken(request: HttpRequest) -> HttpResponse:
    message = _(
        "Nothing was half-saved. Try again; if it goes on, the server's log names the cause."
    )
    return explain(_("Something went wrong on our side"), message, 500)
