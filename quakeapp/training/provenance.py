from importlib.metadata import version
from platform import python_version

from modeling.cards import Card

LIBRARIES = ["quakeapp", "numpy", "pandas", "scipy", "scikit-learn", "statsmodels", "spacy", "gensim", "onnxruntime"]
# Every learner draws from this seed, or counts up from it.
SEED = 0


def provenance(snapshot: str) -> Card:
    """What a card needs for the model to be made again. Who and when are left out, so that its files repeat too."""
    libraries = {"python": python_version()} | {name: version(name) for name in LIBRARIES}
    return {"snapshot": snapshot, "seed": SEED, "libraries": libraries}
