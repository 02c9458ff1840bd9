import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("changes", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Setback",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("ids", django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None)),
                ("error", models.TextField()),
                ("due_at", models.DateTimeField()),
                (
                    "change",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="changes.change"
                    ),
                ),
                (
                    "cursor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="setbacks", to="changes.cursor"
                    ),
                ),
            ],
        ),
        # Posts get a reader of their own, which starts where the shared one had got to.
        migrations.RunSQL(
            "INSERT INTO changes_cursor SELECT 'enrichment', position FROM changes_cursor WHERE reader = 'assessment'",
            "DELETE FROM changes_cursor WHERE reader = 'enrichment'",
        ),
    ]
