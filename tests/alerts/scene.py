"""An emergency that is going on now, since only a current one alerts."""

from datetime import timedelta

from django.utils import timezone

from quakeapp.alerts import following
from quakeapp.alerts.delivering import deliver_next
from quakeapp.alerts.models import Alert, Channel, Rule
from quakeapp.incidents import following as incidents
from tests.factories import ORIGIN, add_quake
from tests.incidents import scene


def ago(minutes):
    return timezone.now() - timedelta(minutes=minutes)


def make_rule(*channels, **conditions):
    rule = Rule.objects.create(**{"name": f"Rule {next(scene.numbers)}", "in_feed": True, **conditions})
    rule.channels.set(channels)
    return rule


def make_channel(kind, address, **fields):
    return Channel.objects.create(name=f"Channel {next(scene.numbers)}", kind=kind, address=address, **fields)


def catch_up():
    incidents.catch_up()
    following.catch_up()


def predict(quake, cdi=7.0, p_strong=0.9, mode="live"):
    scene.assess([quake], p_strong, cdi, mode)
    catch_up()


def strike(cdi=7.0, p_strong=0.9, mode="live", **fields):
    quake = add_quake(mode, **{"id": f"q{next(scene.numbers)}", "time": ago(30), "mag": 6.0, **fields})
    predict(quake, cdi, p_strong, mode)
    return quake


def delete(quake, mode="live"):
    add_quake(mode, id=quake.code, status="deleted")
    catch_up()


def report(*texts, tags=(), mode="live", **fields):
    """File a report for each text, and return the first."""
    posts = scene.store(texts, (ago(5) - ORIGIN) / timedelta(minutes=1), **fields)
    scene.score(posts, tags=tags, mode=mode)
    catch_up()
    return scene.report_of(posts[0])


def let_the_pause_pass():
    Alert.objects.update(created_at=ago(2))
    catch_up()


def topics():
    return list(Alert.objects.order_by("pk").values_list("topic", flat=True))


def deliver():
    for channel in Channel.objects.all():
        while deliver_next(channel.pk):
            pass
