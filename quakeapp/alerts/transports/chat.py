"""Chat services, through Apprise."""

from apprise import Apprise, NotifyBase, NotifyFormat

from quakeapp.alerts.message import Message
from quakeapp.alerts.models import Channel
from quakeapp.alerts.transports import Undelivered
from quakeapp.alerts.transports.guard import resolve

# Apprise knows many more, among them plain HTTP and this machine's own desktop.
HOSTED = {"slack", "discord", "tgram", "gchat"}
SELF_HOSTED = {"workflow", "workflows", "mmost", "mmosts", "matrix", "matrixs", "rocket", "rockets"}
# A post must not be able to ping a whole room, or to dress a link up as something else.
DEFUSED = str.maketrans({"@": "@\N{ZERO WIDTH SPACE}", "<": "‹", ">": "›", "]": "]\N{ZERO WIDTH SPACE}"})


def scheme_of(service: NotifyBase) -> str:
    return service.url().partition(":")[0]


def check(address: str) -> NotifyBase:
    service = Apprise.instantiate(address)
    if not service or scheme_of(service) not in HOSTED | SELF_HOSTED:
        services = "Slack, Discord, Telegram, Google Chat, Teams workflows, Mattermost, Matrix or Rocket.Chat"
        raise Undelivered(f"Give an Apprise URL for {services}.", is_final=True)
    return service


def send(channel: Channel, message: Message) -> str:
    service = check(channel.address)
    service.redirects = False
    if scheme_of(service) in SELF_HOSTED:
        resolve(service.host.strip("[]"), channel.allow_private)
    title, body = (text.translate(DEFUSED) for text in (message.subject, message.body))
    result = Apprise(service).notify(body, title, body_format=NotifyFormat.TEXT)
    if not result:
        raise Undelivered(" ".join(entry.message for entry in result.logs()) or "The service refused it.")
    return f"Accepted by {service.service_name}"
