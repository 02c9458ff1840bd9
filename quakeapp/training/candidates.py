"""What the `train` commands do with a model that is not written to a folder of the user's."""

import logging
from pathlib import Path

from django.core.management.base import CommandParser

from quakeapp.accounts.models.audit import COMMAND_LINE
from quakeapp.registry.models import ModelVersion
from quakeapp.training.comparison import compare
from quakeapp.training.promotion import promote

logger = logging.getLogger(__name__)


def add_override_option(parser: CommandParser) -> None:
    parser.add_argument(
        "--override", default="", metavar="REASON", help="Activate it even if it is worse or cannot be compared."
    )


def offer(folder: Path, override: str = "", *, may_serve: bool = True) -> None:
    """Store the model, compare it with the active one, and promote it if that or an override allows."""
    version = ModelVersion.objects.register(folder, created_by=COMMAND_LINE)
    if version.is_active:
        logger.info("%s is this very model, and stays active.", version)
        return
    comparison = compare(version)
    logger.info("%s: %s", version, comparison)
    for measure in comparison.measures:
        logger.info(
            "  %(name)s: %(candidate).2f against %(incumbent).2f; gain %(gain)+.2f (95%%: %(low)+.2f to %(high)+.2f)",
            measure,
        )
    if may_serve and (comparison.allows_promotion or override.strip()):
        promote(version, COMMAND_LINE, override)
        logger.info("Activated: %s.", version)
    else:
        advice = ", or pass --override REASON" if may_serve else ""
        logger.info("Stored but not activated. You can promote it in the admin%s.", advice)
