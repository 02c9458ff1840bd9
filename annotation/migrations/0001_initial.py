import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(unique=True)),
                ("rows", models.JSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Annotator",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(unique=True)),
                (
                    "user",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Campaign",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, unique=True, verbose_name="name")),
                (
                    "votes_per_item",
                    models.PositiveSmallIntegerField(
                        default=3,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(9),
                        ],
                        verbose_name="votes per post",
                    ),
                ),
                (
                    "order",
                    models.CharField(
                        choices=[
                            ("random", "At random"),
                            ("uncertainty", "What the classifier is least sure of first"),
                        ],
                        default="random",
                        verbose_name="order",
                    ),
                ),
                (
                    "evaluation_percent",
                    models.PositiveSmallIntegerField(
                        default=10,
                        help_text="Set aside at random to test the classifier, and never trained on.",
                        validators=[django.core.validators.MaxValueValidator(100)],
                        verbose_name="evaluation set (%)",
                    ),
                ),
                (
                    "is_archived",
                    models.BooleanField(
                        default=False, help_text="Stops labelling, and keeps every vote.", verbose_name="archived"
                    ),
                ),
                ("ranked_by", models.BigIntegerField(editable=False, null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "members",
                    models.ManyToManyField(
                        blank=True,
                        help_text="With nobody ticked, every annotator may take part.",
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="annotators",
                    ),
                ),
            ],
            options={
                "permissions": [
                    ("vote", "Can label posts"),
                    ("adjudicate", "Can rule on disputed posts and see the quality of labelling"),
                    ("send_for_labelling", "Can send a post for labelling"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.UUIDField()),
                ("source_id", models.CharField(blank=True)),
                ("post_id", models.BigIntegerField(null=True)),
                ("origin", models.CharField(blank=True)),
                ("text", models.TextField(blank=True)),
                ("event", models.CharField(blank=True)),
                ("lang", models.CharField(blank=True)),
                ("fingerprint", models.BigIntegerField()),
                ("is_evaluation", models.BooleanField(default=False)),
                ("is_gold", models.BooleanField(default=False)),
                ("priority", models.FloatField()),
                (
                    "guess",
                    models.CharField(
                        blank=True,
                        choices=[("damage", "Damage"), ("no_damage", "No damage"), ("not_relevant", "Not relevant")],
                        db_default="",
                    ),
                ),
                ("guessed_by", models.BigIntegerField(null=True)),
                (
                    "imported_label",
                    models.CharField(
                        blank=True,
                        choices=[("damage", "Damage"), ("no_damage", "No damage"), ("not_relevant", "Not relevant")],
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Collecting votes"),
                            ("disputed", "Waiting for a ruling"),
                            ("settled", "Settled"),
                            ("copy", "Copy of another post"),
                            ("erased", "Deleted by its author"),
                        ],
                        default="open",
                    ),
                ),
                (
                    "label",
                    models.CharField(
                        blank=True,
                        choices=[("damage", "Damage"), ("no_damage", "No damage"), ("not_relevant", "Not relevant")],
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="items",
                        to="annotation.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Flag",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("note", models.TextField(blank=True)),
                (
                    "annotator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="flags", to="annotation.annotator"
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="flags",
                        to="annotation.item",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ruling",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "label",
                    models.CharField(
                        blank=True,
                        choices=[("damage", "Damage"), ("no_damage", "No damage"), ("not_relevant", "Not relevant")],
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                (
                    "adjudicator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="rulings", to="annotation.annotator"
                    ),
                ),
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="ruling", to="annotation.item"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("bookmark", models.FloatField(default=float("inf"))),
                ("offered", models.PositiveIntegerField(default=0)),
                (
                    "annotator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="seats", to="annotation.annotator"
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="seats", to="annotation.campaign"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Lease",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("expires_at", models.DateTimeField()),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="leases",
                        to="annotation.item",
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="leases", to="annotation.seat"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Skip",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "annotator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="skips", to="annotation.annotator"
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="skips",
                        to="annotation.item",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Vote",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "label",
                    models.CharField(
                        choices=[("damage", "Damage"), ("no_damage", "No damage"), ("not_relevant", "Not relevant")]
                    ),
                ),
                ("guidelines_version", models.PositiveSmallIntegerField(null=True)),
                ("seconds", models.FloatField(null=True)),
                ("cast_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                (
                    "annotator",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="votes",
                        to="annotation.annotator",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="votes",
                        to="annotation.item",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Guidelines",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveSmallIntegerField()),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="guidelines", to="annotation.campaign"
                    ),
                ),
            ],
            options={
                "ordering": ["version"],
                "constraints": [
                    models.UniqueConstraint(fields=("campaign", "version"), name="one_text_per_guidelines_version")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["campaign", "id"], name="item_listing"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("state", "open")), fields=["campaign", "-priority"], name="item_queue"
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("is_gold", True)), fields=["campaign", "-priority"], name="item_gold"
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("state", "disputed")), fields=["campaign", "id"], name="item_disputes"
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["fingerprint"], name="item_copies"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["source_id"], name="item_source"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(condition=models.Q(("post_id__isnull", False)), fields=["post_id"], name="item_post"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("campaign", "key"), name="one_item_per_key"),
        ),
        migrations.AddConstraint(
            model_name="flag",
            constraint=models.UniqueConstraint(fields=("item", "annotator"), name="one_flag_per_item_and_annotator"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("campaign", "annotator"), name="one_seat_per_annotator"),
        ),
        migrations.AddConstraint(
            model_name="lease",
            constraint=models.UniqueConstraint(fields=("item", "seat"), name="one_lease_per_item_and_seat"),
        ),
        migrations.AddConstraint(
            model_name="skip",
            constraint=models.UniqueConstraint(fields=("item", "annotator"), name="one_skip_per_item_and_annotator"),
        ),
        migrations.AddIndex(
            model_name="vote",
            index=models.Index(fields=["annotator", "-id"], name="vote_recent"),
        ),
        migrations.AddConstraint(
            model_name="vote",
            constraint=models.UniqueConstraint(fields=("item", "annotator"), name="one_vote_per_item_and_annotator"),
        ),
        migrations.AddConstraint(
            model_name="vote",
            constraint=models.CheckConstraint(
                condition=models.Q(("label__in", ["damage", "no_damage", "not_relevant"])), name="vote_has_a_label"
            ),
        ),
    ]
