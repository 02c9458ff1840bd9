"""A module for each kind of channel, with `check(address)` and `send(channel, message)`. Both raise Undelivered."""

from importlib import import_module
from types import ModuleType


class Undelivered(Exception):
    """Its message is the outcome that admins see."""

    def __init__(self, why: str, *, is_final: bool = False, retry_after: float = 0) -> None:
        super().__init__(why)
        self.is_final = is_final
        self.retry_after = retry_after


def transport(kind: str) -> ModuleType:
    """Imported late: the site has no need of their libraries until something is sent."""
    return import_module(f"{__name__}.{kind}")
