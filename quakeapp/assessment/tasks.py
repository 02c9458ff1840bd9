"""Each task does one batch and queues itself again, so that urgent work gets its turn in between.

Imports are late because every process loads this module, and only some need the models in memory.
"""

from celery import shared_task

from quakeapp.runtime.waking import wake


@shared_task
def enrich_posts() -> None:
    from quakeapp.assessment.enrichment import enrich_next
    from quakeapp.assessment.queueing import follow_posts

    follow_posts()
    if enrich_next():
        wake(enrich_posts.name)


@shared_task
def assess_quakes() -> None:
    from quakeapp.assessment.assessing import assess_next
    from quakeapp.assessment.queueing import follow_quakes

    follow_quakes()
    if assess_next():
        wake(assess_quakes.name)


@shared_task
def revisit_posts() -> None:
    from quakeapp.assessment.scoring import revisit_next

    if revisit_next():
        wake(revisit_posts.name)


@shared_task
def detect_bursts() -> None:
    from quakeapp.assessment import detecting

    detecting.follow_changes()
