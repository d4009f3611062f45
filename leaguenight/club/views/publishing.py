"""The published copy, as a download."""

import tempfile

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from league.web.access import organizer_page
from leaguenight.club.publishing.folder import as_zip


@organizer_page
def explain(request: HttpRequest) -> HttpResponse:
    return render(request, "club/publish.html")


@organizer_page
@require_safe  # A POST would take one of the threads that save results.
def download(request: HttpRequest) -> FileResponse:
    file = tempfile.TemporaryFile()  # noqa: SIM115 (The response closes it.)
    as_zip(file)
    file.seek(0)
    name = f"league-site-{timezone.localtime():%Y-%m-%d-%H%M}.zip"
    return FileResponse(file, as_attachment=True, filename=name)
