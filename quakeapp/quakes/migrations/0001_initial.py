import django.contrib.gis.db.models.fields
import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Quake",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("time", models.DateTimeField()),
                ("lat", models.FloatField(verbose_name="latitude")),
                ("lon", models.FloatField(verbose_name="longitude")),
                ("depth", models.FloatField(blank=True, help_text="In kilometres.", null=True)),
                ("mag", models.FloatField(blank=True, null=True, verbose_name="magnitude")),
                ("mag_type", models.CharField(blank=True, verbose_name="magnitude type")),
                ("cdi", models.FloatField(blank=True, null=True, verbose_name="CDI")),
                ("mmi", models.FloatField(blank=True, null=True, verbose_name="MMI")),
                ("felt", models.IntegerField(blank=True, null=True, verbose_name="felt reports")),
                ("alert", models.CharField(blank=True, verbose_name="PAGER alert")),
                (
                    "code",
                    models.CharField(
                        help_text="The id that the catalogue prefers at present.", verbose_name="catalogue id"
                    ),
                ),
                (
                    "epicentre",
                    models.GeneratedField(
                        db_persist=True,
                        expression=models.Func(
                            "lon",
                            "lat",
                            function="ST_Point",
                            output_field=django.contrib.gis.db.models.fields.PointField(geography=True, srid=4326),
                            template="%(function)s(%(expressions)s, 4326)::geography",
                        ),
                        output_field=django.contrib.gis.db.models.fields.PointField(geography=True, srid=4326),
                    ),
                ),
                ("place", models.CharField(blank=True)),
                ("kind", models.CharField(default="earthquake")),
                ("status", models.CharField(blank=True)),
                ("updated", models.DateTimeField(blank=True, help_text="By the catalogue's clock.", null=True)),
                (
                    "merged_into",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="quakes.quake",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Observation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("cdi", models.FloatField(blank=True, null=True, verbose_name="CDI")),
                ("mmi", models.FloatField(blank=True, null=True, verbose_name="MMI")),
                ("felt", models.IntegerField(blank=True, null=True, verbose_name="felt reports")),
                ("alert", models.CharField(blank=True, verbose_name="PAGER alert")),
                ("known_at", models.DateTimeField()),
                ("updated", models.DateTimeField(help_text="By the catalogue's clock.", null=True)),
                (
                    "quake",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="observations", to="quakes.quake"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Cell",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("box", models.CharField()),
                ("size_km", models.SmallIntegerField()),
                ("cdi", models.FloatField(verbose_name="CDI")),
                ("responses", models.IntegerField()),
                (
                    "corners",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=django.contrib.postgres.fields.ArrayField(base_field=models.FloatField(), size=None),
                        help_text="Four pairs of latitude and longitude.",
                        size=None,
                    ),
                ),
                ("known_at", models.DateTimeField()),
                (
                    "quake",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cells",
                        to="quakes.quake",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Alias",
            fields=[
                ("code", models.CharField(primary_key=True, serialize=False, verbose_name="catalogue id")),
                (
                    "quake",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="aliases", to="quakes.quake"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "aliases",
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("time", models.DateTimeField()),
                ("lat", models.FloatField(verbose_name="latitude")),
                ("lon", models.FloatField(verbose_name="longitude")),
                ("depth", models.FloatField(blank=True, help_text="In kilometres.", null=True)),
                ("mag", models.FloatField(blank=True, null=True, verbose_name="magnitude")),
                ("mag_type", models.CharField(blank=True, verbose_name="magnitude type")),
                ("known_at", models.DateTimeField()),
                ("updated", models.DateTimeField(help_text="By the catalogue's clock.", null=True)),
                (
                    "quake",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="revisions", to="quakes.quake"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddIndex(
            model_name="quake",
            index=models.Index(fields=["time"], name="quakes_quak_time_2aa0dc_idx"),
        ),
        migrations.AddIndex(
            model_name="quake",
            index=django.contrib.postgres.indexes.GistIndex(
                fields=["epicentre"], name="quakes_quak_epicent_9adeb3_gist"
            ),
        ),
        migrations.AddConstraint(
            model_name="cell",
            constraint=models.UniqueConstraint(fields=("quake", "box"), name="one_cell_per_quake_and_box"),
        ),
    ]
