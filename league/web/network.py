"""This machine's addresses on its networks."""

import socket

# Reserved for documentation, so that only the default route leads there.
ELSEWHERE = ("192.0.2.1", 9)


def default_route_address() -> str | None:
    """Connecting a UDP socket only looks the route up. No packet is sent."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as unused:
            unused.connect(ELSEWHERE)
            return str(unused.getsockname()[0])
    except OSError:  # A venue's network may lead nowhere else.
        return None


def addresses() -> list[str]:
    """Those that a phone might open, the likeliest first."""
    import ifaddr  # Only now, since loading it starts a process to find the C library.

    found = {ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips}
    usable = [ip for ip in found if isinstance(ip, str) and not ip.startswith(("127.", "169.254."))]
    routed = default_route_address()
    # Wi-Fi is mostly 192.168, and container bridges are mostly 172.
    return sorted(
        usable,
        key=lambda ip: (ip != routed, not ip.startswith("192.168."), ip.startswith("172."), ip),
    )
