import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Cursor",
            fields=[
                ("reader", models.CharField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.BigIntegerField(null=True, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("quakes", "Quakes added or revised"),
                            ("observed", "Quakes with other news, such as a USGS intensity"),
                            ("posts", "Posts stored"),
                            ("scored", "Posts scored"),
                            ("erased", "Posts erased"),
                            ("coverage", "A source's coverage grew"),
                            ("assessed", "Quakes assessed"),
                            ("detected", "Bursts of posts detected, or matched to a quake"),
                            ("incidents", "Incidents opened, changed or joined"),
                            ("reports", "Damage reports filed or reviewed"),
                            ("model", "A model version became active"),
                        ]
                    ),
                ),
                ("ids", django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None)),
                ("mode", models.CharField(choices=[("live", "Live"), ("backfill", "Backfill"), ("replay", "Replay")])),
                ("known_at", models.DateTimeField(help_text="In a replay, by the archive's clock.")),
                ("start", models.DateTimeField(null=True)),
                ("end", models.DateTimeField(null=True)),
            ],
            options={
                "indexes": [models.Index(fields=["kind", "position"], name="changes_cha_kind_5e92b8_idx")],
            },
        ),
    ]
