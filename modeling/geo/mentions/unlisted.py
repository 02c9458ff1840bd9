"""Names that read as places though no gazetteer has them: hamlets, initials, and spellings of people's own."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from modeling.geo.mentions.commonness import RARE, commonness
from modeling.geo.mentions.roles import AND, names_district
from modeling.geo.mentions.tokens import Case, Token

Span = tuple[int, int]

WITHIN = frozenset(["in", "near", "en"])
SETTLEMENTS = frozenset(["village", "town", "city", "area", "pueblo", "paese"])
SHORTEST = {Case.CAPITALISED: 5, Case.HASHTAG: 5, Case.INITIALS: 3}  # letters
# A word is a place wherever it stands once this many posts, and this share of its uses, have treated it as one.
FEWEST_POSTS, LEAST_SHARE = 3, 0.2


def unlisted(tokens: list[Token], known: Sequence[Span], habitual: Collection[str] = ()) -> Iterator[Span]:
    """Rare capitalised words after "in", beside a word such as "village", or listed with the `known` names."""
    taken = {at for first, stop in known for at in range(first, stop)}
    for at, token in enumerate(tokens):
        if at not in taken and (token.folded in habitual or (_is_rare_name(token) and _is_placed(tokens, at, taken))):
            taken.add(at)
            yield at, at + 1


def habitual_names(posts: Iterable[tuple[list[Token], Sequence[Span]]]) -> frozenset[str]:
    """The unlisted names that a batch keeps using, from each post's words and known names."""
    uses: Counter[str] = Counter()
    as_place: Counter[str] = Counter()
    for tokens, known in posts:
        uses.update({token.folded for token in tokens})
        as_place.update({tokens[at].folded for at, _ in unlisted(tokens, known)})
    return frozenset(word for word, count in as_place.items() if count >= max(FEWEST_POSTS, LEAST_SHARE * uses[word]))


def _is_rare_name(token: Token) -> bool:
    long_enough = token.case in SHORTEST and len(token.folded) >= SHORTEST[token.case]
    return long_enough and token.folded.isalpha() and commonness(token.folded) == RARE


def _is_placed(tokens: list[Token], at: int, taken: set[int]) -> bool:
    after = tokens[at + 1] if at + 1 < len(tokens) else None
    if names_district(tokens, at, at + 1) or (after and after.folded in SETTLEMENTS):
        return True
    if after and after.case is not Case.LOWER and after.gap in ("", " "):
        return False  # It begins a longer name.
    before = tokens[at - 1].folded if at else ""
    return (
        (before in WITHIN and tokens[at].gap in (" ", " #"))
        or (at - 1 in taken and tokens[at].gap in (", ", " & "))
        or (at - 2 in taken and before in AND)
        or bool(after and at + 1 in taken and after.gap in (", ", " & "))
    )
