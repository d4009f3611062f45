"""Importing in the browser: upload, look at what we understood, change it, confirm."""

import json
from datetime import timedelta
from pathlib import PurePath
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from league.errors import Refused
from league.formats import thousands
from league.history import events, phrases
from league.importing import (
    import_memory,
    import_names,
    import_plan,
    import_recognition,
    import_trials,
    shown_grid,
    storing,
)
from league.importing.form import ImportForm
from league.importing.import_memory import Said
from league.importing.import_plan import Plan
from league.importing.import_reading import Attempt, File
from league.importing.sheets import limits
from league.importing.sheets.questions import Question
from league.importing.sheets.sheet import Sheet
from league.models import Import, Season, Upload, log, reading
from league.rules import names
from league.web.access import organizer_page, who
from league.web.fields import free_slug, posted
from league.web.forms import SavingForm, refusals_on
from league.web.previews import with_preview
from league.web.responses import page_or_part
from league.web.saving import Done, Gone, saving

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
    return render(request, "organize/upload.html", {"form": form, "last": storing.last_import()})


def _plan(form: ImportForm, sheet: Sheet) -> Plan:
    entered = form.cleaned_data
    name = entered.get("name", "")  # A wrong one is left out.
    slug = entered["season"].slug if entered["season"] else free_slug(Season, name)
    season = import_plan.season_for(slug, form.rules(), name, entered["audience"] != "private")
    as_new, take_changed = entered["as_new"], entered["take_changed"]
    return import_plan.plan(sheet, season, form.same_as(), as_new, entered["forget"], take_changed)


class Doubt(NamedTuple):
    """A name in the file that may be a known player."""

    name: str
    others: list[str]
    chosen: str
    recalled: str  # Who it was in the season's earlier files.


def _doubts(plan: Plan, form: ImportForm) -> list[Doubt]:
    offered = [p for p in plan.known.values() if not p.is_demo and not p.is_anonymous]
    finder = names.Lookalikes({player.name: player for player in offered})
    spelled, said = import_names.spelled_in(plan.sheet), form.answers_about_names()
    recalled = {spelled[key]: player.name for key, player in plan.recalled.items()}
    asked = {*said, *recalled, *list(plan.new_names().values())[:MOST_COMPARED]}
    found = []
    for name in sorted(asked, key=names.bare):
        chosen, earlier = said.get(name, ""), recalled.get(name, "")
        others = dict.fromkeys([*finder.of(name), chosen])
        choices = [other for other in others if other not in ("", name, earlier)]
        if choices or earlier:
            found.append(Doubt(name, choices, chosen, earlier))
    return found


def _import(
    request: HttpRequest, kept: Upload, form: ImportForm, plan: Plan, memory: Said, done: Done
) -> HttpResponse:
    shown = request.POST["confirm"]
    if shown != plan.digest():
        raise Refused(
            _("Something has changed since the preview, so nothing was saved. This is the new one.")
        )
    skip = form.cleaned_data["skip_invalid"]
    storing.carry_out(plan, kept.file_name, by=who(request), skip_invalid=skip, reading=memory)
    kept.delete()
    if plan.forgets and not plan.has_news:
        import_memory.forget(plan.season, by=who(request))
        return done(_("The next file will be read afresh."), plan.season)
    for warning in plan.warnings():
        done.warn(warning)
    said = []
    filled, taken = storing.filled_in(plan), storing.taken(plan)
    if plan.tables or plan.adjustments or not (filled or taken):
        said.append(_("Imported %(counts)s.") % {"counts": storing.summary(plan)})
    if taken:
        said.append(_("Took %(taken)s.") % {"taken": taken})
    if filled:
        said.append(_("Filled in %(filled)s.") % {"filled": filled})
    return done(" ".join(said), plan.season)


def _trials(form: ImportForm, sheet: Sheet) -> list[import_trials.Trial]:
    if form.cleaned_data["season"] or form.cleaned_data["with_rules"]:
        return []
    with reading():
        slug = free_slug(Season, "trial")
        return import_trials.of_presets(sheet, slug, form.seat_rules(), form.same_as())


def _shown(form: ImportForm, sheet: Sheet) -> dict[str, Any]:
    with reading():
        plan = _plan(form, sheet)
        return {
            "plan": plan,
            "confirm": plan.digest(),
            "summary": storing.summary(plan),
            "filled": storing.filled_in(plan),
            "taken": storing.taken(plan),
            "new_names": list(plan.new_names().values()),
            "doubts": _doubts(plan, form),
            "standings": plan.standings(),
        }


def _asked(refusal: Refused, form: ImportForm) -> dict[str, Any]:
    question = refusal if isinstance(refusal, Question) else Question(str(refusal))
    choices = [(choice.label, json.dumps(choice.options)) for choice in question.choices]
    return {"question": str(refusal), "choices": choices, "asked": form.field_for(question.asks)}


def _reading(attempt: Attempt, form: ImportForm) -> dict[str, Any]:
    # BG Stats says what each of its fields is, so there is nothing to set by hand.
    glance = None if attempt.book.plays else attempt.glance()
    form.show(attempt, glance)
    return {
        "attempt": attempt,
        "grid": glance and shown_grid.of(glance),
        "may_insist": attempt.refusal and not attempt.options.reading,
    }


@organizer_page
def preview(request: HttpRequest, pk: UUID) -> HttpResponse:
    if not (kept := Upload.objects.filter(pk=pk).first()):
        message = _("That file has been imported already, or was uploaded more than a day ago.")
        raise Gone(message, reverse("import"))
    file, name = File(bytes(kept.content)), PurePath(kept.file_name).stem.replace("_", " ")[:100]
    suggested = {"name": name, "season": request.GET.get("season"), "token": uuid4()}
    context: dict[str, Any] = {"upload": kept}
    is_open = request.method != "POST" and not suggested["season"]
    if is_open and (recognised := import_recognition.season_of(file, name)):
        suggested["season"], context["recognised"] = recognised.season.slug, recognised.reason
    form = context["form"] = ImportForm(posted(request) or suggested)
    try:
        if form.is_valid():
            form.check_name()
            entered = form.cleaned_data
            attempt = file.read(form.all_said(), entered["season"], entered["forget"])
            form.file_rules = attempt.book.rules
            if attempt.sheet and "confirm" in request.POST and not form.errors:
                memory = file.memory_of(attempt)
                with refusals_on(form), saving(request, form) as done:
                    return _import(request, kept, form, _plan(form, attempt.sheet), memory, done)
            context |= _reading(attempt, form)
            sheet = attempt.require_sheet()
            context["trials"] = _trials(form, sheet)
            context |= _shown(form, sheet)
    except Refused as refusal:
        context |= _asked(refusal, form)
    return page_or_part(request, "organize/import.html", "form", context)


@organizer_page
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    back = reverse("import")
    if not (source := Import.objects.filter(pk=pk).first()):
        raise Gone(_("That import has already been undone."), back)
    count = source.table_set.count()
    values = {"file": source, "season": source.season, "count": thousands(count)}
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
        lambda: storing.undo(pk, by=who(request)),
        lambda: [source.season],
        success=_("The import of %(file)s is undone.") % values,
        title=_("Undo the import of %(file)s") % values,
        lead=lead % values,
        button=_("Undo the import"),
        back=back,
    )
