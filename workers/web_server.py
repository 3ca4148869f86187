"""gunicorn's configuration."""

from spans_model.orphans import die_with_parent

threads = 8
loglevel = "warning"
graceful_timeout = 2
control_socket_disable = True


def post_fork(server: object, worker: object) -> None:
    # Left to itself, an orphaned worker lives as long as its slowest client.
    die_with_parent()
