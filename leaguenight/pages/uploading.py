"""The one upload, which sends each kind of file to the page that imports it."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league.files import kinds, limits
from league.importing import undoing
from league.importing.views import keep
from league.web.access import organizer_page, who
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.saving import saving


class UploadForm(SavingForm):
    file = forms.FileField(
        label=gettext_lazy("Your file"),
        help_text=gettext_lazy(
            "A spreadsheet (CSV, TSV, XLSX, XLS or ODS), an export of BG Stats or a Challonge "
            "tournament, just as it is."
        ),
    )

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].size > limits.MAX_BYTES:
            raise forms.ValidationError(_(limits.TOO_LARGE))
        return self.cleaned_data["file"]


@organizer_page
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        file = form.cleaned_data["file"]
        content = file.read()
        with refusals_on(form), saving(request, form) as done:
            kept = keep(file.name, content, by=who(request))
            if kinds.of(content) is kinds.Kind.CHALLONGE:
                query = urlencode(
                    {"upload": str(kept.pk), "counts_in": request.GET.get("season", "")}
                )
                return done("", f"{reverse('import_challonge')}?{query}")
            return done(
                "", f"{reverse('import_preview', args=[kept.pk])}?{request.GET.urlencode()}"
            )
    return render(request, "organize/upload.html", {"form": form, "last": undoing.last_import()})
