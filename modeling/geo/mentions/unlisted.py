"""Names that read as places though no gazetteer has them: hamlets, and spellings of people's own."""

from collections.abc import Iterator

from modeling.geo.mentions.commonness import RARE, commonness
from modeling.geo.mentions.roles import AND, names_district
from modeling.geo.mentions.tokens import Case, Token

WITHIN = frozenset(["in", "near", "en"])
SETTLEMENTS = frozenset(["village", "town", "city", "area", "pueblo", "paese"])
SHORTEST = 5  # letters


def unlisted(tokens: list[Token], known: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Rare capitalised words after "in", beside a word such as "village", or listed with the `known` names."""
    taken = {at for first, stop in known for at in range(first, stop)}
    for at, token in enumerate(tokens):
        if at and at not in taken and _is_rare_name(token):
            before, after = tokens[at - 1], tokens[at + 1] if at + 1 < len(tokens) else None
            titled = names_district(tokens, at, at + 1) or (after and after.folded in SETTLEMENTS)
            if not titled and after and after.case is not Case.LOWER and after.gap in ("", " "):
                continue  # It begins a longer name.
            listed = (at - 1 in taken and token.gap in (", ", " & ")) or (at - 2 in taken and before.folded in AND)
            listed |= bool(after and at + 1 in taken and after.gap in (", ", " & "))
            if titled or listed or (before.folded in WITHIN and token.gap in (" ", " #")):
                taken.add(at)
                yield at, at + 1


def _is_rare_name(token: Token) -> bool:
    written_as_name = token.case in (Case.CAPITALISED, Case.HASHTAG) and token.folded.isalpha()
    return written_as_name and len(token.folded) >= SHORTEST and commonness(token.folded) == RARE
