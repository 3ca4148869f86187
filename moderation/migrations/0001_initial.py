import django.contrib.auth.models
import django.contrib.auth.validators
import django.db.models.deletion
import django.utils.timezone
import moderation.uploads.models
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
    ]

    operations = [
        migrations.CreateModel(
            name='Comment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('line', models.PositiveIntegerField(help_text='Where the row starts in the uploaded file.')),
                ('columns', models.JSONField(default=dict, help_text="The row's other cells, by column name.")),
            ],
        ),
        migrations.CreateModel(
            name='Heartbeat',
            fields=[
                ('worker', models.CharField(max_length=300, primary_key=True, serialize=False)),
                ('seen_at', models.DateTimeField()),
                ('problem', models.TextField(blank=True, help_text='Why it cannot score; empty when it can.')),
            ],
        ),
        migrations.CreateModel(
            name='User',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('is_superuser', models.BooleanField(default=False, help_text='Designates that this user has all permissions without explicitly assigning them.', verbose_name='superuser status')),
                ('username', models.CharField(error_messages={'unique': 'A user with that username already exists.'}, help_text='Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.', max_length=150, unique=True, validators=[django.contrib.auth.validators.UnicodeUsernameValidator()], verbose_name='username')),
                ('first_name', models.CharField(blank=True, max_length=150, verbose_name='first name')),
                ('last_name', models.CharField(blank=True, max_length=150, verbose_name='last name')),
                ('email', models.EmailField(blank=True, max_length=254, verbose_name='email address')),
                ('is_staff', models.BooleanField(default=False, help_text='Designates whether the user can log into this admin site.', verbose_name='staff status')),
                ('is_active', models.BooleanField(default=True, help_text='Designates whether this user should be treated as active. Unselect this instead of deleting accounts.', verbose_name='active')),
                ('date_joined', models.DateTimeField(default=django.utils.timezone.now, verbose_name='date joined')),
                ('role', models.CharField(choices=[('moderator', 'Moderator'), ('lead', 'Lead'), ('admin', 'Admin'), ('service', 'Service')], default='moderator', max_length=16)),
                ('groups', models.ManyToManyField(blank=True, help_text='The groups this user belongs to. A user will get all permissions granted to each of their groups.', related_name='user_set', related_query_name='user', to='auth.group', verbose_name='groups')),
                ('user_permissions', models.ManyToManyField(blank=True, help_text='Specific permissions for this user.', related_name='user_set', related_query_name='user', to='auth.permission', verbose_name='user permissions')),
            ],
            options={
                'verbose_name': 'user',
                'verbose_name_plural': 'users',
                'abstract': False,
            },
            managers=[
                ('objects', django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name='ModelVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('live', models.BooleanField(default=False)),
                ('folder', models.CharField(help_text='In the file storage.', max_length=200)),
                ('base_folder', models.CharField(help_text='The base encoder, kept with it.', max_length=200)),
                ('base_checksum', models.CharField(max_length=64)),
                ('recipe', models.JSONField()),
                ('last_review', models.BigIntegerField(help_text='Its data: reviews up to this id.', null=True)),
                ('scores', models.JSONField(default=dict)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('parent', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to='moderation.modelversion')),
            ],
        ),
        migrations.CreateModel(
            name='Prediction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('score', models.FloatField()),
                ('spans', models.JSONField()),
                ('shown', models.BooleanField(default=False, help_text='Kept when a newer model replaces it.')),
                ('comment', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='predictions', to='moderation.comment')),
                ('model', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, to='moderation.modelversion')),
            ],
        ),
        migrations.CreateModel(
            name='Review',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('spans', models.JSONField()),
                ('decision', models.CharField(choices=[('keep', 'Keep'), ('remove', 'Remove')], max_length=8)),
                ('reason', models.CharField(blank=True, max_length=200)),
                ('seconds', models.FloatField(help_text='From lease to decision.', null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('comment', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reviews', to='moderation.comment')),
                ('moderator', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
                ('prediction', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, to='moderation.prediction')),
                ('supersedes', models.OneToOneField(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='superseded_by', to='moderation.review')),
            ],
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('retrain', 'Retrain')], max_length=16)),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('promoted', 'Promoted'), ('rejected', 'Rejected'), ('failed', 'Failed')], default='queued', max_length=16)),
                ('progress', models.FloatField(default=0)),
                ('message', models.TextField(blank=True, help_text='What it is doing, or how it ended.')),
                ('result', models.JSONField(help_text="Both models' scores on held-out reviews.", null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('heartbeat_at', models.DateTimeField(null=True)),
                ('finished_at', models.DateTimeField(null=True)),
                ('candidate', models.OneToOneField(null=True, on_delete=django.db.models.deletion.PROTECT, to='moderation.modelversion')),
                ('started_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
                ('file', models.FileField(upload_to=moderation.uploads.models._storage_name)),
                ('text_column', models.TextField(blank=True)),
                ('columns', models.JSONField(default=list)),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('importing', 'Importing'), ('scoring', 'Scoring'), ('done', 'Done'), ('needs_input', 'Needs Input'), ('failed', 'Failed')], db_index=True, default='queued', max_length=16)),
                ('claimed_until', models.DateTimeField(help_text='An import worker is on it.', null=True)),
                ('rows', models.PositiveIntegerField(default=0, help_text='Comments in the file.')),
                ('imported', models.PositiveIntegerField(default=0)),
                ('scored', models.PositiveIntegerField(default=0)),
                ('skipped', models.PositiveIntegerField(default=0, help_text='Rows that gave no comment.')),
                ('problems', models.JSONField(default=list)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('uploaded_by', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.AddField(
            model_name='comment',
            name='upload',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='comments', to='moderation.upload'),
        ),
        migrations.CreateModel(
            name='QueueEntry',
            fields=[
                ('comment', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='entry', serialize=False, to='moderation.comment')),
                ('priority', models.FloatField(null=True)),
                ('leased_at', models.DateTimeField(null=True)),
                ('leased_until', models.DateTimeField(null=True)),
                ('claimed_until', models.DateTimeField(help_text='A scoring worker is on it.', null=True)),
                ('characters', models.PositiveIntegerField(help_text='Sizes a scoring batch without its texts.')),
                ('leased_to', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
                ('prediction', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, to='moderation.prediction')),
                ('review', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, to='moderation.review')),
                ('scored_by', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, to='moderation.modelversion')),
            ],
        ),
        migrations.AddConstraint(
            model_name='modelversion',
            constraint=models.UniqueConstraint(condition=models.Q(('live', True)), fields=('live',), name='one_live_model'),
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.UniqueConstraint(models.ExpressionWrapper(models.Q(('finished_at__isnull', True)), models.BooleanField()), condition=models.Q(('finished_at__isnull', True)), name='one_unfinished_run'),
        ),
        migrations.AddIndex(
            model_name='comment',
            index=models.Index(fields=['upload', 'id'], name='comment_in_file_order'),
        ),
        migrations.AddIndex(
            model_name='queueentry',
            index=models.Index(condition=models.Q(('priority__isnull', False), ('review__isnull', True)), fields=['-priority', 'comment'], name='queue_order'),
        ),
        migrations.AddIndex(
            model_name='queueentry',
            index=models.Index(condition=models.Q(('scored_by__isnull', True)), fields=['comment'], name='queue_unscored'),
        ),
        migrations.AddIndex(
            model_name='queueentry',
            index=models.Index(condition=models.Q(('priority__isnull', False), ('review__isnull', True)), fields=['scored_by', '-priority', 'comment'], name='queue_rescoring_order'),
        ),
        migrations.AddIndex(
            model_name='queueentry',
            index=models.Index(condition=models.Q(('leased_to__isnull', False)), fields=['leased_to'], name='queue_leases'),
        ),
    ]
