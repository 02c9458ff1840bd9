import django.contrib.postgres.fields
import django.core.validators
from django.db import migrations, models

import quakeapp.accounts.models.tokens


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(auto_now_add=True)),
                ("actor", models.CharField()),
                ("action", models.CharField()),
                ("subject", models.CharField()),
                ("detail", models.TextField(blank=True)),
            ],
            options={
                "verbose_name_plural": "audit log",
            },
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        help_text="Who it is for. Tokens of one name submit posts as one source.", max_length=150
                    ),
                ),
                ("digest", models.CharField(editable=False, unique=True)),
                ("hint", models.CharField(editable=False, verbose_name="begins with")),
                (
                    "scopes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(
                            choices=[
                                (
                                    "read",
                                    "read: quakes, incidents, reports and alerts, without any post's text or author",
                                ),
                                ("text", "text: with read, the posts' texts and authors too"),
                                ("classify", "classify: have texts labelled"),
                                ("submit", "submit: send posts in"),
                                ("export_corpus", "export_corpus: download the labelled corpus"),
                                ("import_corpus", "import_corpus: add to the labelled corpus"),
                            ]
                        ),
                        default=quakeapp.accounts.models.tokens.default_scopes,
                        size=None,
                    ),
                ),
                (
                    "requests_per_minute",
                    models.IntegerField(
                        default=600,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("expires_at", models.DateTimeField(default=quakeapp.accounts.models.tokens.default_expiry)),
                ("last_used_at", models.DateTimeField(editable=False, null=True)),
                ("revoked", models.BooleanField(default=False, editable=False)),
            ],
        ),
    ]
