from celery import shared_task
from django.db.models import QuerySet

from annotation.models import Campaign
from quakeapp.campaigns.posts import erase_deleted
from quakeapp.changes.following import follow
from quakeapp.changes.models import Kind
from quakeapp.registry.models import ModelVersion, Task
from quakeapp.runtime.waking import wake


@shared_task
def follow_changes() -> None:
    follow("campaigns", [Kind.ERASED], lambda change: erase_deleted(change.ids))
    if _unranked().exists():
        wake(rank_items.name)


@shared_task
def rank_items() -> None:
    """Does one batch and queues itself again, so that other slow work gets its turn."""
    from quakeapp.assessment.trained import active
    from quakeapp.campaigns.ranking import rank_batch

    if campaign := _unranked().last():
        rank_batch(campaign, active(Task.DAMAGE))
        wake(rank_items.name)


def _unranked() -> QuerySet[Campaign]:
    version = ModelVersion.objects.active(Task.DAMAGE)
    return (
        Campaign.objects.filter(is_archived=False).exclude(ranked_by=version.pk) if version else Campaign.objects.none()
    )
