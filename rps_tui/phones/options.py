"""What the instructor may choose about the phones' server, and the checks of those choices."""

import re
from dataclasses import dataclass
from ipaddress import IPv6Address
from urllib.parse import SplitResult, quote, urlsplit

from rps_tui import limits, wording
from rps_tui.errors import UserError

ROUNDS = limits.Limit(2_000, "rounds a game on a phone")
URL_LENGTH = limits.Limit(200, "characters a public address")

_EXAMPLE_URL = "https://stats.example.edu/rps/"
_HOST_NAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*\.?")


@dataclass(frozen=True)
class PhoneOptions:
    """The values of --host, --port, --rounds and --url. None stands for a flag that is absent."""

    host: str | None = None
    port: int | None = None
    rounds: int | None = None
    url: str | None = None  # As `public_url` returns it.


def check_planned(rounds: int) -> int:
    """Return a planned length if a phone can log so many rounds, or raise a UserError."""
    if rounds < 1:
        raise UserError("a game needs 1 round or more", "rounds")
    ROUNDS.check(rounds, "rounds")
    return rounds


def public_url(text: str) -> str:
    """Return an HTTPS address as a browser would write it, ending in "/", or raise a UserError.

    For example, "https://Stats.Example.edu:443/rps" gives "https://stats.example.edu/rps/".
    """
    text = text.strip()
    URL_LENGTH.check(len(text))
    if not text.lower().startswith("https://"):
        raise UserError(
            f"{wording.shown(text)} does not begin with https://. Phones need an encrypted "
            f"address, such as {_EXAMPLE_URL}"
        )
    if stray := re.search(r"[\s?#@\\]", text):
        raise UserError(
            f"the address cannot contain {stray[0]!r}. Give only a host name and a path, "
            f"such as {_EXAMPLE_URL}"
        )
    try:
        parts = urlsplit(text)
        host, port = _host_as_in_a_browser(parts.hostname or ""), _port_suffix(parts)
        path = quote(parts.path.rstrip("/"), safe="/%:+,=")
    except ValueError:
        raise UserError(
            f"{wording.shown(text)} has no valid host name and port. "
            f"Give an address such as {_EXAMPLE_URL}"
        ) from None
    return f"https://{host}{port}{path}/"


def origin(url: str) -> str:
    """Return the part of an address that a browser sends as `Origin`: all but the path."""
    return f"https://{urlsplit(url).netloc}"


def _host_as_in_a_browser(host: str) -> str:
    if ":" in host:
        return f"[{IPv6Address(host)}]"
    if not _HOST_NAME.fullmatch(name := host.encode("idna").decode()):
        raise ValueError(host)
    return name


def _port_suffix(parts: SplitResult) -> str:
    if parts.port == 0 or parts.netloc.endswith(":"):  # As when "https://" is typed twice.
        raise ValueError(parts.netloc)
    return "" if parts.port in (None, 443) else f":{parts.port}"
