import django.contrib.gis.db.models.fields
import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Country",
            fields=[
                ("code", models.CharField(max_length=2, primary_key=True, serialize=False)),
                ("name", models.CharField()),
                (
                    "neighbours",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=2), default=list, size=None
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "countries",
            },
        ),
        migrations.CreateModel(
            name="LocalPlace",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "aliases",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=200),
                        blank=True,
                        default=list,
                        help_text="Other names, separated by commas.",
                        size=None,
                    ),
                ),
                (
                    "lat",
                    models.FloatField(
                        validators=[
                            django.core.validators.MinValueValidator(-90),
                            django.core.validators.MaxValueValidator(90),
                        ],
                        verbose_name="latitude",
                    ),
                ),
                (
                    "lon",
                    models.FloatField(
                        validators=[
                            django.core.validators.MinValueValidator(-180),
                            django.core.validators.MaxValueValidator(180),
                        ],
                        verbose_name="longitude",
                    ),
                ),
                ("population", models.PositiveIntegerField(default=0, help_text="0 if unknown.")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("name", "lat", "lon"), name="one_local_place_per_spot")
                ],
            },
        ),
        migrations.CreateModel(
            name="Town",
            fields=[
                ("id", models.IntegerField(primary_key=True, serialize=False, verbose_name="GeoNames id")),
                ("name", models.CharField()),
                ("population", models.IntegerField()),
                ("timezone", models.CharField()),
                ("lat", models.FloatField()),
                ("lon", models.FloatField()),
                (
                    "point",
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
                (
                    "country",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="places.country",
                    ),
                ),
            ],
            options={
                "indexes": [
                    django.contrib.postgres.indexes.GistIndex(fields=["point"], name="places_town_point_d79574_gist")
                ],
            },
        ),
    ]
