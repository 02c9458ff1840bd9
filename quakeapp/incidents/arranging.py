"""An operator's say over which quakes make an incident."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from modeling.errors import UserError
from quakeapp.changes.models import Mode
from quakeapp.incidents.following import LOCK
from quakeapp.incidents.grouping import absorb, lead, settle
from quakeapp.incidents.models import Event, Incident, Member
from quakeapp.incidents.sequences import magnitude, shape
from quakeapp.quakes.models import Quake
from quakeapp.runtime.database import lock_until_commit

# Rearranging is no news of damage, so the reports that it files must not alert anyone.
MODE = Mode.BACKFILL


@transaction.atomic
def open_incident(quake: Quake, author: str) -> Incident:
    """Follow a quake that the models took for harmless."""
    lock_until_commit(LOCK)
    if not Incident.objects.of(quake):
        opened = lead([quake], author)
        settle([Member.objects.get(pk=quake.pk).incident_id], MODE, timezone.now(), new=opened)
    return Incident.objects.get(members__quake=quake)


@transaction.atomic
def split(incident: Incident, quake_ids: Sequence[int], author: str) -> Incident:
    """Move those quakes to an incident of their own. Reports that nobody has acted on go to the one that fits."""
    lock_until_commit(LOCK)
    quakes = incident.quakes().select_related("member")
    leaving, staying = list(quakes.filter(pk__any=quake_ids)), list(quakes.exclude(pk__any=quake_ids))
    if not leaving or not staying:
        raise UserError(_("Tick the quakes that are to leave, and leave at least one unticked."))

    new = shape(Incident(arranged=True), leaders_of(leaving))
    new.save()
    Member.objects.filter(quake__in=leaving).update(incident=new)
    rest = shape(Incident(), leaders_of(staying))
    Incident.objects.filter(pk=incident.pk).update(arranged=True)
    incident.log.create(event=Event.SPLIT, detail=str(new), author=author)
    new.log.create(event=Event.SPLIT, detail=str(rest), author=author)
    both = [incident.pk, new.pk]
    settle(both, MODE, timezone.now(), new=both)
    return new


def leaders_of(quakes: Sequence[Quake]) -> list[Quake]:
    """Those that lead, the largest having been made to."""
    largest = max(quakes, key=magnitude)
    Member.objects.filter(quake=largest).update(leads=True)
    return [quake for quake in quakes if quake.member.leads or quake == largest]


@transaction.atomic
def join(incident: Incident, other: Incident, author: str) -> None:
    """Bring the other's quakes, reports and log into this incident."""
    lock_until_commit(LOCK)
    pair = Incident.objects.standing().filter(pk__in=[incident.pk, other.pk])
    if pair.update(arranged=True) < 2:
        raise UserError(_("One of these incidents has been joined to another already. Check the log."))
    now = timezone.now()
    absorb(incident, other, MODE, now, author)
    settle([incident.pk], MODE, now, new=[incident.pk])
