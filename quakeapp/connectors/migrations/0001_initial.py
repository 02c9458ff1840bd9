import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
from django.conf import settings
from django.db import migrations, models

import quakeapp.connectors.models.uploads


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("quakes", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="CellCheck",
            fields=[
                (
                    "quake",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="cell_check",
                        serialize=False,
                        to="quakes.quake",
                    ),
                ),
                ("felt", models.IntegerField()),
                ("checked_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Feed",
            fields=[
                (
                    "name",
                    models.CharField(
                        choices=[
                            ("usgs", "USGS"),
                            ("emsc", "EMSC"),
                            ("ingv", "INGV"),
                            ("bluesky", "Bluesky"),
                            ("mastodon", "Mastodon"),
                            ("x", "X"),
                        ],
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("enabled", models.BooleanField(default=False)),
                ("addresses", models.TextField(help_text="One to a line. When one fails, the next is tried.")),
                (
                    "monthly_cap",
                    models.PositiveIntegerField(
                        help_text="The most posts to pay for in a calendar month. At the cap, reading stops.", null=True
                    ),
                ),
                ("cursor", models.JSONField(default=dict, editable=False)),
                ("review", models.JSONField(default=dict, editable=False)),
                ("heard_at", models.DateTimeField(editable=False, null=True)),
                ("read_up_to", models.DateTimeField(editable=False, null=True)),
                ("error", models.TextField(editable=False, verbose_name="last error")),
                ("error_at", models.DateTimeField(editable=False, null=True)),
            ],
            options={
                "verbose_name": "live source",
            },
        ),
        migrations.CreateModel(
            name="StatusCheck",
            fields=[
                ("uri", models.CharField(primary_key=True, serialize=False)),
                ("server", models.CharField()),
                ("local_id", models.CharField()),
                ("created_at", models.DateTimeField()),
                ("due_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Keyword",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "language",
                    models.CharField(
                        max_length=3,
                        validators=[
                            django.core.validators.RegexValidator("^[a-z]{2,3}$", "Give a language code such as es.")
                        ],
                    ),
                ),
                (
                    "word",
                    models.CharField(
                        help_text="A word or a phrase. A change takes effect within a minute.",
                        max_length=60,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[^\\W_][^\\x00-\\x1f!-&(-,./:-@\\[-`{-~]+$", "Give a word or phrase, without symbols."
                            )
                        ],
                    ),
                ),
            ],
            options={
                "ordering": ["language", "word"],
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("word"),
                        models.F("language"),
                        name="one_keyword_per_language",
                        violation_error_message="It is listed already.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Retention",
            fields=[
                ("id", models.SmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                (
                    "days",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(36500),
                        ],
                        verbose_name="erase posts after this many days",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "retention",
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_retention")],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("posts", "Posts"), ("quakes", "Quakes, or DYFI cells")],
                        default="posts",
                        verbose_name="holds",
                    ),
                ),
                ("name", models.CharField(editable=False)),
                ("file", models.FileField(upload_to=quakeapp.connectors.models.uploads.private_name)),
                ("coverage", models.FileField(blank=True, upload_to=quakeapp.connectors.models.uploads.private_name)),
                ("options", models.JSONField(default=dict, editable=False)),
                (
                    "state",
                    models.CharField(
                        choices=[("preview", "Preview"), ("queued", "Importing"), ("done", "Done")],
                        default="preview",
                        editable=False,
                    ),
                ),
                ("report", models.JSONField(editable=False, null=True)),
                ("uploaded_at", models.DateTimeField(auto_now_add=True)),
                (
                    "uploaded_by",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
    ]
