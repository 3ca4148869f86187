from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('moderation', '0006_remove_upload_text_column'),
    ]

    operations = [
        migrations.CreateModel(
            name='Erased',
            fields=[
                ('digest', models.CharField(max_length=64, primary_key=True, serialize=False)),
            ],
        ),
        migrations.AddField(
            model_name='heartbeat',
            name='device',
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name='heartbeat',
            name='queue',
            field=models.CharField(default='scoring', max_length=16),
        ),
        migrations.AddField(
            model_name='queueentry',
            name='attempts',
            field=models.PositiveSmallIntegerField(default=0, help_text='Claims with no result yet.'),
        ),
        migrations.AddField(
            model_name='upload',
            name='erased',
            field=models.PositiveIntegerField(default=0, help_text='Left out: they had been erased.'),
        ),
        migrations.AlterField(
            model_name='event',
            name='action',
            field=models.CharField(choices=[('reviewed', 'Reviewed'), ('skipped', 'Skipped'), ('escalated', 'Escalated'), ('undid', 'Undid'), ('reopened', 'Reopened'), ('suggested', 'Suggested a score'), ('acted_in_bulk', 'Acted in bulk'), ('uploaded', 'Uploaded'), ('cancelled_upload', 'Cancelled an upload'), ('deleted_upload', 'Deleted an upload'), ('erased', 'Erased'), ('exported', 'Exported'), ('signed_in', 'Signed in'), ('added_person', 'Added a person'), ('changed_person', 'Changed a person'), ('made_link', 'Made a password link'), ('made_token', 'Made a token'), ('revoked_token', 'Revoked a token'), ('changed_settings', 'Changed settings'), ('changed_rule', 'Changed a rule'), ('changed_webhook', 'Changed a webhook'), ('started_run', 'Started a run'), ('cancelled_run', 'Cancelled a run'), ('made_live', 'Made a model live'), ('rolled_back', 'Rolled back'), ('downloaded_model', 'Downloaded a model')], max_length=24),
        ),
    ]
