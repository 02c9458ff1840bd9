from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("registry", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="modelversion", name="created_by", field=models.CharField(blank=True, db_default="")
        ),
    ]
