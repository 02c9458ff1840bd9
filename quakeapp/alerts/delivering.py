"""Sends what is due. A delivery is marked only once it is done, so a worker that dies loses nothing."""

import logging
import random
import uuid
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from quakeapp.alerts import wording
from quakeapp.alerts.message import Message, one_line
from quakeapp.alerts.models import Alert, Channel, Delivery, Topic
from quakeapp.alerts.transports import Undelivered, transport

logger = logging.getLogger(__name__)

# Seconds before each retry: close together while the news is fresh, and about a day in all.
BACKOFF = [5, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 14_400, 28_800, 28_800]
LONGEST_OUTCOME = 300


@transaction.atomic
def deliver_next(channel_id: int) -> bool:
    """Attempt the channel's oldest due delivery. The channel's lock keeps other senders off, and dies with this one."""
    channel = Channel.objects.select_for_update(no_key=True, skip_locked=True).filter(pk=channel_id).first()
    if not channel or not (delivery := channel.deliveries.due().order_by("pk").first()):
        return False
    attempt(delivery)
    return True


@transaction.atomic
def send_test(channel: Channel) -> Delivery:
    uid = uuid.uuid4()
    alert = Alert.objects.create(
        uid=uid, thread=uid, topic=Topic.TEST, link=f"{settings.SITE_URL}/", **wording.TEST._asdict()
    )
    delivery = alert.deliveries.create(channel=channel)
    attempt(delivery)
    return delivery


def attempt(delivery: Delivery) -> None:
    delivery.attempts += 1
    delivery.last_attempt_at, delivery.next_attempt_at = timezone.now(), None
    try:
        outcome, delivery.state = send(delivery), Delivery.State.DELIVERED
    except Undelivered as failure:
        outcome = str(failure)
        if failure.is_final or delivery.alert.topic == Topic.TEST or delivery.attempts > len(BACKOFF):
            delivery.state = Delivery.State.FAILED
            logger.warning("%s failed. %s", delivery, failure)
        else:
            pause = max(BACKOFF[delivery.attempts - 1] * random.uniform(1, 1.2), min(failure.retry_after, BACKOFF[-1]))
            delivery.next_attempt_at = timezone.now() + timedelta(seconds=pause)
    delivery.outcome = one_line(outcome, LONGEST_OUTCOME)
    delivery.save()


def send(delivery: Delivery) -> str:
    channel = delivery.channel
    if not channel.is_enabled and delivery.alert.topic != Topic.TEST:
        raise Undelivered("The channel is disabled.", is_final=True)
    try:
        return transport(channel.kind).send(channel, Message(delivery.alert, channel.quotes_posts))
    except Undelivered:
        raise
    except Exception as error:
        # Left to rise, it would be tried again at once for ever, ahead of all the channel's other alerts.
        logger.exception("%s met an error.", delivery)
        raise Undelivered(f"{type(error).__name__}: see the worker's log.") from error
