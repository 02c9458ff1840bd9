from celery import shared_task


@shared_task
def follow_changes() -> None:
    pass
