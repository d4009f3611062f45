"""Changing who is in a bracket, and their seeds."""

from typing import Any, NamedTuple

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext as _

from brackets import actions, weekly
from brackets.engine.play import Draw
from brackets.engine.stages import StagedDraw
from brackets.models import Bracket, Entrant
from brackets.views.forms import bracket_or_gone, header
from brackets.views.seeds_form import SeedsForm, as_if_sent
from league.rules import names
from league.tonight import plan_of
from league.web.access import organizer_page, who
from league.web.forms import refusals_on
from league.web.responses import form_page
from league.web.saving import saving


class Question(NamedTuple):
    """Whether a new name is an old entrant's, respelled."""

    field: str
    entrant: Entrant
    was: str
    name: str
    is_same: bool


class ReseedForm(SeedsForm):
    version = forms.CharField(widget=forms.HiddenInput)

    def questions(self, bracket: Bracket, spelled: list[str]) -> list[Question]:
        """A guess may stand unseen, unless it renames a player or undoes a withdrawal."""
        found = []
        for entrant, name, _line, looks_alike in actions.respellings(bracket, spelled):
            field = f"same-{entrant.pk}-{names.key(name).encode().hex()}"
            if answer := self.data.get(field):
                is_same = answer == "yes"
            else:
                is_same = looks_alike and (entrant.withdrawn or not entrant.player)
                is_weighty = bool(entrant.player) if is_same else entrant.withdrawn
                self.must_be_shown |= is_weighty and bool(self.data.get("token") or is_same)
            found.append(Question(field, entrant, str(entrant), name, is_same))
        return found


def _as_seeded(draw: Draw, added: list[str]) -> QueryDict:
    spelled = [entrant.name for entrant in draw.entrants]
    return as_if_sent(spelled + added, {"version": actions.seeding_version(draw)})


def _not_in(spelled: list[str], others: list[str]) -> list[str]:
    listed = set(map(names.key, spelled))
    return [name for name in others if names.key(name) not in listed]


def _as_it_stands(draw: Draw, asked: list[Question]) -> dict[str, Any]:
    """What a preview of the names alone does not know."""
    withdrawn = {entrant.name for entrant in draw.entrants if entrant.withdrawn}
    withdrawn |= {each.name for each in asked if each.is_same and each.entrant.withdrawn}
    is_swiss = isinstance(draw, StagedDraw) and draw.opening.is_swiss
    return {"respellings": asked, "withdrawn": withdrawn, "is_paired": is_swiss}


@organizer_page
def reseed(request: HttpRequest, slug: str) -> HttpResponse:
    bracket = bracket_or_gone(slug)
    draw, season = bracket.draw(), bracket.counts_in
    late = weekly.latecomers(bracket, draw, plan_of(season)) if season else []
    if request.method == "POST":
        form = ReseedForm(request.POST.copy())
    else:
        form = ReseedForm(_as_seeded(draw, late if "late" in request.GET else []))
    context: dict[str, Any] = header(bracket) | {"form": form}
    if form.is_valid():
        with refusals_on(form):
            spelled = form.typed_names()
            spelled += _not_in(spelled, form.data.getlist("add"))
            context["latecomers"] = missing = _not_in(spelled, late)
            context["added"] = _not_in(missing, late)
            context |= form.arrange(spelled, bracket.format, bracket.opening)
            asked = form.questions(bracket, spelled)
            context |= _as_it_stands(draw, asked)
            if form.is_confirmed:
                with saving(request, form) as done:
                    actions.reseed(
                        bracket,
                        spelled,
                        by=who(request),
                        version=form.cleaned_data["version"],
                        is_same={each.entrant.pk: each.is_same for each in asked},
                        **form.consent(),
                    )
                    return done(_("The seeds are saved."), "run_bracket", slug)
    return form_page(request, "brackets/seeding.html", context | {"warning": form.warning})
