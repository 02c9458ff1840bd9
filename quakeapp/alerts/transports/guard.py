"""Keeps an address that someone typed from leading into the site's own network."""

from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from socket import SOCK_STREAM, getaddrinfo

from quakeapp.alerts.transports import Undelivered

NAT64 = IPv6Network("64:ff9b::/96")


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        # These forms carry an IPv4 address, which is where the packets end up.
        translated = IPv4Address(address.packed[-4:]) if address in NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(inner)
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)


def resolve(host: str, allow_private: bool) -> list[str]:
    try:
        addresses = list(dict.fromkeys(str(found[4][0]) for found in getaddrinfo(host, None, type=SOCK_STREAM)))
    except (OSError, UnicodeError) as error:
        raise Undelivered(f"The host's name does not resolve: {error}.") from None
    if not allow_private and not all(is_public(ip_address(address)) for address in addresses):
        raise Undelivered("The host has a private address. If that is meant, allow it on the channel.", is_final=True)
    return addresses
