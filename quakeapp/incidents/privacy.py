"""What must not travel on with a post when it leaves the emergency room."""

import re

MASK = "[…]"
SHORTEST_NUMBER = 7
# Figures that would pass for a phone number: a date, a position, a large count, a span of years.
FIGURE = r"""
    \d{4}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\d\d?[-/.](?:19|20)?\d\d | \d{1,3}\.\d{3,6}(?=,\s?-?\d{1,3}\.\d{3})
    | \d{1,2}(?:[.,]\d{3}){1,2} | (?:19|20)\d\d[-/](?:19|20)\d\d
"""
DIGITS = re.compile(
    rf"""
    (?P<link>https?://(?!(?:wa|t)\.me/|api\.whatsapp\.com/)\S+)
    | (?P<figure>(?:{FIGURE})(?:,\s?-?\d{{1,3}}\.\d{{3,6}})?)(?![-/.]?\d|\s\d{{3}})
    | \+?\(?\d(?:[\s().\-‐-―/]{{0,3}}\d)*
    """,
    re.VERBOSE,
)


def mask_phone_numbers(text: str) -> str:
    """Hide each run of seven digits or more, however it is spaced. Links, dates, counts and positions stay."""

    def mask(match: re.Match[str]) -> str:
        is_phone = not match.lastgroup and sum(map(str.isdigit, match[0])) >= SHORTEST_NUMBER
        return MASK if is_phone else match[0]

    return DIGITS.sub(mask, text)
