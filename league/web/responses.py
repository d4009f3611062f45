"""Answers that suit both htmx and a browser without JavaScript."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.cache import patch_vary_headers
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.utils.translation import get_language

from league.models.versions import digest

PROBE, FINGERPRINT = "IS_PROBE", "Fingerprint"


def is_download(path: str) -> bool:
    """Whether this is a costly file, which no page should wait for."""
    return path.endswith((".csv", ".xlsx", ".zip", "/bracket.svg", "/bracket.json"))


def is_htmx(request: HttpRequest) -> bool:
    return bool(request.htmx)  # type: ignore[attr-defined]


def is_probe(request: HttpRequest) -> bool:
    """Whether the server itself asks, to learn if a live page has changed. See `fingerprint`."""
    return PROBE in request.META


def fingerprint(shown: object) -> HttpResponse:
    """The answer to a probe. Open pages are told when it differs. Any other ends their stream."""
    return HttpResponse(status=204, headers={FINGERPRINT: digest(shown)})


def page_or_part(
    request: HttpRequest, template: str, part: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    name = f"{template}#{part}" if is_htmx(request) else template
    response = render(request, name, context, status=status)
    patch_vary_headers(response, ["HX-Request"])
    return response


def form_page(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    """A page whose `form` part htmx posts and swaps. A form with errors is a 422."""
    return page_or_part(request, template, "form", context, 422 if context["form"].errors else 200)


def paged(request: HttpRequest, items: Any, size: int = 50) -> Page:
    return Paginator(items, size).get_page(request.GET.get("page"))


def download(content: bytes | str, content_type: str, file_name: str) -> HttpResponse:
    disposition = content_disposition_header(True, file_name) or ""
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


def leagues_language(request: HttpRequest) -> str:
    """For words that are stored, and so have no one reader."""
    language: str = request.META.get("LEAGUES_LANGUAGE", get_language)()
    return language


def way_back(asked: str) -> str:
    """The page that a request names as `next`, if it is one of this site's."""
    is_ours = asked.startswith("/") and url_has_allowed_host_and_scheme(asked, None)
    return asked if is_ours and asked.isprintable() else reverse("organize")
