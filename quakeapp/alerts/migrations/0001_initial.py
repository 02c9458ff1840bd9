import uuid

import django.contrib.gis.db.models.fields
import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import quakeapp.alerts.models.rules


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("incidents", "0001_initial"),
        ("quakes", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Channel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[("email", "Email"), ("webhook", "Webhook"), ("chat", "Chat")], default="email"
                    ),
                ),
                (
                    "address",
                    models.CharField(
                        help_text="An email address, a webhook's URL, or a chat's Apprise URL such as slack://… or tgram://…",
                        max_length=2000,
                    ),
                ),
                (
                    "allow_private",
                    models.BooleanField(
                        default=False,
                        help_text="This address may lead into the site's own network.",
                        verbose_name="allow a private host",
                    ),
                ),
                (
                    "quotes_posts",
                    models.BooleanField(
                        default=True,
                        help_text="Turn it off for a partner to whom the networks' terms forbid passing posts.",
                    ),
                ),
                ("is_enabled", models.BooleanField(default=True, verbose_name="enabled")),
                (
                    "secret",
                    models.CharField(
                        default=quakeapp.alerts.models.rules.new_secret, editable=False, verbose_name="signing secret"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, unique=True)),
                ("is_enabled", models.BooleanField(default=True, verbose_name="enabled")),
                (
                    "area",
                    django.contrib.gis.db.models.fields.MultiPolygonField(
                        blank=True, help_text="Draw nothing for the whole world.", null=True, srid=4326
                    ),
                ),
                (
                    "margin_km",
                    models.PositiveSmallIntegerField(
                        default=50,
                        help_text="A quake this near the area counts too: one offshore shakes the coast.",
                        verbose_name="margin in km",
                    ),
                ),
                (
                    "least_intensity",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        choices=[
                            (3, "III or more"),
                            (4, "IV or more"),
                            (5, "V or more"),
                            (6, "VI or more"),
                            (7, "VII or more"),
                            (8, "VIII or more"),
                            (9, "IX or more"),
                        ],
                        null=True,
                        verbose_name="predicted intensity",
                    ),
                ),
                (
                    "least_p_strong",
                    models.FloatField(
                        blank=True,
                        help_text="From 0.01 to 1. For example, 0.3.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="chance of VI or more",
                    ),
                ),
                (
                    "damage",
                    models.CharField(
                        blank=True, choices=[("confirmed", "Once an operator confirms it"), ("any", "Confirmed or not")]
                    ),
                ),
                (
                    "least_reports",
                    models.PositiveSmallIntegerField(
                        default=3,
                        help_text="For the first alert. Another follows each time that their number doubles.",
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="unconfirmed reports needed",
                    ),
                ),
                ("trapped", models.BooleanField(default=False, verbose_name="reports of trapped people")),
                ("in_feed", models.BooleanField(default=False, verbose_name="publish in the CAP feed")),
                ("channels", models.ManyToManyField(blank=True, related_name="rules", to="alerts.channel")),
            ],
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uid", models.UUIDField(default=uuid.uuid4, unique=True, verbose_name="id")),
                (
                    "thread",
                    models.UUIDField(db_index=True, help_text="The id of the first alert of this incident and rule."),
                ),
                (
                    "topic",
                    models.CharField(
                        choices=[
                            ("shaking", "Shaking"),
                            ("trapped", "Trapped people"),
                            ("confirmed_damage", "Confirmed"),
                            ("unconfirmed_damage", "Unconfirmed"),
                            ("correction", "Correction"),
                            ("cancel", "Cancel"),
                            ("test", "Test"),
                        ]
                    ),
                ),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("headline", models.CharField()),
                ("description", models.TextField()),
                ("link", models.CharField()),
                ("facts", models.JSONField(default=dict, help_text="The quake and its prediction, as they stood.")),
                ("level", models.SmallIntegerField(null=True, verbose_name="predicted intensity")),
                (
                    "reports",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), default=list, size=None
                    ),
                ),
                (
                    "cancelled_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="cancels",
                        to="alerts.alert",
                    ),
                ),
                (
                    "quake",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="quakes.quake"
                    ),
                ),
                (
                    "rule",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="alerts", to="alerts.rule"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[("pending", "Pending"), ("delivered", "Delivered"), ("failed", "Failed")],
                        default="pending",
                    ),
                ),
                ("attempts", models.SmallIntegerField(default=0)),
                ("last_attempt_at", models.DateTimeField(null=True)),
                ("next_attempt_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ("outcome", models.CharField(blank=True)),
                (
                    "alert",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="alerts.alert",
                    ),
                ),
                (
                    "channel",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="deliveries", to="alerts.channel"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "deliveries",
                "indexes": [
                    models.Index(condition=models.Q(("state", "pending")), fields=["channel"], name="pending_delivery")
                ],
                "constraints": [models.UniqueConstraint(fields=("alert", "channel"), name="one_delivery_per_channel")],
            },
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "topic",
                    models.CharField(
                        choices=[
                            ("shaking", "Shaking"),
                            ("trapped", "Trapped people"),
                            ("confirmed_damage", "Confirmed"),
                            ("unconfirmed_damage", "Unconfirmed"),
                            ("correction", "Correction"),
                            ("cancel", "Cancel"),
                            ("test", "Test"),
                        ]
                    ),
                ),
                ("noted_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_told", models.BooleanField(default=False)),
                (
                    "report",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="incidents.report"
                    ),
                ),
                (
                    "rule",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="alerts.rule",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("is_told", False)), fields=["noted_at"], name="waiting_notice")
                ],
                "constraints": [models.UniqueConstraint(fields=("rule", "report", "topic"), name="told_once")],
            },
        ),
    ]
