"""One sending of a form: saved once, and answered from its receipt after that."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, wraps
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render, resolve_url
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect, reswap, retarget

from league.errors import Refused
from league.models import Change, Receipt, WriteLock, writing
from league.models.prepared import prepared
from league.models.writes import apply_points
from league.web.forms import SavingForm

# These say how a form was sent, and not what it holds.
NOT_ENTERED = {"csrfmiddlewaretoken", "confirm", "replace", "previewed", "same_as"}
NOT_ENTERED |= {"_save", "_continue", "_addanother"}

View = Callable[..., HttpResponseBase]


class Gone(Refused):
    """What a page was about is no longer there, as after Back. `back` is where to go instead."""

    def __init__(self, message: str, back: str) -> None:
        super().__init__(message)
        self.back = back


def go_to(request: HttpRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if "HX-Request" in request.headers else redirect(url)


def _digest(value: object) -> str:
    """Keyed, because what was entered may be a password."""
    return salted_hmac("receipt", ascii(value), algorithm="sha256").hexdigest()


@prepared
def _receipts(token: UUID, form: str) -> QuerySet:
    return Receipt.objects.filter(token=token, form=form)


class Sending:
    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.era = WriteLock.current_era()
        self.is_saved = False
        self.token: UUID | None = None
        with suppress(ValueError):
            self.token = UUID(request.POST.get("token", ""))
        self.form = _digest((request.path, request.POST.get("version", "")))

    @cached_property
    def entered(self) -> str:
        values = sorted(item for item in self.request.POST.lists() if item[0] not in NOT_ENTERED)
        files = []
        for file in self.request.FILES.dict().values():
            content = hashlib.sha256()
            for chunk in file.chunks():  # type: ignore[union-attr]
                content.update(chunk)
            file.seek(0)  # type: ignore[union-attr]
            files.append(content.hexdigest())
        return _digest((values, files))

    def receipt(self) -> Receipt | None:
        if not self.token:
            return None
        return next(iter(_receipts(self.token, self.form)), None)

    def keep_receipt(self, change_id: int | None, next_page: str, link: str) -> None:
        assert self.token  # `saving` refuses a form without one.
        Receipt.objects.create(
            token=self.token,
            form=self.form,
            entered=self.entered,
            change_id=change_id,
            next_page=next_page,
            link=link or next_page,
        )


def what_was_saved(receipt: Receipt) -> str:
    if not receipt.change:
        return _("Already saved.")
    words = receipt.change.words
    detail = words.after or words.before
    if not detail:
        return _("Already saved. %(what)s.") % {"what": words.what}
    return _("Already saved. %(what)s: %(detail)s.") % {"what": words.what, "detail": detail}


def is_from_a_player(request: HttpRequest) -> bool:
    return request.path.startswith(settings.PHONES_PATH)


def _told_of(receipt: Receipt, request: HttpRequest) -> str:
    """A player may not read the history."""
    return _("Already saved.") if is_from_a_player(request) else what_was_saved(receipt)


def _answer_from(receipt: Receipt, sending: Sending) -> HttpResponse:
    request = sending.request
    # A new helper is told which account was made, on the page where they can sign in to it.
    is_new_helper = not (request.user.is_authenticated or is_from_a_player(request))
    if receipt.entered == sending.entered or is_new_helper:
        messages.success(request, _told_of(receipt, request))
        return go_to(request, receipt.next_page)
    context = {"saved": _told_of(receipt, request), "link": receipt.link, "differs": True}
    if "HX-Request" not in request.headers:
        return render(request, "organize/already_saved.html", context, status=409)
    # The form stays, with what was entered since.
    notice = render(request, "organize/already_saved.html#notice", context, status=422)
    return reswap(retarget(notice, "#outcome"), "innerHTML")


def _once(request: HttpRequest, answer: Callable[[], HttpResponseBase]) -> HttpResponseBase:
    sending = request.sending = Sending(request)  # type: ignore[attr-defined]
    if receipt := sending.receipt():
        return _answer_from(receipt, sending)
    # The other half of a double tap may be saved meanwhile, and then be why this one fails.
    try:
        response = answer()
    except (Refused, Http404):
        if not (receipt := sending.receipt()):
            raise
        return _answer_from(receipt, sending)
    if not sending.is_saved and (receipt := sending.receipt()):
        return _answer_from(receipt, sending)
    return response


def saves_once(view: View) -> View:
    """For a view that uses `saving`. The organizer's pages and the admin have it already."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            if request.method == "POST":
                return _once(request, lambda: view(request, *args, **kwargs))
            return view(request, *args, **kwargs)
        except Gone as gone:
            messages.warning(request, str(gone))
            return go_to(request, gone.back)

    return guarded


class Done:
    """Ends a save, with what to say on the page that comes next."""

    def __init__(self, sending: Sending) -> None:
        self.sending = sending
        self.earlier = Change.last_id()
        self.said: list[tuple[int, str]] = []
        self.is_called = False

    def change_id(self) -> int | None:
        """The last event of this save."""
        last = Change.last_id()
        return last if last > self.earlier else None

    def warn(self, warning: str) -> None:
        self.said.append((messages.WARNING, warning))

    def __call__(self, message: str, to: Any, *args: Any, link: str = "") -> HttpResponse:
        """`link` leads to what was saved, where the next page does not show it."""
        apply_points()  # So that a refusal by the ledger still reaches the form.
        url = resolve_url(to, *args)
        self.sending.keep_receipt(self.change_id(), url, link)
        self.said.insert(0, (messages.SUCCESS, message))
        self.is_called = True
        return go_to(self.sending.request, url)


@contextmanager
def saving(request: HttpRequest, form: SavingForm | None = None) -> Iterator[Done]:
    """One write, which ends with `return done(…)`. Put `refusals_on(form)` before it."""
    sending: Sending = request.sending  # type: ignore[attr-defined]
    if not sending.token:
        raise Refused(_("This form is incomplete, so nothing was saved. Reload the page."))
    with writing(sending.era):
        if receipt := sending.receipt():
            raise Refused(_told_of(receipt, request))
        if form:
            form.require_current()
        yield (done := Done(sending))
    # Only now, because the commit may fail.
    sending.is_saved = done.is_called
    for level, message in done.said:
        messages.add_message(request, level, message)
