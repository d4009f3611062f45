from django.db.models import Q
from django.http import HttpRequest, HttpResponse

from league import names
from league.models import Change
from league.views.access import scorekeeper_page
from league.views.responses import page_or_part, paged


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
