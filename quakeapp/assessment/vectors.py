"""The encoder's vectors, stored so that copies of a post, a new model and retraining need not make them again."""

import hashlib
from collections.abc import Sequence

import numpy as np

from modeling.damage.pretrained import Pretrained
from modeling.text.cleaning import fingerprint
from modeling.text.subwords import readable
from quakeapp.posts.models import TextVector


def stored_vectors(texts: Sequence[str], pretrained: Pretrained, threads: int = 1) -> np.ndarray:
    """A vector for each text, made and stored if it is not there yet."""
    keys = [(fingerprint(text), _variant(text, pretrained)) for text in texts]
    stored = TextVector.objects.filter(fingerprint__any=[key for key, _ in keys])
    vectors = {(key, variant): data for key, variant, data in stored.values_list("fingerprint", "encoder", "vector")}
    if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in vectors}:
        made = dict(zip(missing, map(bytes, pretrained.encode(list(missing.values()), threads)), strict=True))
        rows = [
            TextVector(fingerprint=key, encoder=variant, vector=made[key, variant]) for key, variant in sorted(made)
        ]
        TextVector.objects.bulk_create(rows, ignore_conflicts=True)
        vectors |= made
    return np.stack([np.frombuffer(vectors[key], np.float16) for key in keys])


def _variant(text: str, pretrained: Pretrained) -> str:
    # A fingerprint ignores punctuation and the encoder does not. No score may depend on which copy came first.
    return f"{pretrained.encoder_key}:{hashlib.blake2b(readable(text).encode(), digest_size=4).hexdigest()}"
