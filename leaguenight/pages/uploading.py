"""The one upload, which sends a Challonge file on to the brackets."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import urlencode

from league.files import kinds
from league.importing import views
from league.models import Upload
from league.web.access import organizer_page


def _next_page(request: HttpRequest, kept: Upload) -> str:
    if kinds.of(bytes(kept.content)) is not kinds.Kind.CHALLONGE:
        return views.preview_page(request, kept)
    query = urlencode({"upload": str(kept.pk), "counts_in": request.GET.get("season", "")})
    return f"{reverse('import_challonge')}?{query}"


@organizer_page
def upload(request: HttpRequest) -> HttpResponse:
    return views.take_a_file(request, _next_page)
