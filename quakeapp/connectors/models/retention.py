from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models


class Retention(models.Model):
    """How long posts are kept. Until an admin has saved this one row, nothing is purged."""

    id = models.SmallIntegerField(primary_key=True, default=1, editable=False)
    days = models.PositiveIntegerField(
        "erase posts after this many days",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(36_500)],
    )

    class Meta:
        verbose_name_plural = "retention"
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_retention")]

    def __str__(self) -> str:
        return f"Posts are erased after {self.days} days" if self.days else "Posts are kept for ever"
