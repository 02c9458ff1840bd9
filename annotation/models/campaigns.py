"""What is to be labelled, and the corpus that comes of it."""

from pathlib import Path
from typing import Any, Self

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _
from markdown_it import MarkdownIt

from annotation.records import MAX_NAME, MAX_VOTES_PER_ITEM

DEFAULT_GUIDELINES = Path(__file__).parent.parent / "guidelines.md"


class Label(models.TextChoices):
    """The classes are code and not rows, so no deletion can take votes with it."""

    DAMAGE = "damage", _("Damage")
    NO_DAMAGE = "no_damage", _("No damage")
    NOT_RELEVANT = "not_relevant", _("Not relevant")


class CampaignQuerySet(models.QuerySet["Campaign"]):
    def open_to(self, user: Any) -> Self:
        if user.is_superuser:
            return self
        return self.filter(Q(members=None) | Q(members=user))

    def lock(self, pk: int) -> "Campaign":
        """Wait for the campaign's other writers, and keep them out until the transaction ends.

        Everything that changes its items, leases or votes takes this one lock, for milliseconds at a time.
        """
        return self.select_for_update(no_key=True).get(pk=pk)


class Campaign(models.Model):
    class Order(models.TextChoices):
        RANDOM = "random", _("At random")
        UNCERTAINTY = "uncertainty", _("What the classifier is least sure of first")

    name = models.CharField(_("name"), max_length=MAX_NAME, unique=True)
    votes_per_item = models.PositiveSmallIntegerField(
        _("votes per post"), default=3, validators=[MinValueValidator(1), MaxValueValidator(MAX_VOTES_PER_ITEM)]
    )
    order = models.CharField(_("order"), choices=Order, default=Order.RANDOM)
    evaluation_percent = models.PositiveSmallIntegerField(
        _("evaluation set (%)"),
        default=10,
        validators=[MaxValueValidator(100)],
        help_text=_("Set aside at random to test the classifier, and never trained on."),
    )
    members = models.ManyToManyField(
        settings.AUTH_USER_MODEL,
        verbose_name=_("annotators"),
        blank=True,
        related_name="+",
        help_text=_("With nobody ticked, every annotator may take part."),
    )
    is_archived = models.BooleanField(
        _("archived"), default=False, help_text=_("Stops labelling, and keeps every vote.")
    )
    # The version of the classifier that has seen every item, if one has.
    ranked_by = models.BigIntegerField(null=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = CampaignQuerySet.as_manager()

    class Meta:
        permissions = [
            ("vote", "Can label posts"),
            ("adjudicate", "Can rule on disputed posts and see the quality of labelling"),
            ("send_for_labelling", "Can send a post for labelling"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("annotation:quality", args=[self.pk])

    def current_guidelines(self) -> "Guidelines":
        return self.guidelines.last() or self.revise_guidelines(DEFAULT_GUIDELINES.read_text("utf-8"))

    def revise_guidelines(self, text: str) -> "Guidelines":
        """Changed guidelines become a new version, since earlier votes were cast under the old ones."""
        text = text.replace("\r\n", "\n").strip()
        latest = self.guidelines.last()
        if latest and latest.text == text:
            return latest
        version = latest.version + 1 if latest else 1
        return self.guidelines.get_or_create(version=version, defaults={"text": text})[0]


class Guidelines(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="guidelines")
    version = models.PositiveSmallIntegerField()
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["version"]
        constraints = [models.UniqueConstraint(fields=["campaign", "version"], name="one_text_per_guidelines_version")]

    def __str__(self) -> str:
        return f"{self.campaign}, version {self.version}"

    def html(self) -> SafeString:
        # This preset escapes raw HTML and refuses script links.
        return mark_safe(MarkdownIt("js-default").render(self.text))


class ItemQuerySet(models.QuerySet["Item"]):
    def labelled(self) -> Self:
        """By the label and not the state: a majority labels an open item, and a ruling may settle one with none."""
        return self.exclude(label="").exclude(state=Item.State.COPY)

    def corpus(self) -> Self:
        """Of an event's near-duplicates only the latest counts, so a correction replaces an older label."""
        return self.labelled().order_by("fingerprint", "event", "-pk").distinct("fingerprint", "event")

    def set_aside(self) -> models.QuerySet["Item", int]:
        """The fingerprints of the texts that are kept for evaluation, whichever campaign labels them."""
        return self.filter(is_evaluation=True).values_list("fingerprint", flat=True)


class Item(models.Model):
    """A post in a campaign. Its state and label are worked out by `annotation.consensus`."""

    class State(models.TextChoices):
        OPEN = "open", _("Collecting votes")
        DISPUTED = "disputed", _("Waiting for a ruling")
        SETTLED = "settled", _("Settled")
        COPY = "copy", _("Copy of another post")
        ERASED = "erased", _("Deleted by its author")

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="items", db_index=False)
    # A hash of id, event and text. It outlives the text, so an erased post cannot be imported again.
    key = models.UUIDField()
    source_id = models.CharField(blank=True)
    # The site's stored post, if the item was made from one. This app knows nothing more of it.
    post_id = models.BigIntegerField(null=True)
    origin = models.CharField(blank=True)
    text = models.TextField(blank=True)
    event = models.CharField(blank=True)
    lang = models.CharField(blank=True)
    fingerprint = models.BigIntegerField()
    is_evaluation = models.BooleanField(default=False)
    # A gold item has a trusted label, and is offered to every annotator to measure them.
    is_gold = models.BooleanField(default=False)
    # The highest is offered first.
    priority = models.FloatField()
    # What the classifier makes of it, and that classifier's version.
    guess = models.CharField(choices=Label, blank=True, db_default="")
    guessed_by = models.BigIntegerField(null=True)
    imported_label = models.CharField(choices=Label, blank=True)
    state = models.CharField(choices=State, default=State.OPEN)
    label = models.CharField(choices=Label, blank=True)

    objects = ItemQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="one_item_per_key")]
        indexes = [
            models.Index(fields=["campaign", "id"], name="item_listing"),
            models.Index(fields=["campaign", "-priority"], condition=Q(state="open"), name="item_queue"),
            models.Index(fields=["campaign", "-priority"], condition=Q(is_gold=True), name="item_gold"),
            models.Index(fields=["campaign", "id"], condition=Q(state="disputed"), name="item_disputes"),
            models.Index(fields=["fingerprint"], name="item_copies"),
            models.Index(fields=["source_id"], name="item_source"),
            models.Index(fields=["post_id"], condition=Q(post_id__isnull=False), name="item_post"),
        ]

    def __str__(self) -> str:
        return self.text[:80]

    def get_absolute_url(self) -> str:
        return reverse("annotation:item", args=[self.campaign_id, self.pk])


class Snapshot(models.Model):
    """The labelled corpus at one moment. It holds hashes and never text, which authors may yet delete."""

    digest = models.CharField(unique=True)
    rows = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.digest[:12]

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError("A snapshot never changes.")
        super().save(**options)
