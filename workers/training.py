"""Start each run in a child process, which takes torch's memory with it when it ends."""

import os
import subprocess
import sys

from django.db import connection

from moderation.learning.runs import claim_run, fail_silent_runs, interrupt_run
from moderation.learning.triggers import start_due_run
from spans_model.orphans import die_with_parent


def train_next() -> None:
    fail_silent_runs()
    start_due_run()
    if run_id := claim_run():
        connection.close()  # The database may restart before the child ends.
        command = [sys.executable, "-Pm", "django", "perform_run", str(run_id)]
        # Threads that spin while they wait for each other are ruinous on cores that are shared.
        environment = {"GOMP_SPINCOUNT": "10000", **os.environ}
        status = subprocess.call(command, env=environment, preexec_fn=die_with_parent)
        # This changes nothing if the child saw the run to its end.
        interrupt_run(run_id, f"Training was stopped (status {status}).")
