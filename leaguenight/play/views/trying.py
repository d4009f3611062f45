"""The demo's way onto /play/."""

from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.responses import page_or_part
from league.web.saving import saving
from leaguenight.play.actions import trying
from leaguenight.play.views.access import open_page, remember
from leaguenight.play.views.doors import secret_of


@open_page
def try_playing(request: HttpRequest) -> HttpResponseBase:
    form, secret = SavingForm(posted(request)), secret_of(request)
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            said = _("In this demo you are %(player)s.") % {"player": trying.try_it(secret)}
            remember(response := done(said, "play"), secret)
            return response
    context = {"form": form, "season": trying.season_to_try()}
    page = page_or_part(request, "play/try.html", "form", context)
    remember(page, secret)
    return page
