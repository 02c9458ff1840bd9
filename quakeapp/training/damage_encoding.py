"""The encoder as commands use it: on every core, with progress shown."""

import os
from collections.abc import Sequence

import numpy as np
from tqdm import tqdm

from modeling.damage.default import Encode
from modeling.damage.pretrained import Pretrained
from quakeapp.assessment.vectors import stored_vectors

THREADS = min(os.cpu_count() or 1, 8)
CHUNK = 500


def storing_encoder(pretrained: Pretrained) -> Encode:
    """Stores vectors as it goes, so that an interrupted or repeated run does not make them again."""

    def encode(texts: Sequence[str]) -> np.ndarray:
        starts = tqdm(range(0, len(texts), CHUNK), "Encoding", unit_scale=CHUNK, delay=3, disable=None)
        return np.vstack([stored_vectors(texts[start : start + CHUNK], pretrained, THREADS) for start in starts])

    return encode
