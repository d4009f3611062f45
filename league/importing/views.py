"""Importing in the browser: upload, look at what we understood, change it, confirm, and undo."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import PurePath
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league.errors import Refused
from league.files import limits
from league.formats import thousands
from league.history import events, phrases
from league.importing import memory, preview, storing, undoing, years
from league.importing.forms import ImportForm, UploadForm
from league.importing.memory import Reader
from league.importing.options import Question
from league.importing.plan import Plan
from league.importing.reading import File
from league.models import Import, Season, Table, Upload, log, reading
from league.rules import names
from league.web.access import organizer_page, who
from league.web.fields import free_slug, posted
from league.web.forms import SavingForm, refusals_on
from league.web.previews import with_preview
from league.web.responses import page_or_part
from league.web.saving import Done, Gone, saving

KEEP_UPLOADS = timedelta(days=1)
MOST_COMPARED = 1000


def keep(file: Any, *, by: str) -> Upload:
    """Until it is imported. Call it inside a write."""
    limits.check(size=file.size)
    Upload.objects.filter(made_at__lt=timezone.now() - KEEP_UPLOADS).delete()
    log(by, events.UPLOADED(file=phrases.text(text=names.tidy(file.name))))
    return Upload.objects.create(file_name=names.tidy(file.name), content=b"".join(file.chunks()))


def preview_page(request: HttpRequest, kept: Upload) -> str:
    return f"{reverse('import_preview', args=[kept.pk])}?{request.GET.urlencode()}"


def take_a_file(request: HttpRequest, next_page: Callable[..., str]) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        file = form.cleaned_data["file"]
        with refusals_on(form), saving(request, form) as done:
            return done("", next_page(request, keep(file, by=who(request))))
    return render(request, "organize/upload.html", {"form": form, "last": undoing.last_import()})


@organizer_page
def upload(request: HttpRequest) -> HttpResponse:
    return take_a_file(request, preview_page)


def kept_upload(pk: UUID | str) -> Upload:
    with suppress(Upload.DoesNotExist, ValidationError):
        return Upload.objects.get(pk=pk)
    message = _("That file has been imported already, or was uploaded more than a day ago.")
    raise Gone(message, reverse("import"))


def _plan(form: ImportForm, reader: Reader) -> Plan:
    entered, found = form.cleaned_data, reader.reading
    name = entered.get("name", "")  # A wrong one is left out.
    sheet, rules = found.require_sheet(), form.rules(found.book.rules)
    if chosen := entered["season"]:
        season, split = years.destination(sheet, chosen.slug, rules, "", True, False)
    else:
        splits, is_public = entered["split"], entered["audience"] != "private"
        slug = free_slug(Season, name)
        if splits or years.remembering(slug):
            slug = years.free_series(name)
        season, split = years.destination(sheet, slug, rules, name, is_public, splits)
    return Plan(sheet, season, found.options.answers, form.same_as(), entered["forget"], split)


class Doubt(NamedTuple):
    """A name in the file that may be a known player."""

    name: str
    others: list[str]
    chosen: str
    recalled: str  # Who it was in the season's earlier files.


def _doubts(plan: Plan, form: ImportForm) -> list[Doubt]:
    offered = [p for p in plan.known.values() if not p.is_demo and not p.is_anonymous]
    finder = names.Lookalikes(sorted({player.name for player in offered}))
    recalled = {plan.spelled[key]: player.name for key, player in plan.recalled.items()}
    asked = {*form.same_as(), *recalled, *list(plan.new_players().values())[:MOST_COMPARED]}
    found = []
    for name in sorted(asked, key=names.bare):
        chosen, earlier = form.data.get(f"same:{name}", ""), recalled.get(name, "")
        others = sorted({*finder.of(name), chosen} - {"", name, earlier})
        if others or earlier:
            found.append(Doubt(name, others, chosen, earlier))
    return found


def _button(plan: Plan) -> str:
    """How many tables it adds, changes and removes."""
    if not (plan.filled or plan.corrected or plan.removed or plan.kept):
        return _("Import %(summary)s") % {"summary": phrases.read(storing.added(plan))}
    changed = len(plan.filled) + len(plan.corrected)
    message = ngettext(
        "Add %(added)s table, change %(changed)s, remove %(removed)s",
        "Add %(added)s tables, change %(changed)s, remove %(removed)s",
        len(plan.added),
    )
    counts = {"added": len(plan.added), "changed": changed, "removed": len(plan.removed)}
    return message % {name: thousands(count) for name, count in counts.items()}


def _import(
    request: HttpRequest, upload: Upload, form: ImportForm, reader: Reader, done: Done
) -> HttpResponse:
    plan = _plan(form, reader)
    if request.POST["confirm"] != plan.digest():
        raise Refused(
            _("Something has changed since the preview, so nothing was saved. This is the new one.")
        )
    for warning in preview.warnings(plan):
        done.warn(warning)
    # Skipping is for problems. On the page, each changed table has its own choice.
    skip = form.cleaned_data["skip_invalid"] and not plan.undecided
    storing.carry_out(
        plan, upload.file_name, by=who(request), skip_invalid=skip, memory=reader.to_remember()
    )
    upload.delete()
    if plan.forgets and not plan.has_news:
        memory.forget(plan.season, by=who(request))
        return done(_("The next file will be read afresh."), plan.season)
    said = [f"{phrases.read(each)}." for each in storing.other_changes(plan)]
    if plan.added or plan.adjustments or not said:
        said.insert(0, _("Imported %(counts)s.") % {"counts": phrases.read(storing.added(plan))})
    return done(" ".join(said), plan.parts[-1].season)


def _shown(form: ImportForm, reader: Reader) -> dict[str, Any]:
    with reading():
        plan = _plan(form, reader)
        shown = {
            "plan": plan,
            "confirm": plan.digest(),
            "button": _button(plan),
            "warnings": list(preview.warnings(plan)),
            "first_tables": preview.first_tables(plan),
            "side_by_side": list(preview.side_by_side(plan)),
            "remedies": list(preview.remedies(plan)),
            "new_names": list(plan.new_players().values()),
            "doubts": _doubts(plan, form),
            "standings": plan.parts[-1].standings(),
            "may_split": len(years.years_in(plan.sheet)) > 1,
        }
        if not (plan.season.pk or form.cleaned_data["with_rules"]):
            how = free_slug(Season, "trial"), form.seat_rules(), form.same_as()
            sheet = plan.sheet
            if plan.years and (of_last_year := plan.parts[-1].added):
                sheet = replace(sheet, tables=[new.table for new in of_last_year])
            shown["trials"] = list(preview.trials(sheet, *how, form.cleaned_data["compare"]))
            shown["may_compare"] = len(sheet.tables) > preview.TRIED_UNASKED
        return shown


@organizer_page
def import_preview(request: HttpRequest, pk: UUID) -> HttpResponse:
    upload = kept_upload(pk)
    file, name = (
        File(bytes(upload.content)),
        PurePath(upload.file_name).stem.replace("_", " ")[:100],
    )
    suggested = {"name": name, "season": request.GET.get("season"), "token": uuid4()}
    context: dict[str, Any] = {"upload": upload}
    if request.method != "POST" and not suggested["season"]:
        season, context["recognised"] = preview.season_of(file, name)
        suggested["season"] = season.slug if season else None
    form = context["form"] = ImportForm(posted(request) or suggested)
    try:
        if form.is_valid():
            form.check_name()
            entered = form.cleaned_data
            season = entered["season"] and years.remembering(entered["season"].slug)
            reader = context["reader"] = Reader(file, form.all_said(), season, entered["forget"])
            if reader.reading.sheet and "confirm" in request.POST and not form.errors:
                with refusals_on(form), saving(request, form) as done:
                    return _import(request, upload, form, reader, done)
            form.show(reader.reading, reader.said)
            if page := reader.reading.page:
                columns = zip(
                    page.grid.columns[: preview.COLUMNS_SHOWN], page.mapping.roles, strict=False
                )
                context |= {"page": page, "columns": list(columns), "rows": preview.rows_of(page)}
            context |= _shown(form, reader)
    except Refused as refusal:
        asked = refusal if isinstance(refusal, Question) else Question(str(refusal))
        context["question"], context["asked"] = str(asked), asked.asks and form[asked.asks]
        context["choices"] = [(choice.label, json.dumps(choice.said)) for choice in asked.choices]
    return page_or_part(request, "organize/import.html", "form", context)


@organizer_page
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    back = reverse("import")
    if not (source := Import.objects.filter(pk=pk).first()):
        raise Gone(_("That import has already been undone."), back)
    parts = source.parts()
    count = Table.objects.filter(source__in=parts).count()
    values = {"file": source, "season": source.season_names(), "count": thousands(count)}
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
        lambda: undoing.undo(pk, by=who(request)),
        lambda: [part.season for part in parts if not part.made_season or part == source],
        success=_("The import of %(file)s is undone.") % values,
        title=_("Undo the import of %(file)s") % values,
        lead=lead % values,
        button=_("Undo the import"),
        back=back,
    )
