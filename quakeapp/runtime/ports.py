import errno
import http.client
import socket
from contextlib import closing

from modeling.errors import UserError


def port(text: str) -> int:
    if not 0 < int(text) < 65536:
        raise ValueError(text)
    return int(text)


def free_address(host: str, port: int) -> str:
    """The host's numeric address, having checked that a server can listen there."""
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            return probe.getsockname()[0]
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(f"Port {port} is taken: choose another with --port.") from error
        raise UserError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error


def is_healthy(address: str, port: int) -> bool:
    with closing(http.client.HTTPConnection(address, port, timeout=5)) as connection:
        try:
            connection.request("GET", "/healthz", headers={"Host": "localhost"})
            return connection.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False
