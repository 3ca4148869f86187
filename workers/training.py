"""Start each run in a child process, which takes torch's memory with it when it ends."""

import subprocess
import sys

from moderation.learning.runs import UNCHANGED, claim_run, fail_run, fail_silent_runs
from moderation.learning.triggers import start_due_run
from workers.supervisor import die_with_parent


def train_next() -> None:
    fail_silent_runs()
    start_due_run()
    if run_id := claim_run():
        command = [sys.executable, "-Pm", "django", "perform_run", str(run_id)]
        status = subprocess.run(command, check=False, preexec_fn=die_with_parent).returncode
        # This changes nothing if the child saw the run to its end.
        fail_run(run_id, f"Training was stopped (status {status}). {UNCHANGED}")
