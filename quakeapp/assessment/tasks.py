"""Each task does one batch and queues itself again, so that urgent work gets its turn in between.

Imports are late because every process loads this module, and only some need the models in memory.
"""

from celery import shared_task

from quakeapp.assessment.models import PendingBatch, PendingQuake


@shared_task
def follow_changes() -> None:
    from quakeapp.assessment import queueing

    queueing.follow_changes()
    if PendingBatch.objects.filter(error="").exists():
        enrich_posts.apply_async(expires=10)
    if PendingQuake.objects.filter(error="").exists():
        assess_quakes.apply_async(expires=10)


@shared_task
def enrich_posts() -> None:
    from quakeapp.assessment.enrichment import enrich_next

    if enrich_next():
        enrich_posts.apply_async(expires=10)


@shared_task
def assess_quakes() -> None:
    from quakeapp.assessment.assessing import assess_next
    from quakeapp.assessment.queueing import follow_changes

    follow_changes()  # A quake that has just arrived goes ahead of a backfill.
    if assess_next():
        assess_quakes.apply_async(expires=10)


@shared_task
def revisit_posts() -> None:
    from quakeapp.assessment.scoring import revisit_next

    if revisit_next():
        revisit_posts.apply_async(expires=10)


@shared_task
def detect_bursts() -> None:
    from quakeapp.assessment import detecting

    detecting.follow_changes()
