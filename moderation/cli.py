"""The `toxmark` command, which is also `manage.py`."""

import os
import sys

# Written out, because Django would have to load all of the site to list them.
USAGE = """\
Usage: toxmark COMMAND [options]

Run a site
  serve       Run the web server, the workers and the scheduler
  token       Print a new API token for a user
  register    Add a trained model to the site
  backup      Write the site to one zip file
  restore     Fill an empty site from a backup

Use a model, with no server
  predict     Print the score and spans of each row of a file
  evaluate    Measure a model on a labelled file
  train       Train a model from public data

Run a site's processes one by one
  prepare     Bring the database up to date
  process     Become one of the processes
  healthy     Check one of the processes

`toxmark COMMAND --help` gives its options, and `toxmark help --commands` lists Django's too."""


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"], ["help"]):
        return print(USAGE)
    if sys.argv[1:] in (["--version"], ["version"]):
        from importlib.metadata import version

        return print(version("toxmark"))

    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    from moderation.environment import read_environment

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "moderation.settings")
    try:
        read_environment()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    return execute_from_command_line()
