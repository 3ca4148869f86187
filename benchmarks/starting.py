"""How long a command, and a site whose model is ready, take to start."""

from functools import partial

from benchmarks import label_studio
from benchmarks.bench import Bench, report, seconds


def measure(bench: Bench) -> None:
    helping, starting = label_studio.time_starting(bench) if bench.label_studio else (None, None)
    with bench.site() as site:

        def start() -> None:
            site.start()
            site.wait_until_healthy()

        site.stop()
        report("toxmark --help", seconds(partial(site.output_of, "--help"), 5), "s", helping)
        report("Warm start to healthy", seconds(start), "s", starting)
