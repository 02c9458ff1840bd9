"""Imports are late because every process loads this module, and only the alerts worker needs what it uses."""

from threading import Thread

from celery import shared_task
from django.db import connection

from quakeapp.alerts.models import Delivery


@shared_task
def follow_changes() -> None:
    from quakeapp.alerts.following import catch_up

    try:
        catch_up()
    finally:
        # A thread for each channel, and no waiting for it: a receiver that hangs must hold up no other.
        for channel in set(Delivery.objects.due().values_list("channel", flat=True)):
            Thread(target=drain, args=[channel], daemon=True).start()


def drain(channel_id: int) -> None:
    from quakeapp.alerts.delivering import deliver_next

    try:
        while deliver_next(channel_id):
            pass
    finally:
        connection.close()
