"""Character n-grams of a whole batch of posts, hashed with array arithmetic and not one string at a time."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

BITS = 18
BUCKETS = 1 << BITS
ORDERS = range(2, 6)
# An odd number near 2^32 over the golden ratio spreads the characters over the high bits.
MULTIPLIER = np.uint32(2654435761)


def character_ngrams(texts: Sequence[str]) -> sparse.csr_array:
    """A row of unit length for each text, over the buckets of the n-grams that it holds."""
    padded = [f" {text} " for text in texts]
    characters = np.frombuffer("".join(padded).encode("utf-32-le"), dtype=np.uint32)
    rows = np.repeat(np.arange(len(texts)), [len(text) for text in padded])
    hashes = (characters + 1) * MULTIPLIER
    keys = []
    for order in ORDERS:
        hashes = ((hashes[:-1] ^ (hashes[:-1] >> 15)) + characters[order - 1 :]) * MULTIPLIER
        starts = rows[: len(hashes)]
        keys.append(((starts << BITS) | (hashes >> (32 - BITS)))[starts == rows[order - 1 :]])
    ordered = np.sort(np.concatenate(keys))
    distinct = ordered[np.diff(ordered, prepend=-1) != 0]
    counts = np.bincount(distinct >> BITS, minlength=len(texts))
    values = np.repeat(counts.astype(np.float32) ** -0.5, counts)
    return sparse.csr_array((values, distinct & (BUCKETS - 1), np.r_[0, counts.cumsum()]), (len(texts), BUCKETS))
