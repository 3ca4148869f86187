"""Where a webhook may lead. Otherwise it would be a way into the operator's private network."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings
from django.core.exceptions import ValidationError
from urllib3.exceptions import LocationParseError
from urllib3.util import parse_url

_NAT64 = ip_network("64:ff9b::/96")


class PrivateAddress(OSError):
    pass


def resolve(host: str) -> list[str]:
    """The caller connects to these very addresses, so the name cannot change its answer later."""
    found = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(str(each[4][0]) for each in found))
    if not all(map(is_allowed, addresses)):
        raise PrivateAddress(
            f"{host} is a private address. The operator can allow it in TOXMARK_WEBHOOK_NETWORKS."
        )
    return addresses


def is_allowed(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        translated = IPv4Address(int(address) % 2**32) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    if any(address in network for network in settings.WEBHOOK_NETWORKS):
        return True
    return address.is_global and not (address.is_multicast or address.is_reserved)


def check_url(url: str) -> None:
    """Refuse early what needs no lookup to tell. Every delivery checks again."""
    try:
        host = (parse_url(url).host or "").strip("[]")
        if host != "localhost":
            ip_address(host)
        resolve(host)
    except (PrivateAddress, LocationParseError) as error:
        raise ValidationError(str(error)) from error
    except (ValueError, OSError):
        return
