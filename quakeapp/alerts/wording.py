"""What each kind of alert says. None may read as an all-clear, and a headline never holds a post's words."""

from typing import NamedTuple

from django.template.defaultfilters import pluralize

from quakeapp.alerts.models import Topic
from quakeapp.assessment.models import Assessment
from quakeapp.assessment.scale import numeral, shaking
from quakeapp.quakes.models import Quake

# A headline and a description for each topic that tells of reports.
OF_REPORTS = {
    Topic.TRAPPED: (
        "{count} new report{s} of people trapped or calling for help",
        "This comes from public posts. Unless it is marked as confirmed, nobody has verified it.",
    ),
    Topic.CONFIRMED: (
        "Damage confirmed in {count} new report{s}",
        "Operators have confirmed {total} report{total_s} of damage in this rule's area.",
    ),
    Topic.UNCONFIRMED: (
        "Unconfirmed damage in {total} report{total_s}",
        "These are public posts, picked out automatically. They are not verified.",
    ),
    Topic.CORRECTION: (
        "Correction: {count} report{s} dismissed",
        "An operator has dismissed what is listed below, which an earlier alert counted. All other reports stand.",
    ),
}


class Wording(NamedTuple):
    headline: str
    description: str


TEST = Wording("Alerts reach this channel", "An admin sent this to check the channel. There is no earthquake.")


def origin(quake: Quake) -> str:
    depth = "" if quake.depth is None else f", {quake.depth:.0f} km deep"
    return f"{quake}, at {quake.time:%Y-%m-%d %H:%M} UTC{depth}."


def of_shaking(assessment: Assessment, lead: str) -> Wording:
    cdi, quake = assessment.cdi, assessment.quake
    return Wording(
        f"{lead}{shaking(cdi)} shaking ({numeral(cdi)}) predicted: {quake}",
        f"{origin(quake)}\n"
        f"Predicted highest intensity: {numeral(cdi)} "
        f"(80% interval {numeral(assessment.cdi_low)} to {numeral(assessment.cdi_high)}). "
        f"Chance of VI or more: {assessment.p_strong:.0%}.\n{assessment.explanation}",
    )


def of_reports(topic: Topic, quake: Quake, count: int, total: int) -> Wording:
    numbers = {"count": count, "s": pluralize(count), "total": total, "total_s": pluralize(total)}
    headline, description = (part.format(**numbers) for part in OF_REPORTS[topic])
    return Wording(f"{headline}: {quake}", f"{origin(quake)}\n{description}")


def of_deletion(quake: Quake) -> Wording:
    return Wording(
        f"Withdrawn by the catalogue: {quake}",
        f"{origin(quake)}\nThe catalogue no longer lists this event as an earthquake, so our alerts about it are "
        "cancelled. Reports of damage or of trapped people stand as long as another quake of its sequence does. "
        "That says nothing about other quakes, or about conditions on the ground.",
    )
