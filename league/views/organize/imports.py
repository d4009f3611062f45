"""Importing in the browser: upload, look at what we understood, change it, confirm."""

from datetime import timedelta
from pathlib import PurePath
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone

from league import names
from league.actions import import_plan, importing
from league.actions.import_plan import Plan
from league.errors import Refused
from league.models import Import, Season, Upload, reading, writing
from league.saving import SavingForm
from league.sheets import grid, limits, tables
from league.views.access import organizer_page, who
from league.views.organize.forms import free_slug, posted
from league.views.organize.import_form import ImportForm
from league.views.organize.previews import with_preview
from league.views.responses import done, page_or_part

KEEP_UPLOADS = timedelta(days=1)
MOST_COMPARED = 1000


class UploadForm(SavingForm):
    file = forms.FileField(
        label="Your spreadsheet", help_text="CSV, TSV, XLSX, XLS or ODS, just as it is."
    )

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].size > limits.MAX_BYTES:
            raise forms.ValidationError(limits.TOO_LARGE)
        return self.cleaned_data["file"]


@organizer_page
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        file = form.cleaned_data["file"]
        Upload.objects.filter(made_at__lt=timezone.now() - KEEP_UPLOADS).delete()
        kept = Upload.objects.create(file_name=file.name, content=file.read())
        url = reverse("import_preview", args=[kept.pk])
        return done(request, "", f"{url}?{request.GET.urlencode()}")
    return render(request, "organize/upload.html", {"form": form, "last": importing.last_import()})


def _plan(form: ImportForm, sheet: tables.Sheet) -> Plan:
    entered = form.cleaned_data
    slug = entered["season"].slug if entered["season"] else free_slug(Season, entered["name"])
    rules = {name: entered[name] for name in ("min_seats", "max_seats") if entered[name]}
    season = import_plan.season_for(slug, rules, entered["name"])
    return import_plan.plan(sheet, season, form.same_as(), entered["as_new"])


def _lookalikes(plan: Plan, form: ImportForm) -> list[tuple[str, list[tuple[str, bool]]]]:
    """Each name in the file that may be a known player, with who, and whether that is chosen."""
    chosen = {name: player.name for name, player in form.same_as().items()}
    finder = names.Lookalikes({p.name: p for p in plan.known.values() if not p.is_demo})
    asked = [*chosen, *list(plan.new_names().values())[:MOST_COMPARED]]
    found = [(name, finder.of(name)) for name in sorted(asked)]
    return [
        (name, [(o, o == chosen.get(name)) for o in others]) for name, others in found if others
    ]


@organizer_page
def preview(request: HttpRequest, pk: UUID) -> HttpResponse:
    kept = get_object_or_404(Upload, pk=pk)
    suggested = PurePath(kept.file_name).stem.replace("_", " ")[:100]
    form = ImportForm(posted(request) or {"name": suggested, "season": request.GET.get("season")})
    context: dict[str, Any] = {"form": form, "upload": kept}
    try:
        if form.is_valid():
            options = form.options()
            sheets = grid.read(bytes(kept.content), options.encoding)
            form.offer_sheets(sheets)
            rows = sheets[name := tables.choose_sheet(sheets, options)]
            form.offer_columns(rows)
            context["top_rows"] = [row[:12] for row in rows if any(row)][:5]
            sheet = tables.from_worksheet(sheets, name, options, timezone.get_default_timezone())
            form.offer_columns(rows, sheet.layout)
            if "confirm" in request.POST:
                with writing():
                    plan = _plan(form, sheet)
                    skip = form.cleaned_data["skip_invalid"]
                    importing.carry_out(plan, kept.file_name, by=who(request), skip_invalid=skip)
                    kept.delete()
                return done(request, f"Imported {importing.summary(plan)}.", plan.season)
            with reading():
                plan = _plan(form, sheet)
                context |= {
                    "plan": plan,
                    "summary": importing.summary(plan),
                    "new_names": list(plan.new_names().values()),
                    "lookalikes": _lookalikes(plan, form),
                    "standings": plan.standings(),
                }
    except Refused as refusal:
        context["question"] = str(refusal)
    return page_or_part(request, "organize/import.html", "form", context)


@organizer_page
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    source = get_object_or_404(Import, pk=pk)
    return with_preview(
        request,
        SavingForm(posted(request)),
        lambda: importing.undo(pk, by=who(request)),
        lambda: [source.season],
        success=f"The import of {source} is undone.",
        title=f"Undo the import of {source}",
        lead=f"Its {source.table_set.count():,} tables leave {source.season}, with any corrections "
        "made to them since. Players and rules that came only with it go too.",
        button="Undo the import",
        back=reverse("import"),
    )
