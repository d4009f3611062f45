"""Inviting helpers, their roles, and the pages that their links lead to."""

from typing import Any
from uuid import uuid4

from django import forms
from django.contrib.auth import login
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from league.actions import accounts
from league.actions.accounts import Kind
from league.errors import Refused
from league.models import Invitation, Role, role_of
from league.web.access import open_page, organizer_page, who
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.saving import Done, Gone, saving
from league.web.sharing import invitation_to

ROLES = {"scorekeeper": Role.SCOREKEEPER, "organizer": Role.ORGANIZER}


def _role_field() -> forms.ChoiceField:
    return forms.ChoiceField(choices=[(name, name) for name in ROLES], required=False)


def _id_field() -> forms.IntegerField:
    return forms.IntegerField(required=False)


class HelpersForm(SavingForm):
    """Every form under Accounts. Each field is a button, but `account`: whose `role` it is."""

    invite, role = _role_field(), _role_field()
    account, reset, remove, cancel = _id_field(), _id_field(), _id_field(), _id_field()

    def account_in(self, field: str) -> User:
        """Call under the write lock."""
        user = User.objects.filter(pk=self.cleaned_data[field]).first()
        if not user:
            raise Refused(_("That account has already been removed."))
        accounts.require_role(user, self.cleaned_data["version"])
        return user


def _link_token(request: HttpRequest, key: str) -> str:
    """Only the browser that made a link can work it out again, as after a lost answer."""
    secret = f"{request.session.session_key} {key}"
    return salted_hmac("invitation", secret, algorithm="sha256").hexdigest()[:40]


def _link_page(request: HttpRequest, key: str) -> HttpResponse:
    token = _link_token(request, key)
    if not (invitation := accounts.invitation_for(token)):
        raise Gone(_("That link has been used or cancelled, or has expired."), reverse("helpers"))
    context = {"invitation": invitation, **invitation_to(request, reverse("join", args=[token]))}
    return render(request, "organize/link.html", context)


def _make_link(request: HttpRequest, kind: Kind, user: User | None, done: Done) -> HttpResponse:
    key = uuid4().hex
    accounts.invite(kind, user, by=who(request), token=_link_token(request, key))
    return done("", f"{reverse('helpers')}?link={key}")


def _do_what_was_pressed(request: HttpRequest, form: HelpersForm, done: Done) -> HttpResponse:
    asked, by = form.cleaned_data, who(request)
    if asked["remove"]:
        accounts.remove(form.account_in("remove"), by=by)
        return done(_("The account is removed."), "helpers")
    if asked["cancel"]:
        if not (invitation := Invitation.objects.filter(pk=asked["cancel"]).first()):
            raise Refused(_("That link has already been used or cancelled."))
        accounts.cancel(invitation, by=by)
        return done(_("The link no longer works."), "helpers")
    if asked["reset"]:
        return _make_link(request, Kind.RESET, form.account_in("reset"), done)
    if asked["invite"]:
        return _make_link(request, Kind(asked["invite"]), None, done)
    if asked["role"]:
        user, role = form.account_in("account"), ROLES[asked["role"]]
        accounts.set_role(user, role, by=by)
        message = _("The role of %(account)s is now: %(role)s.")
        next_page = "organize" if user == request.user else "helpers"
        return done(message % {"account": user, "role": role.label}, next_page)
    raise Refused(_("Nothing was chosen, so nothing was saved."))


@organizer_page
def helper_list(request: HttpRequest) -> HttpResponse:
    form = HelpersForm(posted(request))
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            return _do_what_was_pressed(request, form, done)
    elif key := request.GET.get("link"):
        return _link_page(request, key)

    users = User.objects.select_related("scorekeeper").order_by("username")
    links = Invitation.objects.filter(expires_at__gt=timezone.now()).exclude(kind=Kind.FIRST)
    context = {
        "form": form,
        "accounts": [(user, role_of(user)) for user in users],
        "links": links.select_related("user"),
    }
    return render(request, "organize/helpers.html", context, status=422 if form.errors else 200)


class NewAccountForm(SavingForm, UserCreationForm):
    def __init__(self, data: Any) -> None:
        super().__init__(data)
        help_text = _("One word. The history shows it beside your changes.")
        self.fields["username"].help_text = help_text


class NewPasswordForm(SavingForm, SetPasswordForm):
    pass


def _dead_link(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:  # As after Back.
        raise Gone(_("That link has been used, or has expired."), reverse("organize"))
    context = {
        "title": _("This link no longer works"),
        "message": _(
            "It has been used, or it has expired. Sign in, or ask an organizer for a new one."
        ),
    }
    return render(request, "error.html", context, status=404)


@open_page
def join(request: HttpRequest, token: str) -> HttpResponse:
    if not (invitation := accounts.invitation_for(token)):
        return _dead_link(request)
    data = posted(request)
    form = NewPasswordForm(invitation.user, data) if invitation.user else NewAccountForm(data)
    if form.is_valid():
        user = form.save(commit=False)  # Hashing is slow, so it is done before the lock is taken.
        with refusals_on(form), saving(request, form) as done:
            accounts.accept(token, user)
            welcome = done(_("Welcome, %(account)s.") % {"account": user}, "organize")
        if not form.errors:
            login(request, user, "django.contrib.auth.backends.ModelBackend")
            return welcome
    return render(request, "registration/join.html", {"form": form, "invitation": invitation})
