from celery import shared_task


@shared_task
def follow_changes() -> None:
    # Late, because every process loads this module and only a worker needs the gazetteer.
    from quakeapp.incidents.following import catch_up

    catch_up()
