from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Refund",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("trace_id", models.UUIDField(unique=True)),
                ("order", models.IntegerField()),
                ("amount", models.DecimalField(decimal_places=2, max_digits=9)),
            ],
        ),
    ]
