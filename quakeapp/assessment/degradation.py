"""Whether posts keep their first scores because the encoder cannot be had. Light enough for any page to ask."""

from django.core.cache import cache

CAUSE, PAUSE = "damage:degraded", "damage:encoder-paused"
RETRY_SECONDS = 300


def degraded_because() -> str:
    """A sentence for the operators, or "" when both tiers are at work."""
    return cache.get(CAUSE, "")


def note_failure(cause: str) -> None:
    # It outlasts the pause, so that the notice stays up while the next attempt fails.
    cache.set(CAUSE, cause, 3 * RETRY_SECONDS)
    cache.set(PAUSE, True, RETRY_SECONDS)


def note_success() -> None:
    cache.delete(CAUSE)


def is_paused() -> bool:
    return cache.has_key(PAUSE)
