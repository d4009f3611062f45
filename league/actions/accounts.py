"""Accounts, made and reset by one-time links so that no mail server is needed."""

import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from league.actions.conflicts import Stale
from league.errors import Refused
from league.history import events, phrases
from league.models import Invitation, Role, Scorekeeper, log, role_of, writing
from league.models.accounts import digest_of
from league.models.history import last_to_change

Kind = Invitation.Kind
LIFETIME = timedelta(hours=24)


def _mention(user: User) -> phrases.Fact:
    return phrases.text(text=user.username)


def _organizers() -> QuerySet[User]:
    return User.objects.filter(is_superuser=True, is_active=True)


def has_organizer() -> bool:
    return _organizers().exists()


def invite(kind: Kind, user: User | None = None, *, by: str, token: str = "") -> str:
    """Gives the link's token, which is not stored. A caller's own must be as hard to guess."""
    token, now = token or secrets.token_urlsafe(24), timezone.now()
    with writing():
        Invitation.objects.filter(expires_at__lt=now).delete()
        if user:
            Invitation.objects.filter(user=user).delete()
        Invitation.objects.create(
            digest=digest_of(token), kind=kind, user=user, made_by=by, expires_at=now + LIFETIME
        )
        if kind != Kind.FIRST:
            log(by, events.LINK_MADE[kind](), after=_mention(user) if user else None)
    return token


def invitation_for(token: str) -> Invitation | None:
    live = Invitation.objects.filter(digest=digest_of(token), expires_at__gt=timezone.now())
    return (live.exclude(kind=Kind.FIRST) if has_organizer() else live).first()


def accept(token: str, user: User) -> None:
    """Saves the account, whose password is already set, and uses the link up."""
    with writing():
        if not (invitation := invitation_for(token)):
            raise Refused(_("This link has been used, or has expired."))
        if invitation.kind == Kind.RESET:
            user.save(update_fields=["password"])
        elif User.objects.filter(username__iexact=user.username).exists():
            raise Refused(_("Someone has just taken that username. Choose another."))
        else:
            user.is_staff = user.is_superuser = invitation.kind != Kind.SCOREKEEPER
            user.save()
        log(user.username, events.LINK_USED[invitation.kind](), user, after=_mention(user))
        invitation.delete()


def cancel(invitation: Invitation, *, by: str) -> None:
    with writing():
        account = _mention(invitation.user) if invitation.user else None
        log(by, events.LINK_CANCELLED[invitation.kind](), after=account)
        invitation.delete()


def require_role(user: User, shown: str) -> None:
    """An account's version is its role's name."""
    role = role_of(user)
    if shown != role.name:
        message = _("Someone else has changed the role of %(account)s. It is now: %(role)s.")
        raise Stale(
            message % {"account": user, "role": role.label}, role.name, last_to_change(user)
        )


def _step_down(user: User) -> None:
    """Their open links go, or they could come back through one."""
    if role_of(user).organizes and not _organizers().exclude(pk=user.pk).exists():
        message = _("%(account)s is the last organizer. Make someone else an organizer first.")
        raise Refused(message % {"account": user})
    Invitation.objects.filter(made_by=user.username).delete()


def set_role(user: User, role: Role, *, by: str) -> None:
    with writing():
        before = events.roles[role_of(user).name]()
        if not role.organizes:
            _step_down(user)
        user.is_staff = user.is_superuser = role.organizes
        user.save(update_fields=["is_staff", "is_superuser"])
        if role.keeps_score:
            Scorekeeper.objects.get_or_create(user=user)
        else:
            Scorekeeper.objects.filter(user=user).delete()
        what = events.ROLE_CHANGED(account=_mention(user))
        log(by, what, user, before=before, after=events.roles[role.name]())


def remove(user: User, *, by: str) -> None:
    with writing():
        if user.username == by:
            raise Refused(_("You cannot remove yourself. Ask another organizer."))
        _step_down(user)
        log(by, events.ACCOUNT_REMOVED(account=_mention(user)), user)
        user.delete()
