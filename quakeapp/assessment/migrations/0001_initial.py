import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("quakes", "0001_initial"),
        ("registry", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="PendingBatch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("posts", django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None)),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
                ("mode", models.CharField(choices=[("live", "Live"), ("backfill", "Backfill"), ("replay", "Replay")])),
                ("known_at", models.DateTimeField()),
                ("error", models.TextField(blank=True, help_text="Why the post was set aside.")),
            ],
            options={
                "verbose_name_plural": "pending batches",
            },
        ),
        migrations.CreateModel(
            name="Features",
            fields=[
                (
                    "quake",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="quakes.quake",
                    ),
                ),
                ("as_of", models.DateTimeField()),
                ("values", django.contrib.postgres.fields.ArrayField(base_field=models.FloatField(null=True), size=45)),
                (
                    "proto_words",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.modelversion",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "features",
            },
        ),
        migrations.CreateModel(
            name="PendingQuake",
            fields=[
                (
                    "quake",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="pending",
                        serialize=False,
                        to="quakes.quake",
                    ),
                ),
                ("mode", models.CharField(choices=[("live", "Live"), ("backfill", "Backfill"), ("replay", "Replay")])),
                ("known_at", models.DateTimeField()),
                ("error", models.TextField(blank=True, help_text="Why the quake was set aside.")),
            ],
            options={
                "indexes": [models.Index(fields=["mode", "quake"], name="assessment__mode_67bc95_idx")],
            },
        ),
        migrations.CreateModel(
            name="Assessment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_latest", models.BooleanField(default=True)),
                ("as_of", models.DateTimeField()),
                ("mode", models.CharField(choices=[("live", "Live"), ("backfill", "Backfill"), ("replay", "Replay")])),
                (
                    "in_sample",
                    models.BooleanField(help_text="The model was trained on this quake, so this is no test of it."),
                ),
                (
                    "basis",
                    models.CharField(
                        choices=[("seismic", "Seismic data alone"), ("seismic+posts", "Seismic data and posts")]
                    ),
                ),
                ("posts", models.IntegerField()),
                ("cdi", models.FloatField(help_text="Supposing that someone reports the quake.", verbose_name="CDI")),
                ("cdi_low", models.FloatField()),
                ("cdi_high", models.FloatField()),
                ("cdi_seismic", models.FloatField(verbose_name="CDI before posts")),
                ("p_felt", models.FloatField(verbose_name="chance of being felt")),
                ("p_strong", models.FloatField(verbose_name="chance of VI or more")),
                ("mmi", models.FloatField(verbose_name="MMI")),
                ("explanation", models.CharField()),
                ("cdi_from_posts", models.FloatField(null=True, verbose_name="CDI by the paper's model")),
                (
                    "paper_extrapolated",
                    models.BooleanField(help_text="The features lie far outside those that model was fitted on."),
                ),
                ("paper_in_sample", models.BooleanField()),
                (
                    "model",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.modelversion",
                    ),
                ),
                (
                    "paper_model",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.modelversion",
                    ),
                ),
                (
                    "quake",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="assessments", to="quakes.quake"
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="quakes.revision",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("mode", "live"), ("p_strong__gte", 0.3)),
                        fields=["quake"],
                        name="alarming_assessment",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("is_latest", True)), fields=("quake",), name="one_latest_assessment"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Detection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("started_at", models.DateTimeField(help_text="When the first of its posts was written.")),
                ("detected_at", models.DateTimeField(help_text="When the post that raised the alarm was written.")),
                ("lat", models.FloatField(null=True, verbose_name="latitude")),
                ("lon", models.FloatField(null=True, verbose_name="longitude")),
                ("radius_km", models.FloatField(null=True)),
                ("place", models.CharField(blank=True)),
                (
                    "posts",
                    models.IntegerField(
                        help_text="Independent eyewitness posts in the burst's first minutes, up to 1,000."
                    ),
                ),
                ("mode", models.CharField(choices=[("live", "Live"), ("backfill", "Backfill"), ("replay", "Replay")])),
                (
                    "quake",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="detections",
                        to="quakes.quake",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["detected_at"], name="assessment__detecte_6d4b9c_idx")],
            },
        ),
    ]
