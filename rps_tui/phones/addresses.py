"""The laptop's own network addresses, likeliest first. Nothing is sent anywhere to find them."""

import re
from ipaddress import IPv4Address, IPv4Network
from typing import NamedTuple

import ifaddr

ALL = "0.0.0.0"
LOOPBACK = "127.0.0.1"

_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|vmnet|vboxnet|lxc|lxd|cni|podman|u?tun|tap|wg|ppp|zt|ipsec|gpd|cscotun)"
    r"|vpn|virtual|vmware|hyper-v|tailscale|wireguard|wintun|anyconnect|pangp|bluetooth",
    re.IGNORECASE,
)
_WIRELESS = re.compile(r"^wl|^en0$|wi-?fi|wireless|wlan|802\.11", re.IGNORECASE)
_WINDOWS_HOTSPOT = IPv4Network("192.168.137.0/24")  # Its adapter has "Virtual" in its name.
# On Wi-Fi that is mostly IPv6, a Mac gives itself one of these, which no other device can reach.
_INSIDE_THE_LAPTOP = IPv4Network("192.0.0.0/29")


class Address(NamedTuple):
    ip: str
    adapter: str


def own_addresses() -> list[Address]:
    """List the IPv4 addresses at which another device might reach this one."""
    found = [
        Address(each.ip, adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str) and _is_usable(IPv4Address(each.ip))
    ]
    return sorted(found, key=_unlikeliness)


def _is_usable(ip: IPv4Address) -> bool:
    # An adapter with no network gives itself a link-local address.
    return not (ip.is_loopback or ip.is_link_local or ip.is_unspecified or ip in _INSIDE_THE_LAPTOP)


def _unlikeliness(address: Address) -> tuple[bool, ...]:
    ip = IPv4Address(address.ip)
    virtual = bool(_VIRTUAL.search(address.adapter)) and ip not in _WINDOWS_HOTSPOT
    return virtual, not _WIRELESS.search(address.adapter), not ip.is_private
