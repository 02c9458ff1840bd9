"""The scores before any corpus corrects them: the pre-trained networks' logits, and what the word lists add."""

import numpy as np

from modeling.damage.fast import Reading
from modeling.text.cues import reports_harm

# The networks are too sure of themselves on a new disaster.
NETWORK_WEIGHT = 0.6
# The networks have seen little Italian, and words for harm carry over better than anything that they have learnt.
HARM_WEIGHT = 2.0
SYMPATHY_WEIGHT = 1.0
# For kinds of post that must come out right, and that corpora hold too few of or label inconsistently.
KIND_WEIGHT = 3.0


def prior_logits(reading: Reading, networks: list[np.ndarray]) -> np.ndarray:
    harm = reports_harm(reading.cues)
    harmless = (reading.holds("denied") | reading.is_shout()) & ~harm
    sympathy = reading.holds("sympathy") & ~reading.holds("counted")
    by_class = [
        HARM_WEIGHT * (harm - 0.4),
        KIND_WEIGHT * harmless + SYMPATHY_WEIGHT * sympathy,
        KIND_WEIGHT * reading.is_figurative(),
    ]
    return NETWORK_WEIGHT * np.mean(networks, axis=0) + np.column_stack(by_class)
