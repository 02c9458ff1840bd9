"""The form in which the default classifier reads a post: plain lower-case prose, cut into the encoder's tokens."""

import html
import json
import lzma
import re
import unicodedata
from functools import lru_cache

from sentencepiece import SentencePieceProcessor
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from modeling.text import bert
from modeling.text.cleaning import HASHTAG, prose

# Bounds on the work that one row can cause. Nearly every post is far shorter.
MAX_CHARACTERS = 2000
MAX_TOKENS = 128
CAMEL_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|_")


def readable(text: str) -> str:
    """Lower-case prose with its hashtags spelt out: "#PrayForItaly" becomes "pray for italy"."""
    text = prose(unicodedata.normalize("NFKC", html.unescape(text[:MAX_CHARACTERS])))
    if "#" in text:
        text = HASHTAG.sub(lambda hashtag: CAMEL_JOINT.sub(" ", hashtag[1]), text)
    return " ".join(text.lower().split())


def published_vocabulary() -> bytes:
    """The encoder's tokens and their scores, compressed. A model carries them, so first scores need no download."""
    vocabulary = json.loads(bert.download("tokenizer.json").read_bytes())["model"]["vocab"]
    compact = [(token, round(score, 3)) for token, score in vocabulary]
    return lzma.compress(json.dumps(compact, ensure_ascii=False).encode())


class Subwords:
    def __init__(self, vocabulary: bytes) -> None:
        model = ModelProto()
        for token, score in json.loads(lzma.decompress(vocabulary)):
            model.pieces.add(piece=token, score=score)
        model.pieces[bert.UNKNOWN].type = ModelProto.SentencePiece.UNKNOWN
        cutter = SentencePieceProcessor(model_proto=model.SerializeToString())
        # No token spans two words, and most words have been seen before.
        self._word = lru_cache(maxsize=100_000)(cutter.encode)

    def tokens(self, text: str) -> list[int]:
        """The ids of a `readable` text, between the encoder's start and end marks."""
        ids = [token for word in text.split() for token in self._word(word)]
        return [bert.START, *ids[: MAX_TOKENS - 2], bert.END]
