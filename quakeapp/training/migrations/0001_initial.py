import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("registry", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Comparison",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("better", "Better"),
                            ("no_worse", "No worse"),
                            ("worse", "Worse"),
                            ("untested", "Not tested"),
                        ]
                    ),
                ),
                ("reason", models.CharField()),
                ("held_out", models.IntegerField(default=0)),
                ("measures", models.JSONField(default=list)),
                ("report", models.JSONField(default=dict)),
                (
                    "candidate",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="comparisons",
                        to="registry.modelversion",
                    ),
                ),
                (
                    "incumbent",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.modelversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Promotion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(auto_now_add=True)),
                ("by", models.CharField()),
                ("override", models.TextField(blank=True)),
                ("rolled_back_at", models.DateTimeField(null=True)),
                (
                    "previous",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="registry.modelversion",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="promotions",
                        to="registry.modelversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "job",
                    models.CharField(
                        choices=[
                            ("damage", "Retrain the damage classifier"),
                            ("intensity", "Retrain an intensity model"),
                            ("step", "Take another step of the selection"),
                            ("compare", "Test on held-out data"),
                            ("upload", "Check an uploaded model"),
                        ]
                    ),
                ),
                ("options", models.JSONField(default=dict)),
                ("upload", models.BinaryField(null=True)),
                ("started_by", models.CharField()),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="started")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                    ),
                ),
                ("heard_at", models.DateTimeField(null=True)),
                ("percent", models.SmallIntegerField(default=0)),
                ("stage", models.CharField(blank=True)),
                ("log", models.TextField(blank=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("cause", models.TextField(blank=True)),
                (
                    "version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="registry.modelversion",
                    ),
                ),
            ],
            options={
                "verbose_name": "training run",
            },
        ),
        migrations.CreateModel(
            name="Schedule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "model",
                    models.CharField(
                        choices=[
                            ("damage", "Damage classifier"),
                            ("intensity", "Intensity model"),
                            ("CNA", "The paper's CDI model for CNA"),
                            ("CSA", "The paper's CDI model for CSA"),
                            ("ROW", "The paper's CDI model for ROW"),
                        ],
                        unique=True,
                    ),
                ),
                ("is_enabled", models.BooleanField(default=True, verbose_name="enabled")),
                (
                    "threshold",
                    models.PositiveIntegerField(
                        default=500,
                        help_text="Newly labelled posts or, for an intensity model, quakes with a new USGS CDI.",
                        verbose_name="new answers needed",
                    ),
                ),
                (
                    "promotes",
                    models.BooleanField(
                        default=False,
                        help_text="Any other new version waits for an admin to review it.",
                        verbose_name="promote if clearly better",
                    ),
                ),
                ("counted", models.IntegerField(default=0, editable=False)),
                (
                    "last_run",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="schedules",
                        to="training.run",
                    ),
                ),
            ],
            options={
                "verbose_name": "retraining schedule",
            },
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ["queued", "running"])),
                fields=("job", "options"),
                name="one_run_at_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="schedule",
            constraint=models.CheckConstraint(
                condition=models.Q(("threshold__gt", 0)),
                name="waits_for_news",
                violation_error_message="At least one new answer is needed.",
            ),
        ),
    ]
