"""Importing in the browser: upload, look at what we understood, change it, confirm."""

from datetime import timedelta
from pathlib import PurePath
from typing import Any
from uuid import UUID, uuid4

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from league import events, names, phrases
from league.actions import import_plan, import_trials, importing
from league.actions.import_plan import Plan
from league.errors import Refused
from league.models import Import, Season, Upload, log, reading
from league.saving import Gone, SavingForm, refusals_on, saving
from league.saving.sending import Done
from league.sheets import grid, limits, tables
from league.views.access import organizer_page, who
from league.views.organize.forms import free_slug, posted
from league.views.organize.import_form import ImportForm
from league.views.organize.previews import with_preview
from league.views.responses import page_or_part

KEEP_UPLOADS = timedelta(days=1)
MOST_COMPARED = 1000


class UploadForm(SavingForm):
    file = forms.FileField(
        label=gettext_lazy("Your spreadsheet"),
        help_text=gettext_lazy("CSV, TSV, XLSX, XLS, ODS or an export of BG Stats, just as it is."),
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
        file_name, content = names.tidy(file.name), file.read()
        with refusals_on(form), saving(request, form) as done:
            Upload.objects.filter(made_at__lt=timezone.now() - KEEP_UPLOADS).delete()
            kept = Upload.objects.create(file_name=file_name, content=content)
            log(who(request), events.UPLOADED(file=phrases.text(text=file_name)))
            url = reverse("import_preview", args=[kept.pk])
            return done("", f"{url}?{request.GET.urlencode()}")
    return render(request, "organize/upload.html", {"form": form, "last": importing.last_import()})


def _plan(form: ImportForm, sheet: tables.Sheet) -> Plan:
    entered = form.cleaned_data
    name = entered.get("name", "")  # A wrong one is left out.
    slug = entered["season"].slug if entered["season"] else free_slug(Season, name)
    season = import_plan.season_for(slug, form.rules(), name, entered["audience"] != "private")
    as_new, take_changed = entered["as_new"], entered["take_changed"]
    return import_plan.plan(sheet, season, form.same_as(), as_new, take_changed=take_changed)


def _lookalikes(plan: Plan, form: ImportForm) -> list[tuple[str, list[tuple[str, bool]]]]:
    """Each name in the file that may be a known player, with who, and whether that is chosen."""
    chosen = {name: player.name for name, player in form.same_as().items()}
    offered = [p for p in plan.known.values() if not p.is_demo and not p.is_anonymous]
    finder = names.Lookalikes({player.name: player for player in offered})
    asked = [*chosen, *list(plan.new_names().values())[:MOST_COMPARED]]
    found = []
    for name in sorted(asked, key=names.bare):
        if others := finder.of(name):
            found.append((name, [(other, other == chosen.get(name)) for other in others]))
    return found


def _read(kept: Upload, form: ImportForm) -> tables.Sheet:
    """Fills the form's choices as it goes, so that they can answer a refusal."""
    options = form.options()
    sheets = grid.read(bytes(kept.content), options.encoding, options.separator)
    form.offer_sheets(sheets)
    name = tables.choose_sheet(sheets, options)
    form.offer_columns(sheets[name])
    sheet = tables.from_worksheet(sheets, name, options, timezone.get_default_timezone())
    form.offer_columns(sheets[name], sheet.layout)
    return sheet


def _import(
    request: HttpRequest, kept: Upload, form: ImportForm, plan: Plan, done: Done
) -> HttpResponse:
    shown = request.POST["confirm"]
    if shown and shown != plan.digest():
        raise Refused(
            _("Something has changed since the preview, so nothing was saved. This is the new one.")
        )
    skip = form.cleaned_data["skip_invalid"]
    importing.carry_out(plan, kept.file_name, by=who(request), skip_invalid=skip)
    kept.delete()
    for warning in plan.warnings():
        done.warn(warning)
    said = []
    filled, taken = importing.filled_in(plan), importing.taken(plan)
    if plan.tables or plan.adjustments or not (filled or taken):
        said.append(_("Imported %(counts)s.") % {"counts": importing.summary(plan)})
    if taken:
        said.append(_("Took %(taken)s.") % {"taken": taken})
    if filled:
        said.append(_("Filled in %(filled)s.") % {"filled": filled})
    return done(" ".join(said), plan.season)


def _trials(form: ImportForm, sheet: tables.Sheet) -> list[import_trials.Trial]:
    if form.cleaned_data["season"] or form.cleaned_data["with_rules"]:
        return []
    with reading():
        slug = free_slug(Season, "trial")
        return import_trials.of_presets(sheet, slug, form.seat_rules(), form.same_as())


def _shown(form: ImportForm, sheet: tables.Sheet) -> dict[str, Any]:
    with reading():
        plan = _plan(form, sheet)
        return {
            "plan": plan,
            "confirm": plan.digest(),
            "summary": importing.summary(plan),
            "filled": importing.filled_in(plan),
            "taken": importing.taken(plan),
            "new_names": list(plan.new_names().values()),
            "lookalikes": _lookalikes(plan, form),
            "standings": plan.standings(),
        }


@organizer_page
def preview(request: HttpRequest, pk: UUID) -> HttpResponse:
    if not (kept := Upload.objects.filter(pk=pk).first()):
        message = _("That file has been imported already, or was uploaded more than a day ago.")
        raise Gone(message, reverse("import"))
    suggested = {
        "name": PurePath(kept.file_name).stem.replace("_", " ")[:100],
        "season": request.GET.get("season"),
        "token": uuid4(),
    }
    form = ImportForm(posted(request) or suggested)
    context: dict[str, Any] = {"form": form, "upload": kept}
    try:
        if form.is_valid():
            form.check_name()
            sheet = _read(kept, form)
            if "confirm" in request.POST and not form.errors:
                with refusals_on(form), saving(request, form) as done:
                    return _import(request, kept, form, _plan(form, sheet), done)
            context["trials"] = _trials(form, sheet)
            context |= _shown(form, sheet)
    except Refused as refusal:
        context["question"] = str(refusal)
    return page_or_part(request, "organize/import.html", "form", context)


@organizer_page
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    back = reverse("import")
    if not (source := Import.objects.filter(pk=pk).first()):
        raise Gone(_("That import has already been undone."), back)
    count = source.table_set.count()
    values = {"file": source, "season": source.season, "count": f"{count:,}"}
    lead = ngettext(
        "Its %(count)s table leaves %(season)s, with any corrections made to it since. "
        "Players and rules that came only with the file go too.",
        "Its %(count)s tables leave %(season)s, with any corrections made to them since. "
        "Players and rules that came only with the file go too.",
        count,
    )
    return with_preview(
        request,
        SavingForm(posted(request), shows=source),
        lambda: importing.undo(pk, by=who(request)),
        lambda: [source.season],
        success=_("The import of %(file)s is undone.") % values,
        title=_("Undo the import of %(file)s") % values,
        lead=lead % values,
        button=_("Undo the import"),
        back=back,
    )
