import django.core.validators
import django.db.models.deletion
import django.db.models.expressions
import django.utils.timezone
import moderation.team.models
import moderation.uploads.models
import moderation.webhooks.addresses
import moderation.webhooks.models
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('moderation', '0003_learning_loop'),
        migrations.swappable_dependency(settings.KNOX_TOKEN_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Delivery',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('message_id', models.UUIDField(default=uuid.uuid4)),
                ('topic', models.CharField(choices=[('comment.scored', 'A comment is scored'), ('comment.decided', 'A comment is kept or removed'), ('comment.reopened', 'A decision is taken back'), ('comment.escalated', 'A comment is escalated'), ('queue.overdue', 'Escalations or threats wait too long')], max_length=24)),
                ('data', models.JSONField()),
                ('state', models.CharField(choices=[('pending', 'Pending'), ('delivered', 'Delivered'), ('failed', 'Failed')], default='pending', max_length=12)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ('outcome', models.CharField(blank=True, help_text='Of the last attempt.', max_length=200)),
                ('created_at', models.DateTimeField(auto_now_add=True, db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name='Skip',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('until', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='Source',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200, unique=True)),
                ('columns', models.JSONField(default=list, help_text='Of the comments posted through the API.')),
            ],
        ),
        migrations.CreateModel(
            name='Team',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('guidelines', models.TextField(blank=True, max_length=50000)),
                ('reasons', models.TextField(blank=True, default='Insult\nThreat\nHate\nObscenity\nSpam', max_length=10000, validators=[moderation.team.models._check_reasons], verbose_name='Reasons for removal, one a line')),
                ('overdue_minutes', models.PositiveIntegerField(default=30, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(100000)], verbose_name='Alert when an escalation or likely threat has waited (minutes)')),
                ('alerted_at', models.DateTimeField(help_text='When webhooks last heard of that.', null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Token',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(blank=True, max_length=100)),
                ('calls_per_minute', models.PositiveIntegerField(blank=True, help_text='Empty is the site’s default.', null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000000000)])),
            ],
        ),
        migrations.CreateModel(
            name='Webhook',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.CharField(max_length=2000, validators=[django.core.validators.URLValidator(['http', 'https']), moderation.webhooks.addresses.check_url], verbose_name='Address')),
                ('topics', models.JSONField(default=list)),
                ('secret', models.CharField(default=moderation.webhooks.models._new_secret, max_length=64)),
                ('enabled', models.BooleanField(default=True)),
                ('busy_until', models.DateTimeField(default=django.utils.timezone.now, help_text='Claimed, or resting.')),
            ],
        ),
        migrations.AddField(
            model_name='comment',
            name='author',
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AddField(
            model_name='comment',
            name='edit_of',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='edits', to='moderation.comment'),
        ),
        migrations.AddField(
            model_name='comment',
            name='number',
            field=models.PositiveIntegerField(help_text='How many comments precede it there.', null=True),
        ),
        migrations.AddField(
            model_name='comment',
            name='outside_id',
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AddField(
            model_name='comment',
            name='parent',
            field=models.TextField(blank=True, help_text='The outside id of the comment it answers.'),
        ),
        migrations.AddField(
            model_name='comment',
            name='received_at',
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name='comment',
            name='thread',
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name='comment',
            name='time',
            field=models.DateTimeField(help_text='When it was written.', null=True),
        ),
        migrations.AddField(
            model_name='prediction',
            name='suggestions',
            field=models.JSONField(default=list, help_text='Words just short of being marked.'),
        ),
        migrations.AddField(
            model_name='queueentry',
            name='author_key',
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name='queueentry',
            name='escalated_at',
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name='queueentry',
            name='head_start',
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name='queueentry',
            name='kinds',
            field=models.PositiveSmallIntegerField(default=0, help_text='A bit per predicted kind.'),
        ),
        migrations.AddField(
            model_name='queueentry',
            name='needs_person',
            field=models.BooleanField(default=False, help_text='No rule may decide it.'),
        ),
        migrations.AddField(
            model_name='queueentry',
            name='source_key',
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name='queueentry',
            name='text_key',
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='queueentry',
            name='threat_since',
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name='queueentry',
            name='upload_key',
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name='review',
            name='copy_of',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='copies', to='moderation.review'),
        ),
        migrations.AddField(
            model_name='review',
            name='origin',
            field=models.CharField(choices=[('review', 'Reviewed'), ('import', 'Imported'), ('copy', 'Decided with an identical comment'), ('bulk', 'Decided in bulk'), ('rule', 'Kept by a rule')], default='review', max_length=8),
        ),
        migrations.AddField(
            model_name='upload',
            name='confirmed',
            field=models.BooleanField(default=True, help_text='Otherwise it stops at the preview.'),
        ),
        migrations.AddField(
            model_name='upload',
            name='edited',
            field=models.PositiveIntegerField(default=0, help_text='New texts under known ids.'),
        ),
        migrations.AddField(
            model_name='upload',
            name='fingerprint',
            field=models.CharField(blank=True, db_index=True, help_text='Of its rows, however it was saved.', max_length=64),
        ),
        migrations.AddField(
            model_name='upload',
            name='gold',
            field=models.BooleanField(default=False, help_text='Its labels become reviews.'),
        ),
        migrations.AddField(
            model_name='upload',
            name='has_labels',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='upload',
            name='mapping',
            field=models.JSONField(default=dict, help_text='The column of each field that has one.'),
        ),
        migrations.AddField(
            model_name='upload',
            name='matched',
            field=models.PositiveIntegerField(default=0, help_text='Comments already known.'),
        ),
        migrations.AddField(
            model_name='upload',
            name='preview',
            field=models.JSONField(default=list, help_text='The first rows, shortened.'),
        ),
        migrations.AddField(
            model_name='upload',
            name='report',
            field=models.FileField(blank=True, upload_to=moderation.uploads.models._storage_name),
        ),
        migrations.AddField(
            model_name='upload',
            name='reviews',
            field=models.PositiveIntegerField(default=0, help_text="Made from the file's labels."),
        ),
        migrations.AddField(
            model_name='upload',
            name='wanted',
            field=models.JSONField(default=dict, help_text='Columns that the uploader named, by field.'),
        ),
        migrations.AddField(
            model_name='user',
            name='avoided_kinds',
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name='user',
            name='blur',
            field=models.BooleanField(default=False, verbose_name='Blur highlighted words until I reveal them'),
        ),
        migrations.AddField(
            model_name='user',
            name='break_minutes',
            field=models.PositiveSmallIntegerField(default=0, validators=[django.core.validators.MaxValueValidator(480)], verbose_name='Remind me to take a break after (minutes; 0 is never)'),
        ),
        migrations.AddField(
            model_name='user',
            name='shortcuts',
            field=models.BooleanField(default=True, verbose_name='Use single keys as shortcuts'),
        ),
        migrations.AddField(
            model_name='user',
            name='warn',
            field=models.BooleanField(default=False, verbose_name='Warn me before a likely threat or identity attack'),
        ),
        migrations.AlterField(
            model_name='comment',
            name='line',
            field=models.PositiveIntegerField(help_text='Where its row starts in the file.', null=True),
        ),
        migrations.AlterField(
            model_name='comment',
            name='upload',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='comments', to='moderation.upload'),
        ),
        migrations.AlterField(
            model_name='queueentry',
            name='characters',
            field=models.PositiveIntegerField(),
        ),
        migrations.AlterField(
            model_name='queueentry',
            name='priority',
            field=models.FloatField(help_text='The current score.', null=True),
        ),
        migrations.AlterField(
            model_name='review',
            name='created_at',
            field=models.DateTimeField(auto_now_add=True, db_index=True),
        ),
        migrations.AlterField(
            model_name='review',
            name='seconds',
            field=models.FloatField(help_text='How long it took.', null=True),
        ),
        migrations.AlterField(
            model_name='upload',
            name='problems',
            field=models.JSONField(default=list, help_text='The first of those in the report.'),
        ),
        migrations.AlterField(
            model_name='upload',
            name='state',
            field=models.CharField(choices=[('queued', 'Queued'), ('importing', 'Importing'), ('scoring', 'Scoring'), ('done', 'Done'), ('needs_input', 'Needs Input'), ('failed', 'Failed'), ('cancelling', 'Cancelling'), ('cancelled', 'Cancelled'), ('deleting', 'Deleting')], db_index=True, default='queued', max_length=16),
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField(auto_now_add=True)),
                ('action', models.CharField(choices=[('reviewed', 'Reviewed'), ('skipped', 'Skipped'), ('escalated', 'Escalated'), ('undid', 'Undid'), ('reopened', 'Reopened'), ('suggested', 'Suggested a score'), ('acted_in_bulk', 'Acted in bulk'), ('uploaded', 'Uploaded'), ('cancelled_upload', 'Cancelled an upload'), ('deleted_upload', 'Deleted an upload'), ('exported', 'Exported'), ('signed_in', 'Signed in'), ('added_person', 'Added a person'), ('changed_person', 'Changed a person'), ('made_link', 'Made a password link'), ('made_token', 'Made a token'), ('revoked_token', 'Revoked a token'), ('changed_settings', 'Changed settings'), ('changed_rule', 'Changed a rule'), ('changed_webhook', 'Changed a webhook'), ('started_run', 'Started a run'), ('cancelled_run', 'Cancelled a run'), ('made_live', 'Made a model live'), ('rolled_back', 'Rolled back'), ('downloaded_model', 'Downloaded a model')], max_length=24)),
                ('details', models.JSONField(default=dict)),
                ('actor', models.ForeignKey(help_text='Null is Toxmark or its commands.', null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
                ('comment', models.ForeignKey(db_constraint=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, to='moderation.comment')),
            ],
        ),
        migrations.CreateModel(
            name='Match',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('line', models.PositiveIntegerField()),
                ('number', models.PositiveIntegerField()),
                ('comment', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='moderation.comment')),
                ('upload', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='moderation.upload')),
            ],
        ),
        migrations.CreateModel(
            name='Rule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('below', models.FloatField(default=0.05, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(0.4)], verbose_name='Keep comments that score below')),
                ('audit_percent', models.PositiveSmallIntegerField(default=2, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(100)], verbose_name='Still review (%)')),
                ('enabled', models.BooleanField(default=False)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.AddField(
            model_name='queueentry',
            name='audit_of',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, to='moderation.rule'),
        ),
        migrations.AddField(
            model_name='review',
            name='rule',
            field=models.ForeignKey(help_text='That made it, or that it audits.', null=True, on_delete=django.db.models.deletion.SET_NULL, to='moderation.rule'),
        ),
        migrations.AddIndex(
            model_name='queueentry',
            index=models.Index(models.OrderBy(django.db.models.expressions.CombinedExpression(models.F('priority'), '+', models.F('head_start')), descending=True), models.F('comment'), condition=models.Q(('priority__isnull', False), ('review__isnull', True)), name='queue_aged'),
        ),
        migrations.AddIndex(
            model_name='queueentry',
            index=models.Index(models.F('source_key'), models.OrderBy(django.db.models.expressions.CombinedExpression(models.F('priority'), '+', models.F('head_start')), descending=True), models.F('comment'), condition=models.Q(('priority__isnull', False), ('review__isnull', True)), name='queue_aged_of_source'),
        ),
        migrations.AddIndex(
            model_name='queueentry',
            index=models.Index(condition=models.Q(('priority__isnull', False), ('review__isnull', True)), fields=['upload_key', '-priority', 'comment'], name='queue_of_upload'),
        ),
        migrations.AddIndex(
            model_name='queueentry',
            index=models.Index(condition=models.Q(('priority__isnull', False), ('review__isnull', True)), fields=['source_key', '-priority', 'comment'], name='queue_of_source'),
        ),
        migrations.AddIndex(
            model_name='queueentry',
            index=models.Index(condition=models.Q(('escalated_at__isnull', False)), fields=['escalated_at'], name='queue_escalations'),
        ),
        migrations.AddIndex(
            model_name='queueentry',
            index=models.Index(condition=models.Q(('review__isnull', True), ('threat_since__isnull', False)), fields=['threat_since', 'comment'], name='queue_threats'),
        ),
        migrations.AddIndex(
            model_name='queueentry',
            index=models.Index(condition=models.Q(('audit_of__isnull', False), ('review__isnull', True)), fields=['comment'], name='queue_audits'),
        ),
        migrations.AddIndex(
            model_name='queueentry',
            index=models.Index(condition=models.Q(('scored_by__isnull', True), ('upload_key__isnull', True)), fields=['comment'], name='queue_unscored_posts'),
        ),
        migrations.AddIndex(
            model_name='queueentry',
            index=models.Index(condition=models.Q(('scored_by__isnull', False)), fields=['text_key'], name='queue_texts'),
        ),
        migrations.AddIndex(
            model_name='queueentry',
            index=models.Index(condition=models.Q(('review__isnull', False)), fields=['author_key'], name='queue_decided_authors'),
        ),
        migrations.AddIndex(
            model_name='queueentry',
            index=models.Index(condition=models.Q(('review__isnull', False)), fields=['review'], name='queue_reviews'),
        ),
        migrations.AddField(
            model_name='skip',
            name='comment',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='moderation.comment'),
        ),
        migrations.AddField(
            model_name='skip',
            name='moderator',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='rule',
            name='source',
            field=models.ForeignKey(blank=True, help_text='Null is all.', null=True, on_delete=django.db.models.deletion.CASCADE, to='moderation.source'),
        ),
        migrations.AddField(
            model_name='comment',
            name='source',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, to='moderation.source'),
        ),
        migrations.AddField(
            model_name='upload',
            name='source',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to='moderation.source'),
        ),
        migrations.AddIndex(
            model_name='comment',
            index=models.Index(fields=['upload', 'number'], name='comment_by_number'),
        ),
        migrations.AddIndex(
            model_name='comment',
            index=models.Index(fields=['outside_id', 'source'], name='comment_by_outside_id'),
        ),
        migrations.AddIndex(
            model_name='comment',
            index=models.Index(condition=models.Q(('edit_of__isnull', False)), fields=['edit_of'], name='comment_edits'),
        ),
        migrations.AddField(
            model_name='token',
            name='secret',
            field=models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='details', to=settings.KNOX_TOKEN_MODEL),
        ),
        migrations.AddField(
            model_name='delivery',
            name='webhook',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='deliveries', to='moderation.webhook'),
        ),
        migrations.AddIndex(
            model_name='match',
            index=models.Index(fields=['upload', 'number'], name='match_by_number'),
        ),
        migrations.AddIndex(
            model_name='delivery',
            index=models.Index(condition=models.Q(('due_at__isnull', False)), fields=['webhook', 'due_at'], name='delivery_due'),
        ),
    ]
