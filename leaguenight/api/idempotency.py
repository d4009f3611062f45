"""One write by a key: saved once, and given its first answer after that."""

import json
import re
from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from ninja.errors import AuthenticationError
from ninja.responses import NinjaJSONEncoder

from league.models import Receipt, writing
from league.models.accounts import digest_of
from league.models.writes import apply_points
from leaguenight.api.errors import Problem, refusals_as
from leaguenight.keys.models import ApiKey

HEADER = "Idempotency-Key"
KEY_PATTERN = "[ -~]{1,255}"


def described_header(is_required: bool) -> dict[str, Any]:
    return {
        "in": "header",
        "name": HEADER,
        "required": is_required,
        "schema": {"type": "string", "pattern": f"^{KEY_PATTERN}$"},
        "description": "New for each write, and the same for its retries. A UUID will do.",
    }


class ApiWrite:
    """A request whose key and body have been checked."""

    def __init__(self, request: HttpRequest, needs_retry_key: bool) -> None:
        self.key: ApiKey = request.auth  # type: ignore[attr-defined]
        retry_key = request.headers.get(HEADER)
        if retry_key is None and needs_retry_key:
            message = f"Send an {HEADER} header, so that a retry cannot save this twice."
            raise Problem(400, "idempotency_key_missing", message)
        if retry_key is not None and not re.fullmatch(KEY_PATTERN, retry_key):
            message = f"An {HEADER} has 1 to 255 characters of plain ASCII."
            raise Problem(400, "idempotency_key_invalid", message)
        self.retry_key = digest_of(retry_key) if retry_key else ""
        # The order of its fields and its spaces are no difference.
        self.request = digest_of(
            json.dumps([request.path, json.loads(request.body)], sort_keys=True)
        )

    @property
    def token(self) -> UUID:
        """For a new table, which then knows its retry even after a restore."""
        return UUID(digest_of(self.key.digest + self.retry_key + self.request)[:32])

    @property
    def _receipt(self) -> dict[str, Any]:
        """What finds this write's receipt."""
        return {"token": UUID(digest_of(self.key.digest + self.retry_key)[:32]), "form": "api"}

    def _first_answer(self) -> str | None:
        if not self.retry_key or not (kept := Receipt.objects.filter(**self._receipt).first()):
            return None
        if kept.entered != self.request:
            message = f"This {HEADER} was used for another request. This one was not saved."
            raise Problem(422, "idempotency_key_reused", message)
        if not kept.answer:
            message = "This was saved before. Its answer was erased when a player was anonymized."
            raise Problem(409, "already_saved", message)
        return kept.answer

    def answer(self, status: int, write: Callable[[], dict[str, Any]]) -> HttpResponse:
        if first := self._first_answer():  # A retry need not wait for the lock.
            return _response(status, first, is_repeat=True)
        with refusals_as(409, "restored"), writing(), refusals_as(422, "refused"):
            # While this waited, its key may have been revoked, or its twin saved.
            if not ApiKey.objects.filter(digest=self.key.digest).update(wrote_at=timezone.now()):
                raise AuthenticationError
            if first := self._first_answer():
                return _response(status, first, is_repeat=True)
            body = json.dumps(write(), cls=NinjaJSONEncoder)
            apply_points()  # So that a refusal by the ledger gets its own code.
            if self.retry_key:
                Receipt.objects.create(**self._receipt, entered=self.request, answer=body)
        return _response(status, body)


def _response(status: int, body: str, is_repeat: bool = False) -> HttpResponse:
    headers = {"Cache-Control": "no-store"}
    if is_repeat:
        headers["Idempotent-Replayed"] = "true"
    return HttpResponse(body, content_type="application/json", status=status, headers=headers)
