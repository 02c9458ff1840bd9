import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "task",
                    models.CharField(
                        choices=[
                            ("damage", "Damage"),
                            ("intensity", "Intensity"),
                            ("protowords", "Proto-words"),
                            ("paper_cdi", "The paper's CDI model"),
                            ("paper_mmi", "The paper's MMI model"),
                        ]
                    ),
                ),
                ("group", models.CharField(blank=True)),
                ("method", models.CharField()),
                ("card", models.JSONField()),
                ("digest", models.CharField(unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("created_by", models.CharField(blank=True, db_default="")),
                ("is_starter", models.BooleanField(default=False, verbose_name="shipped")),
                ("is_active", models.BooleanField(default=False, verbose_name="active")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("is_active", True)), fields=("task", "group"), name="one_active_model"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ModelFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField()),
                ("content", models.BinaryField()),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="registry.modelversion"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("version", "name"), name="one_file_per_name")],
            },
        ),
    ]
