from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('moderation', '0007_erasure_and_status'),
    ]

    operations = [
        migrations.AddField(
            model_name='prediction',
            name='kinds',
            field=models.JSONField(default=dict, help_text='The part of the score due to each.'),
        ),
    ]
