"""The Backups page and a restore's preview, for an organizer and from the first-run link."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from django import forms
from django.contrib.auth import SESSION_KEY, login
from django.contrib.auth.forms import BaseUserCreationForm
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.http import FileResponse, HttpRequest, HttpResponse
from django.middleware.csrf import rotate_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from league.actions import accounts
from league.errors import Refused
from league.files.limits import MAX_BYTES, TOO_LARGE
from league.models import Change, reading
from league.web.access import open_page, organizer_page, who
from league.web.fields import posted
from league.web.forms import SavingForm, refusal_as_error, refusals_on
from league.web.saving import Done, Gone, saving
from leaguenight.backups import archive, daily, restoring, storage
from leaguenight.backups.archive import Summary

CHANGES_SHOWN = 5


class UploadForm(forms.Form):
    """It changes nothing in the league, and only leads to the preview."""

    file = forms.FileField(
        label=_("A backup's file"),
        allow_empty_file=True,
        help_text=_("Up to 50 MB. A larger one goes to the command “leaguenight restore”."),
    )

    def clean_file(self) -> str:
        """Its name in the backups folder."""
        file = self.cleaned_data["file"]
        if file.size > MAX_BYTES:
            raise forms.ValidationError(_(TOO_LARGE))
        with refusal_as_error():
            return storage.store_upload(file.file).name


class RestoreForm(SavingForm):
    def require_current(self) -> None:
        restoring.require_version(self.cleaned_data["version"])


class FirstRestoreForm(RestoreForm, BaseUserCreationForm):
    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields["username"].widget.attrs.pop("autofocus")  # The preview is read first.
        self.fields["username"].help_text = _(
            "One word. If the backup has an account of this name, it gets the password below."
        )

    def validate_unique(self) -> None:
        """The accounts that are here now are about to go."""

    def account(self) -> User:
        user: User = self.save(commit=False)
        return user


class ListedBackup(NamedTuple):
    kept: storage.KeptBackup
    summary: Summary
    size: int
    preview: str


def _list_page(request: HttpRequest, template: str, preview: Callable[[str], str]) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        return redirect(preview(form.cleaned_data["file"]))
    lines = []
    for kept in storage.kept():
        with suppress(OSError, Refused):  # It was pruned just now, or cannot be restored here.
            summary, size = archive.summary_of(kept.path), kept.path.stat().st_size
            lines.append(ListedBackup(kept, summary, size, preview(kept.path.name)))
    context = {
        "form": form,
        "lines": lines,
        "folder": storage.folder(),
        "trouble": daily.last_failure(),
        "rule": {"days": daily.DAYS, "weeks": daily.WEEKS, "months": daily.MONTHS},
        "minutes": daily.MIN_INTERVAL.seconds // 60,
    }
    return render(request, template, context, status=422 if form.errors else 200)


def _found(name: str, back: str) -> Path:
    if not (path := storage.find(name)):
        raise Gone(
            gettext("That backup is no longer here. Choose another, or upload it again."), back
        )
    return path


def _preview(request: HttpRequest, form: RestoreForm, path: Path, **context: Any) -> HttpResponse:
    with path.open("rb") as file:
        theirs = archive.contents_of(file)
    with reading():
        version, now = restoring.version(), Summary.now()
        accounts = set(User.objects.values_list("username", flat=True))
        newer = Change.objects.all()
        if theirs.last_change:
            newer = newer.filter(made_at__gt=theirs.last_change)
        context |= {"newer": list(newer[:CHANGES_SHOWN]), "newer_count": newer.count()}
        context["reports_lost"] = archive.reports_lost()
    context |= {
        "form": form,
        "version": version,
        "kept": storage.parse_name(path),
        "now": now,
        "theirs": theirs,
        "leaving": sorted(accounts - theirs.accounts - {who(request)}),
        "returning": sorted(theirs.accounts - accounts),
    }
    return render(request, "backups/restore.html", context, status=422 if form.errors else 200)


def _restored(done: Done) -> HttpResponse:
    done.earlier = 0  # The history's ids are the backup's now.
    return done(gettext("The backup is restored."), "organize")


def _keep_session(request: HttpRequest, user: User) -> None:
    """In the restore's own transaction, so that a lost answer finds them still signed in."""
    session = request.session
    data = dict(session.items()) | {SESSION_KEY: str(user.pk)}
    Session.objects.save(str(session.session_key), data, session.get_expiry_date())


@organizer_page
def backup_list(request: HttpRequest) -> HttpResponse:
    return _list_page(request, "backups/list.html", lambda name: reverse("restore", args=[name]))


@organizer_page
def download_kept(request: HttpRequest, name: str) -> FileResponse:
    path = _found(name, reverse("backups"))
    return FileResponse(path.open("rb"), as_attachment=True, filename=name)


@organizer_page
def restore(request: HttpRequest, name: str) -> HttpResponse:
    back = reverse("backups")
    path, form = _found(name, back), RestoreForm(posted(request))
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            user = restoring.restore(path, User.objects.get(username=request.user.get_username()))
            _keep_session(request, user)
            answer = _restored(done)
        if not form.errors:
            request.session[SESSION_KEY] = str(user.pk)
            rotate_token(request)  # Forms in their other tabs hold ids from before.
            return answer
    return _preview(request, form, _found(name, back), back=back)


def _require_first_run(token: str) -> None:
    """Only the link of a league that has no organizer will do."""
    invitation = accounts.invitation_for(token)
    if not invitation or invitation.kind != accounts.Kind.FIRST:
        message = gettext(
            "Only the link of a league that has no organizer yet can restore a backup."
        )
        raise Gone(message, reverse("organize"))


@open_page
def first_backups(request: HttpRequest, token: str) -> HttpResponse:
    _require_first_run(token)
    return _list_page(
        request, "backups/first.html", lambda name: reverse("first_restore", args=[token, name])
    )


@open_page
def first_restore(request: HttpRequest, token: str, name: str) -> HttpResponse:
    _require_first_run(token)
    back = reverse("first_backups", args=[token])
    path, form = _found(name, back), FirstRestoreForm(posted(request))
    if form.is_valid():
        account = form.account()  # Hashing is slow, so it is done before the lock is taken.
        with refusals_on(form), saving(request, form) as done:
            _require_first_run(token)
            user = restoring.restore(path, account)
            answer = _restored(done)
        if not form.errors:
            request.session.flush()  # Any that it had went with the restore.
            login(request, user, "django.contrib.auth.backends.ModelBackend")
            return answer
        _require_first_run(token)
    return _preview(request, form, _found(name, back), back=back, is_first=True)
