from urllib.parse import urlsplit
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage
from django.core.validators import validate_email

from quakeapp.alerts.message import Message
from quakeapp.alerts.models import Channel
from quakeapp.alerts.transports import Undelivered


def check(address: str) -> None:
    try:
        validate_email(address)
    except ValidationError:
        raise Undelivered("Give one email address. For many people, give a mailing list's.", is_final=True) from None


def message_id(uid: UUID) -> str:
    return f"<{uid}@{urlsplit(settings.SITE_URL).hostname}>"


def send(channel: Channel, message: Message) -> str:
    if not settings.EMAIL_HOST:
        raise Undelivered("There is no mail server: set QUAKEAPP_SMTP_URL.")
    alert = message.alert
    headers = {"Message-ID": message_id(alert.uid), "Auto-Submitted": "auto-generated"}
    if alert.thread != alert.uid:
        headers |= dict.fromkeys(["In-Reply-To", "References"], message_id(alert.thread))
    try:
        EmailMessage(message.subject, message.body, to=[channel.address], headers=headers).send()
    except OSError as error:
        raise Undelivered(f"{type(error).__name__}: {error}") from None
    return "Accepted by the mail server"
