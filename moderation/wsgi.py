import logging
import os

from django.core.wsgi import get_wsgi_application

from moderation.logs import without_secrets

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "moderation.settings")
application = get_wsgi_application()
# gunicorn has a log of its own, in which it quotes a request that it cannot handle.
logging.getLogger("gunicorn.error").addFilter(without_secrets)
