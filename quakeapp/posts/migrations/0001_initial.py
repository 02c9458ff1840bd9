import django.contrib.gis.db.models.fields
import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("places", "0001_initial"),
        ("registry", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Coverage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
            ],
            options={
                "verbose_name_plural": "coverage",
            },
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.UUIDField(editable=False, help_text="A hash of what identifies the post.", unique=True)),
                ("network", models.CharField(blank=True)),
                ("external_id", models.CharField(blank=True)),
                ("sources", django.contrib.postgres.fields.ArrayField(base_field=models.IntegerField(), size=None)),
                ("created_at", models.DateTimeField()),
                ("received_at", models.DateTimeField()),
                ("text", models.TextField(blank=True)),
                ("author", models.CharField(blank=True)),
                ("author_location", models.CharField(blank=True)),
                ("lang", models.CharField(blank=True, verbose_name="stated language")),
                ("lat", models.FloatField(blank=True, null=True)),
                ("lon", models.FloatField(blank=True, null=True)),
                (
                    "geotag",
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
                ("permalink", models.CharField(blank=True)),
                (
                    "media",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(), blank=True, default=list, size=None
                    ),
                ),
                ("repost_of", models.CharField(blank=True)),
                (
                    "erased_at",
                    models.DateTimeField(
                        blank=True, help_text="The key stays, so that it is not read again.", null=True
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("name", models.CharField(unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="TextVector",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("encoder", models.CharField()),
                ("fingerprint", models.BigIntegerField()),
                ("vector", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Description",
            fields=[
                (
                    "post",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to="posts.post"
                    ),
                ),
                ("has_text", models.BooleanField()),
                ("lang", models.CharField(blank=True)),
                ("word_count", models.IntegerField(null=True)),
                ("char_count", models.IntegerField(null=True)),
                ("capital_share", models.FloatField(null=True)),
                ("punctuation_share", models.FloatField(null=True)),
                ("words", django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None)),
                ("hashtags", django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None)),
                ("fingerprint", models.BigIntegerField(null=True)),
                ("home_lat", models.FloatField(null=True)),
                ("home_lon", models.FloatField(null=True)),
                ("home_country", models.CharField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                (
                    "post",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to="posts.post"
                    ),
                ),
                ("p_damage", models.FloatField()),
                ("p_no_damage", models.FloatField()),
                ("p_not_relevant", models.FloatField()),
                ("p_eyewitness", models.FloatField()),
                ("p_bulletin", models.FloatField()),
                ("is_repost", models.BooleanField()),
                ("tags", django.contrib.postgres.fields.ArrayField(base_field=models.CharField(), size=None)),
                ("revisit", models.BooleanField(help_text="The encoder has yet to take its closer look.")),
            ],
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["created_at"], name="posts_post_created_dadbfe_idx"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("network", ""), _negated=True), fields=["author"], name="post_author_on_network"
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("repost_of", ""), _negated=True), fields=["repost_of"], name="post_repost_of"
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=django.contrib.postgres.indexes.GistIndex(
                condition=models.Q(("lat__isnull", False)), fields=["geotag"], name="post_geotag"
            ),
        ),
        migrations.AddField(
            model_name="coverage",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="coverage", to="posts.source"
            ),
        ),
        migrations.AddConstraint(
            model_name="textvector",
            constraint=models.UniqueConstraint(fields=("fingerprint", "encoder"), name="one_vector_per_text"),
        ),
        migrations.AddField(
            model_name="description",
            name="home_town",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="places.town",
            ),
        ),
        migrations.AddField(
            model_name="score",
            name="model",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="registry.modelversion"
            ),
        ),
        migrations.AddConstraint(
            model_name="coverage",
            constraint=models.CheckConstraint(
                condition=models.Q(("start__lte", models.F("end"))), name="ends_after_start"
            ),
        ),
        migrations.AddIndex(
            model_name="description",
            index=django.contrib.postgres.indexes.GinIndex(fields=["words"], name="post_words"),
        ),
        migrations.AddIndex(
            model_name="score",
            index=models.Index(condition=models.Q(("revisit", True)), fields=["post"], name="score_to_revisit"),
        ),
    ]
