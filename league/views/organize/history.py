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
        fields = {f"{field}__icontains": text for field in ("who", "what", "before", "after")}
        changes = changes.filter(Q(**fields, _connector=Q.OR))
    return page_or_part(
        request, "organize/history.html", "found", {"page": paged(request, changes)}
    )
