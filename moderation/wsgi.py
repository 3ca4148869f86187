import logging
import os
import re

from django.core.wsgi import get_wsgi_application


def _hide_keys(record: logging.LogRecord) -> bool:
    """gunicorn quotes a request that it cannot handle, and Perspective's key is in the address."""
    record.msg, record.args = re.sub(r"key=\w+", "key=…", record.getMessage()), None
    return True


os.environ.setdefault("DJANGO_SETTINGS_MODULE", "moderation.settings")
application = get_wsgi_application()
logging.getLogger("gunicorn.error").addFilter(_hide_keys)
