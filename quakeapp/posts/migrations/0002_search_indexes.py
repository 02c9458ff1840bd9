import django.db.models.functions.text
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("posts", "0001_initial"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="post",
            name="post_author_on_network",
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("media", []), _negated=True), fields=["created_at"], name="post_with_photo"
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("lat__isnull", False)), fields=["created_at"], name="post_with_geotag"
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["author"], name="post_author"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                django.db.models.functions.text.Left("permalink", 300),
                condition=models.Q(("permalink", ""), _negated=True),
                name="post_permalink",
            ),
        ),
    ]
