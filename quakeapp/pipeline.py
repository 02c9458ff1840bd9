"""The whole pipeline in the calling process, for commands that must not depend on running workers."""

from datetime import datetime

from quakeapp.assessment import catching_up, detecting
from quakeapp.incidents import following
from quakeapp.places.loading import load_gazetteer


def catch_up(since: datetime | None = None, until: datetime | None = None, *, quietly: bool = False) -> dict[str, int]:
    load_gazetteer()
    done = catching_up.catch_up(since, until, quietly=quietly)
    detecting.follow_changes()
    following.catch_up()
    return done
