"""The `toxmark` command, which is also `manage.py`."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from moderation.environment import read_environment


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "moderation.settings")
    try:
        read_environment()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    execute_from_command_line()
