from django.db.models import Q
from django.http import HttpRequest, HttpResponse

from league.models import Change
from league.rules import names
from league.web.access import scorekeeper_page
from league.web.responses import page_or_part, paged


@scorekeeper_page
def history(request: HttpRequest) -> HttpResponse:
    changes = Change.objects.all()
    if text := names.tidy(request.GET.get("q", "")):
        changes = changes.filter(
            Q(who__icontains=text)
            | Q(what__icontains=text)
            | Q(before__icontains=text)
            | Q(after__icontains=text)
        )
    return page_or_part(
        request, "organize/history.html", "found", {"page": paged(request, changes)}
    )
