"""The published multilingual MiniLM: where it comes from, and its shape."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from modeling.text.resources import UnavailableError, provided, verified

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
CHECKSUMS = {
    "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
}

LAYERS, HEADS, WIDTH, EPSILON = 12, 12, 384, 1e-12
START, PADDING, END, UNKNOWN = range(4)
DENSE_PARTS = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)


def download(filename: str = "model.safetensors") -> Path:
    """One of the encoder's files, from the admin's folder or else from the Hugging Face Hub."""
    import huggingface_hub

    if folder := provided(REPOSITORY.split("/")[1]):
        return verified(folder / filename, CHECKSUMS[filename])
    try:
        path = Path(huggingface_hub.hf_hub_download(REPOSITORY, filename, revision=REVISION))
    except Exception as error:  # The client lets through the errors of whichever HTTP library it was built on.
        raise UnavailableError(f"The sentence encoder {REPOSITORY}") from error
    return verified(path, CHECKSUMS[filename])


def pad(tokens: Sequence[list[int]]) -> np.ndarray:
    ids = np.full((len(tokens), max(map(len, tokens))), PADDING, dtype=np.int64)
    for row, post in zip(ids, tokens, strict=True):
        row[: len(post)] = post
    return ids
