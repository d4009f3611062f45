from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from brackets.actions import making
from brackets.challonge.reading import read_tournament
from brackets.models import Bracket
from league.files import kinds
from league.files.kinds import Kind
from league.importing.views import keep, kept_upload
from league.models import Season, when
from league.models.moments import plausible
from league.web.access import organizer_page, who
from league.web.fields import free_slug, posted
from league.web.forms import SavingForm, refusals_on
from league.web.saving import saving

PRIVATE = _("It is private, like its season or its file. Its Settings can make it public.")


class ChallongeForm(SavingForm):
    file = forms.FileField(
        label=_("The tournament's file"),
        help_text=_("JSON or XML from Challonge's v1 API, with its participants and matches."),
    )
    counts_in = forms.ModelChoiceField(
        Season.objects.filter(is_closed=False),
        required=False,
        to_field_name="slug",
        label=_("Counts in"),
        empty_label=_("No season"),
        help_text=_("Its final ranks become a result in that season, and its guests players."),
    )
    played_at = forms.DateTimeField(
        required=False,
        validators=[plausible],
        label=_("When it began"),
        widget=forms.DateTimeInput({"type": "datetime-local"}),
        help_text=_("Leave it empty for the file's own date. A file that has none is dated now."),
    )

    @property
    def offers_seasons(self) -> bool:
        return "counts_in" in self.errors or Season.objects.filter(is_closed=False).exists()


def _success(bracket: Bracket) -> str:
    if not (bracket.counts_in and bracket.began_at):
        return _("Imported %(bracket)s.") % {"bracket": bracket}
    message = _("Imported %(bracket)s. It counts in %(season)s, dated %(when)s.")
    return message % {
        "bracket": bracket,
        "season": bracket.counts_in,
        "when": when(bracket.began_at),
    }


@organizer_page
def upload(request: HttpRequest) -> HttpResponse:
    """For a file that is chosen here, or one that the upload for every kind has kept."""
    initial = {"counts_in": request.GET.get("counts_in")}
    form = ChallongeForm(posted(request), request.FILES or None, initial=initial)
    kept = kept_upload(request.GET["upload"]) if "upload" in request.GET else None
    form.fields["file"].required = not kept
    if form.is_valid():
        entered = form.cleaned_data
        content = bytes(kept.content) if kept else entered["file"].read()
        with refusals_on(form):
            if kinds.of(content) in (Kind.SHEET, Kind.BG_STATS) and not kept:
                with saving(request, form) as done:
                    sheet = keep(entered["file"], by=who(request))
                    return done("", "import_preview", sheet.pk)
            imported = read_tournament(content)
            with refusals_on(form), saving(request, form) as done:
                if kept:
                    kept.delete()
                bracket = making.import_bracket(
                    imported,
                    free_slug(Bracket, imported.name),
                    by=who(request),
                    counts_in=entered["counts_in"],
                    began_at=entered["played_at"],
                )
                if not bracket.is_public:
                    done.warn(str(PRIVATE))
                return done(_success(bracket), "run_bracket", bracket.slug)
    return render(request, "brackets/upload.html", {"form": form, "kept": kept})
