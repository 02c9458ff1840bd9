import django.contrib.postgres.fields
import django.contrib.postgres.fields.ranges
import django.contrib.postgres.indexes
import django.core.serializers.json
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("assessment", "0001_initial"),
        ("posts", "0001_initial"),
        ("quakes", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Incident",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("lat", models.FloatField()),
                ("lon", models.FloatField()),
                ("radius_km", models.FloatField(help_text="Quakes this near the main one belong to its sequence.")),
                ("started_at", models.DateTimeField()),
                (
                    "struck_at",
                    models.DateTimeField(help_text="Reports first seen earlier are not about the main quake."),
                ),
                ("ends_at", models.DateTimeField(help_text="Later quakes and posts are not followed.")),
                (
                    "arranged",
                    models.BooleanField(
                        default=False, help_text="Split or joined by hand, so never joined automatically."
                    ),
                ),
                (
                    "joined_to",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="absorbed",
                        to="incidents.incident",
                    ),
                ),
                (
                    "main",
                    models.ForeignKey(
                        help_text="The largest quake.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="quakes.quake",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "quake",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="member",
                        serialize=False,
                        to="quakes.quake",
                    ),
                ),
                ("leads", models.BooleanField(help_text="It opened the incident or prolonged it.")),
                ("added_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "incident",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="members", to="incidents.incident"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "key",
                    models.BigIntegerField(
                        db_index=True, help_text="Of its sightings; null once all are erased.", null=True
                    ),
                ),
                ("filed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("first_seen", models.DateTimeField()),
                ("last_seen", models.DateTimeField()),
                (
                    "copies",
                    models.IntegerField(
                        default=0, help_text="Posts, the first included; 0 if none tells of damage any more."
                    ),
                ),
                (
                    "accounts",
                    models.IntegerField(default=0, help_text="Independent ones: those that repost do not count."),
                ),
                ("p_damage", models.FloatField(default=0)),
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(base_field=models.CharField(), default=list, size=None),
                ),
                (
                    "is_old",
                    models.BooleanField(
                        default=False, help_text="First seen before the quake, so it counts for nothing."
                    ),
                ),
                ("place", models.CharField(blank=True)),
                (
                    "placed_by",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("name", "named in the text"),
                            ("geotag", "geotag"),
                            ("operator", "placed by an operator"),
                        ],
                    ),
                ),
                ("lat", models.FloatField(null=True)),
                ("lon", models.FloatField(null=True)),
                (
                    "area_km",
                    models.FloatField(help_text="The radius of the region, if that is all that it names.", null=True),
                ),
                (
                    "towns",
                    models.JSONField(
                        default=list, help_text="The key, name, lat, lon and population of each that it is about."
                    ),
                ),
                (
                    "reviewed",
                    models.BooleanField(
                        default=False, help_text="An operator has acted on it, so it is not filed anew."
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("new", "New"),
                            ("checking", "Checking"),
                            ("passed_on", "Passed on"),
                            ("closed", "Closed"),
                        ],
                        default="new",
                    ),
                ),
                (
                    "verdict",
                    models.CharField(blank=True, choices=[("confirmed", "Confirmed"), ("dismissed", "Dismissed")]),
                ),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("no_damage", "Reports no damage"),
                            ("other_event", "About another event"),
                            ("untrue", "Found to be untrue"),
                            ("duplicate", "Same as another report"),
                        ],
                    ),
                ),
                (
                    "incident",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reports",
                        to="incidents.incident",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        help_text="The copy that is shown.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="posts.post",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "time",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="Of the quake, the post or the operator's act."
                    ),
                ),
                ("written_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("author", models.CharField(blank=True)),
                (
                    "event",
                    models.CharField(
                        choices=[
                            ("opened", "Incident opened for %(detail)s."),
                            ("strong_quake", "A quake that may have done damage: %(detail)s."),
                            ("main_quake", "The main quake is now %(detail)s."),
                            ("joined", "Joined with the incident of %(detail)s."),
                            ("split", "Split from the incident of %(detail)s."),
                            ("situation", "Situation report %(detail)s issued."),
                            ("note", "Note"),
                            ("trapped", "People may be trapped."),
                            ("taken", "Taken."),
                            ("released", "Given up."),
                            ("state", "State: %(detail)s."),
                            ("confirmed", "Confirmed."),
                            ("dismissed", "Dismissed: %(detail)s."),
                            ("reopened", "Verdict withdrawn."),
                            ("moved", "Moved to %(detail)s."),
                        ]
                    ),
                ),
                ("detail", models.CharField(blank=True)),
                ("note", models.TextField(blank=True)),
                (
                    "incident",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="log", to="incidents.incident"
                    ),
                ),
                (
                    "report",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="log",
                        to="incidents.report",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
                "ordering": ["-time", "-pk"],
            },
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                (
                    "post",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="sighting",
                        serialize=False,
                        to="posts.post",
                    ),
                ),
                ("key", models.BigIntegerField()),
                ("created_at", models.DateTimeField(db_index=True)),
                ("is_repost", models.BooleanField()),
            ],
            options={
                "indexes": [models.Index(fields=["key", "created_at"], name="incidents_s_key_532e19_idx")],
            },
        ),
        migrations.CreateModel(
            name="Situation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.IntegerField()),
                ("issued_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("author", models.CharField()),
                (
                    "facts",
                    models.JSONField(
                        encoder=django.core.serializers.json.DjangoJSONEncoder,
                        help_text="The quakes, counts, towns and map at the time.",
                    ),
                ),
                (
                    "assessment",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="assessment.assessment",
                    ),
                ),
                (
                    "incident",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="situations",
                        to="incidents.incident",
                    ),
                ),
                (
                    "quake",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="quakes.quake"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Quote",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("first_seen", models.DateTimeField()),
                ("accounts", models.IntegerField()),
                ("tags", django.contrib.postgres.fields.ArrayField(base_field=models.CharField(), size=None)),
                ("place", models.CharField(blank=True)),
                (
                    "placed_by",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("name", "named in the text"),
                            ("geotag", "geotag"),
                            ("operator", "placed by an operator"),
                        ],
                    ),
                ),
                ("lat", models.FloatField(null=True)),
                ("lon", models.FloatField(null=True)),
                ("is_pinned", models.BooleanField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("new", "New"),
                            ("checking", "Checking"),
                            ("passed_on", "Passed on"),
                            ("closed", "Closed"),
                        ]
                    ),
                ),
                (
                    "verdict",
                    models.CharField(blank=True, choices=[("confirmed", "Confirmed"), ("dismissed", "Dismissed")]),
                ),
                (
                    "post",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="posts.post"
                    ),
                ),
                (
                    "report",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="incidents.report",
                    ),
                ),
                (
                    "situation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="quotes", to="incidents.situation"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Visit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("read_until", models.DateTimeField()),
                (
                    "incident",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="visits", to="incidents.incident"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="incident",
            index=django.contrib.postgres.indexes.GistIndex(
                models.Func(
                    "started_at",
                    "ends_at",
                    models.Value("[]"),
                    function="tstzrange",
                    output_field=django.contrib.postgres.fields.ranges.DateTimeRangeField(),
                ),
                name="incident_period",
            ),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(fields=("incident", "key"), name="one_report_per_text"),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.CheckConstraint(
                condition=models.Q(("reason", ""), ("verdict", "dismissed"), _negated=True),
                name="dismissed_with_a_reason",
            ),
        ),
        migrations.AddConstraint(
            model_name="situation",
            constraint=models.UniqueConstraint(fields=("incident", "number"), name="situations_are_numbered"),
        ),
        migrations.AddConstraint(
            model_name="visit",
            constraint=models.UniqueConstraint(fields=("user", "incident"), name="one_visit_per_incident"),
        ),
    ]
