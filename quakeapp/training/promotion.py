"""Puts a version into service if the evidence allows it, and takes it out again."""

from django.db import transaction
from django.utils import timezone

from modeling.errors import UserError
from quakeapp.accounts.models import audit
from quakeapp.registry.models import ACTIVATION, ModelVersion
from quakeapp.runtime.database import lock_until_commit
from quakeapp.training.models import Comparison, Promotion

UNCOMPARED = "It has not been compared with the model that is active now."


def current_comparison(version: ModelVersion) -> Comparison | None:
    """One made against a model that has since been replaced says nothing about today's."""
    return version.comparisons.filter(incumbent=version.incumbent()).last()


def standing_promotion(version: ModelVersion) -> Promotion | None:
    """The promotion that a rollback would undo."""
    return version.promotions.filter(rolled_back_at=None, version__is_active=True).last()


@transaction.atomic
def promote(version: ModelVersion, by: str, override: str = "") -> None:
    """`override` is the reason for promoting a version that is worse or untested."""
    lock_until_commit(ACTIVATION)
    previous = version.incumbent()
    if previous == version:
        raise UserError(f"{version} is already active.")
    comparison = current_comparison(version)
    evidence = str(comparison or UNCOMPARED)
    if comparison and comparison.allows_promotion:
        override = ""
        audit(by, "promoted model", version, evidence)
    elif override := override.strip():
        audit(by, "promoted model by override", version, f"{evidence} Reason given: {override}")
    else:
        raise UserError(f"{version} was not promoted. {evidence}")
    version.activate()
    Promotion.objects.create(version=version, previous=previous, by=by, override=override)


@transaction.atomic
def roll_back(version: ModelVersion, by: str) -> ModelVersion | None:
    """Returns the version that is back in service. Naming the one to leave makes a second click harmless."""
    lock_until_commit(ACTIVATION)
    promotion = standing_promotion(version)
    if not promotion:
        raise UserError(f"{version} is not in service through a promotion, so there is nothing to roll back.")
    if promotion.previous:
        promotion.previous.activate()
    else:
        version.deactivate()
    promotion.rolled_back_at = timezone.now()
    promotion.save(update_fields=["rolled_back_at"])
    audit(by, "rolled back model", version, f"Active again: {promotion.previous or 'none'}.")
    return promotion.previous
