from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("moderation", "0005_fill_queue_and_search")]
    operations = [migrations.RemoveField(model_name="upload", name="text_column")]
