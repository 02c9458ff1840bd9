"""The plain views of a post's text that every model shares."""

import hashlib
import re
import unicodedata

# Opening with one set of letters lets the engine skip ahead, which a choice of words does not.
LINK = re.compile(r"[hpwHPW](?i:(?<=h)ttps?:// ?|(?<=\bp)ic\.twitter\.com/|(?<=\bw)ww\.)\S+")
MENTION = re.compile(r"@\w+(?:[.@]\w+)*")
HASHTAG = re.compile(r"#(?<![\w&]#)(\w+)")
REPOST = re.compile(r"^\s*(?:RT\b:?\s*(?:@\S+\s*)?)+")
WORD = re.compile(r"[^\W_]+")
ACCENT = re.compile("[\u0300-\u036f]")


def fold(text: str) -> str:
    """Drop case and accents, so that "Perú" and "PERU" compare equal."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", ACCENT.sub("", unicodedata.normalize("NFKD", text))).casefold()


def prose(text: str) -> str:
    """What the author says: the text without repost marks, links and mentions."""
    return MENTION.sub(" ", LINK.sub(" ", REPOST.sub("", text)))


def words(text: str) -> list[str]:
    """The folded words of a post's prose, hashtags among them."""
    return WORD.findall(fold(prose(text)))


def hashtags(text: str) -> list[str]:
    return HASHTAG.findall(fold(LINK.sub(" ", text))) if "#" in text else []


def fingerprint(text: str) -> int:
    """A signed 64-bit key that copies of a post share, whatever their links, mentions, case and punctuation."""
    return fingerprint_of(words(text), text)


def fingerprint_of(said: list[str], text: str) -> int:
    """For a caller that already has the text's `words`."""
    digest = hashlib.blake2b((" ".join(said) or text).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)
