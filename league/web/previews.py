"""A form that shows what it would move, and saves only what it showed."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from league.actions import dry_run
from league.models import Season
from league.web.forms import SavingForm, refusals_on
from league.web.responses import form_page
from league.web.saving import saving


class NotAsShown(Exception):
    """Rolls a save back, because its effects are not those of its preview."""

    def __init__(self, effects: dry_run.Effects) -> None:
        self.effects = effects


def with_preview(
    request: HttpRequest,
    form: SavingForm,
    action: Callable[[], object],
    seasons: Callable[[], list[Season]],
    *,
    success: str,
    notes: Callable[[], list[str]] = list,
    **context: Any,
) -> HttpResponse:
    """The context has the page's `title`, its `button`, and `back`, where it then goes.

    `notes` gives more sentences for the preview, once the action is done.
    """

    def noted_action() -> list[str]:
        action()
        return notes()

    def checked_action() -> list[str]:
        form.require_current()
        return noted_action()

    effects, confirmed = None, request.POST.get("confirm")
    entered = [field.value() for field in form.visible_fields()]
    if form.is_valid() and confirmed:
        try:
            with refusals_on(form), saving(request, form) as done:
                noted, found = dry_run.observe(seasons(), noted_action)
                found.notes += noted
                if found.digest(entered) != confirmed:
                    raise NotAsShown(found)
                return done(success, context["back"])
        except NotAsShown as changed:
            effects = changed.effects
            context["notice"] = _(
                "Something changed since the preview, so nothing was saved. This is the new one."
            )
    elif form.is_valid():
        with refusals_on(form):
            noted, effects = dry_run.roll_back(seasons(), checked_action)
            effects.notes += noted
    if effects:
        context |= {"effects": effects, "confirm": effects.digest(entered)}
    return form_page(request, "organize/form.html", {"form": form, "previews": True, **context})
