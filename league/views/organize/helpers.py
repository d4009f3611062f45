"""Inviting helpers, and the pages that their links lead to."""

from django.contrib.auth import login
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from league.actions import helpers
from league.actions.helpers import Kind
from league.models import Invitation
from league.saving import refusals_on
from league.views.access import organizer_page, who
from league.views.organize.forms import posted
from league.views.responses import done
from league.views.sharing import invitation_to


@organizer_page
def helper_list(request: HttpRequest) -> HttpResponse:
    asked = {name: value[:18] for name, value in request.POST.items() if str(value).isdecimal()}
    if "remove" in asked:
        helpers.remove(get_object_or_404(User, pk=asked["remove"]), by=who(request))
        return done(request, "The account is removed.", "helpers")
    if "cancel" in asked:
        helpers.cancel(get_object_or_404(Invitation, pk=asked["cancel"]), by=who(request))
        return done(request, "The link no longer works.", "helpers")

    user = get_object_or_404(User, pk=asked["reset"]) if "reset" in asked else None
    roles = {kind.value: kind for kind in (Kind.ORGANIZER, Kind.SCOREKEEPER)}
    if kind := Kind.RESET if user else roles.get(request.POST.get("invite", "")):
        path = reverse("join", args=[helpers.invite(kind, user, by=who(request))])
        context = {"kind": kind.label, "helper": user, **invitation_to(request, path)}
        return render(request, "organize/link.html", context)

    links = Invitation.objects.filter(expires_at__gt=timezone.now()).exclude(kind=Kind.FIRST)
    context = {"helpers": User.objects.order_by("username"), "links": links.select_related("user")}
    return render(request, "organize/helpers.html", context)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, token: str) -> HttpResponse:
    if not (invitation := helpers.invitation_for(token)):
        message = "It has been used, or it has expired. Sign in, or ask an organizer for a new one."
        return render(
            request,
            "error.html",
            {"title": "This link no longer works", "message": message},
            status=404,
        )
    data = posted(request)
    form: SetPasswordForm | UserCreationForm = (
        SetPasswordForm(invitation.user, data) if invitation.user else UserCreationForm(data)
    )
    if not invitation.user:
        form.fields["username"].help_text = "One word. The history shows it beside your changes."
    if form.is_valid():
        with refusals_on(form):
            user = form.save(commit=False)
            helpers.accept(token, user)
            login(request, user, "django.contrib.auth.backends.ModelBackend")
            return done(request, f"Welcome, {user}.", "organize")
    return render(request, "registration/join.html", {"form": form, "invitation": invitation})
