"""Damage scores: a first one for every post at once, and the encoder's closer look where that is in doubt."""

import pandas as pd

from quakeapp.assessment.frames import save_frame
from quakeapp.assessment.trained import Trained
from quakeapp.posts.models import Score


def give_first_scores(posts: pd.DataFrame, classifier: Trained) -> None:
    """Score a frame of `text` and `lang`, indexed by post."""
    Score.objects.filter(pk__any=posts.index.tolist()).delete()
    scores = classifier.model.first_scores(posts["text"].tolist(), posts["lang"].tolist())
    save_frame(Score, scores.assign(post=posts.index, model=classifier.version.pk))


def revisit_next() -> bool:
    """Do one batch of the slower scoring. Returns whether there was any."""
    return False
