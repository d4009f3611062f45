"""What the big screen and embedded pages need, for a season or a bracket."""

import ipaddress
import os
from typing import Any, cast
from urllib.parse import urlsplit

import segno
from csp.decorators import csp_replace
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.views.decorators.clickjacking import xframe_options_exempt

from league.models import Venue
from league.web import network
from league.web.cache import View, is_published

# `serve` sets this for its workers when it listens on every network.
EVERY_NETWORK = "LEAGUENIGHT_ON_EVERY_NETWORK"


def embeddable(view: View) -> View:
    """The only pages that another site may frame. They hold no forms."""
    framed: Any = csp_replace({"frame-ancestors": ["*"]})(xframe_options_exempt(view))
    return cast(View, framed)


def slides(rows: list[Any], size: int) -> list[list[Any]]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def network_address() -> str | None:
    """This machine's likeliest address on a venue's network."""
    return next(iter(network.addresses()), None)


def offered_addresses() -> list[str]:
    """What a QR code may hold. It changes with the network, and without any write."""
    return network.addresses() if os.environ.get(EVERY_NETWORK) and not settings.PUBLIC_URL else []


def the_network(**route: Any) -> list[str]:
    """A page with a link for other devices depends on these, as it does on a cache version."""
    return offered_addresses()


def _is_local(domain: str) -> bool:
    try:
        address = ipaddress.ip_address(domain.strip("[]"))
    except ValueError:
        return domain == "localhost" or domain.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def reachable_url(request: HttpRequest, path: str) -> str | None:
    """An address that another device can open, if there is one."""
    if is_published(request):
        return None
    if settings.PUBLIC_URL:
        return f"{settings.PUBLIC_URL}{path}"
    domain, port = split_domain_port(request.get_host())
    offered = offered_addresses()
    if offered and (chosen := Venue.current().address) in offered:
        address = chosen
    elif not _is_local(domain):
        return request.build_absolute_uri(path)
    elif offered:
        address = offered[0]
    else:
        return None
    host = f"{address}:{port}" if port else address
    return f"http://{host}{path}"


def invitation_to(request: HttpRequest, path: str) -> dict[str, Any]:
    """The context for `parts/qr.html`."""
    url = reachable_url(request, path)
    if not url:
        return {"qr_url": request.build_absolute_uri(path)}
    code = segno.make(url, micro=False).svg_inline(omitsize=True, light="#fff", title=_("QR code"))
    others = [address for address in offered_addresses() if address != urlsplit(url).hostname]
    return {"qr_url": url, "qr": mark_safe(code), "other_addresses": others}
