"""Runs the tuned sentence encoder with ONNX Runtime: token ids in, one vector for each post out."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load

from modeling.cache import cached
from modeling.text import bert

EMBEDDINGS = "embeddings.word_embeddings.weight"


def encoder_key(adapters: bytes) -> str:
    """Names the encoder that these adapters make. Vectors are comparable only under one key."""
    return hashlib.sha256(bert.REVISION.encode() + adapters).hexdigest()[:16]


def token_embeddings() -> np.ndarray:
    """The published embedding of every token, mapped from disk so that all processes share one copy."""

    def build(folder: Path) -> None:
        with safe_open(bert.download(), "numpy") as weights:
            np.save(folder / "embeddings.npy", weights.get_tensor(EMBEDDINGS).astype(np.float16))

    return np.load(cached(f"encoder-embeddings-{bert.REVISION[:8]}", build) / "embeddings.npy", mmap_mode="r")


class Encoder:
    def __init__(self, adapters: bytes) -> None:
        import onnxruntime

        def build(folder: Path) -> None:
            from modeling.text.encoder_graph import build_graph

            (folder / "encoder.onnx").write_bytes(build_graph(load(adapters)).SerializeToString())

        self.embeddings = token_embeddings()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        graph = cached(f"encoder-{encoder_key(adapters)}", build) / "encoder.onnx"
        self.session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def encode(self, tokens: Sequence[list[int]], threads: int = 1) -> np.ndarray:
        """Half precision, as vectors are stored, so that a stored vector scores exactly as a fresh one."""
        with ThreadPoolExecutor(threads) as pool:
            return np.array(list(pool.map(self._encode_one, tokens)), dtype=np.float16).reshape(-1, bert.WIDTH)

    def _encode_one(self, ids: list[int]) -> np.ndarray:
        # One post at a time: in a batch, 8-bit arithmetic would make a post's score depend on its neighbours.
        return self.session.run(None, {"embedded": self.embeddings[ids].astype(np.float32)})[0]
