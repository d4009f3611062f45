"""Accounts, made and reset by one-time links so that no mail server is needed."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from league.errors import Refused
from league.models import Invitation, record, writing

Kind = Invitation.Kind
LIFETIME = timedelta(hours=24)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def has_organizer() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()


def invite(kind: Kind, user: User | None = None, *, by: str) -> str:
    """Gives the link's token, which is shown once and not stored."""
    token, now = secrets.token_urlsafe(24), timezone.now()
    with writing():
        Invitation.objects.filter(expires_at__lt=now).delete()
        if user:
            Invitation.objects.filter(user=user).delete()
        Invitation.objects.create(
            digest=_digest(token), kind=kind, user=user, made_by=by, expires_at=now + LIFETIME
        )
        if kind != Kind.FIRST:
            record(by, f"Made a link for {kind.label}" + (f" for {user}" if user else ""))
    return token


def invitation_for(token: str) -> Invitation | None:
    live = Invitation.objects.filter(digest=_digest(token), expires_at__gt=timezone.now())
    return (live.exclude(kind=Kind.FIRST) if has_organizer() else live).first()


def accept(token: str, user: User) -> None:
    """Saves the account, whose password is already set, and uses the link up."""
    with writing():
        if not (invitation := invitation_for(token)):
            raise Refused("This link has been used, or has expired.")
        if invitation.kind == Kind.RESET:
            record(user.username, "Set a new password")
        else:
            user.is_staff = user.is_superuser = invitation.kind != Kind.SCOREKEEPER
            record(user.username, f"Joined as {invitation.get_kind_display()}")
        user.save()
        invitation.delete()


def cancel(invitation: Invitation, *, by: str) -> None:
    with writing():
        record(by, f"Cancelled a link for {invitation.get_kind_display()}")
        invitation.delete()


def remove(user: User, *, by: str) -> None:
    with writing():
        if user.username == by:
            raise Refused("You cannot remove yourself. Ask another organizer.")
        record(by, f"Removed the account of {user}")
        Invitation.objects.filter(made_by=user.username).delete()
        user.delete()
